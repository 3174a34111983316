"""Sorting what a program hands in: files, or rows in memory."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from puzzleq.api_cli.common.phrases import printable
from puzzleq.models.errors import UsageError

# A path, an open file, a data frame or a dict; or an iterable of paths, of dicts or of boards.
Puzzles: TypeAlias = str | os.PathLike[str] | Iterable[Any] | Any
File: TypeAlias = str | IO[Any]  # `-` is standard input.

_MAX_SOURCE_NAMES = 3


class Input(NamedTuple):
    """It has either files or rows."""

    files: list[File]
    rows: Iterable[Any]

    @property
    def source(self) -> str:
        """Where it came from, in words."""
        names = [_name(file) for file in self.files]
        if len(names) > _MAX_SOURCE_NAMES:
            names[_MAX_SOURCE_NAMES - 1 :] = [f"{len(names) - _MAX_SOURCE_NAMES + 1} more"]
        return ", ".join(names) or "Client.submit"


def is_one_row(puzzles: object) -> bool:
    """Whether this is a dict, or a row of a pandas frame."""
    labels = getattr(getattr(puzzles, "index", None), "inferred_type", "")
    return isinstance(puzzles, Mapping) or (labels == "string" and getattr(puzzles, "ndim", 0) == 1)


def sort_input(puzzles: Puzzles) -> Input:
    if _is_file(puzzles) or is_one_row(puzzles):
        puzzles = [puzzles]
    elif hasattr(puzzles, "__arrow_c_stream__") or hasattr(puzzles, "collect_schema"):
        from puzzleq.api_cli.readers.frames import rows_of_frame

        return Input([], rows_of_frame(puzzles))
    if not isinstance(puzzles, Iterable) or isinstance(puzzles, bytes):
        raise UsageError(
            f"The puzzles are of type {type(puzzles).__name__}. Give paths, dicts or a data frame."
        )
    items = iter(puzzles)
    first = list(islice(items, 1))
    if not (first and _is_file(first[0])):
        return Input([], chain(first, items))
    if not all(map(_is_file, files := [*first, *items])):
        raise UsageError("Some of the puzzles are paths and some are not. Give one sort.")
    return Input([file if hasattr(file, "read") else os.fspath(file) for file in files], ())


def _is_file(item: object) -> bool:
    return isinstance(item, str | os.PathLike) or hasattr(item, "read")


def _name(file: File) -> str:
    if not isinstance(file, str):
        return printable(getattr(file, "filename", "an open file"))
    return "standard input" if file == "-" else printable(Path(file).name or file)
