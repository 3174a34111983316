"""Reading puzzles from files as people keep them, and from dicts and frames.

A *source* is one file. Its format's reader turns it into *rows*, whatever it looks like, and the
*layout* of a row's header turns the row into a job. Every step streams.
"""

from collections.abc import Iterator

from puzzleq.api_cli.readers.inputs import Input
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.models.records import NewJob

__all__ = ["ReadOptions", "read_input"]


def read_input(given: Input, options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """The jobs in files and folders, or in rows whose keys are column names.

    Raises `InputError` if a file can't be read, if there is no puzzle at all, or if a row is bad
    and `options.keep_going` is off. The caller then discards the jobs that it has got.
    """
    from puzzleq.api_cli.readers.goal_hint import with_goal_hint
    from puzzleq.api_cli.readers.jobs import Reader

    reader = Reader(options, warn)
    jobs = reader.jobs_in(given.files) if given.files else reader.jobs_from(given.rows)
    return with_goal_hint(jobs, options, warn)
