"""Reading puzzles from files as people keep them, and from dicts.

A *source* is one file. Its format's reader turns it into *rows*, whatever it looks like, and the
*layout* of a row's header turns the row into a job. Every step streams.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from api_cli.readers.goal_hint import with_goal_hint
from api_cli.readers.options import FORMATS, ReadOptions, Warn
from models.records import NewJob

__all__ = ["FORMATS", "ReadOptions", "read_dicts", "read_files"]


def read_files(paths: Sequence[str], options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """The jobs in files and folders, where `-` is standard input.

    Raises `InputError` if a file can't be read, if there is no puzzle at all, or if a row is bad
    and `options.keep_going` is off. The caller then discards the jobs that it has got.
    """
    from api_cli.readers.jobs import Reader

    return with_goal_hint(Reader(options, warn).jobs_in(paths), options, warn)


def read_dicts(
    rows: Iterable[Mapping[str, Any]], options: ReadOptions, warn: Warn
) -> Iterator[NewJob]:
    """The jobs in dicts whose keys are column names. Raises as `read_files` does."""
    from api_cli.readers.jobs import Reader

    return with_goal_hint(Reader(options, warn).jobs_from(rows), options, warn)
