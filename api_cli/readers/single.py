"""Reading one puzzle at a time, at a cost that suits a loop over millions."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from puzzleq.api_cli.readers.layout import Layout
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Garbled, Header, as_field, object_row
from puzzleq.models.errors import InputError
from puzzleq.models.puzzles.kind import PuzzleError
from puzzleq.models.records import NewJob


def read_one(puzzle: object, kind: str | None, defaults: Mapping[str, Any], warn: Warn) -> NewJob:
    """The job of a dict or a board. Raises `InputError` if it is no puzzle."""
    row = object_row(1, {"board": puzzle} if isinstance(puzzle, str) else puzzle)
    if isinstance(row, Garbled):
        raise InputError([row.cause])
    _, header, texts, values = row
    filling = tuple((name, as_field(value)) for name, value in defaults.items())
    layout = _layout(header, kind, filling, warn)
    try:
        return layout.job(texts, values)
    except PuzzleError:
        job = layout.second_try(texts, values, "")
    if job.problem:
        raise InputError([job.problem])
    return job


@lru_cache(64)
def _layout(
    header: Header, kind: str | None, defaults: tuple[tuple[str, str], ...], warn: Warn
) -> Layout:
    return Layout(header, ReadOptions(kind=kind, defaults=dict(defaults)), warn)
