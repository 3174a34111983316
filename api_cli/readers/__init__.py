"""Reading puzzles from files as people keep them, and from dicts and frames. Every step streams.

    bytes     `sources` finds and unpacks files, and `decoding` makes text of them.
    records   `formats` picks a reader, which cuts the file into rows and *bare* records.
    fields    `headers` knows the names of columns, and `naming` names what bare records hold.
    puzzles   The `layout` of a header turns its rows into `jobs`.

What no name or option says is guessed in `guesses`. `hints` names the option that settles a doubt.
"""

from collections.abc import Iterator
from itertools import chain

from puzzleq.api_cli.readers.inputs import Input
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.models.records import NewJob

__all__ = ["ReadOptions", "read_input"]


def read_input(given: Input, options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """The jobs in files and folders, or in rows whose keys are column names.

    Raises `InputError` if a file can't be read, if there is no puzzle at all, or if a row is bad
    and `options.keep_going` is off. The caller then discards the jobs that it has got.
    """
    from puzzleq.api_cli.readers.hints import with_doubts
    from puzzleq.api_cli.readers.jobs import Reader
    from puzzleq.api_cli.readers.sources import find_sources

    def each_source() -> Iterator[Iterator[NewJob]]:
        reader = Reader(options, warn)
        yield from map(
            reader.jobs_of, find_sources(given.files, warn) if given.files else [given.rows]
        )
        reader.finish()

    return with_doubts(chain.from_iterable(each_source()), options, warn)
