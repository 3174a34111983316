"""Rows: what the reader of every format yields."""

import datetime
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import orjson

from puzzleq.api_cli.readers.inputs import is_one_row
from puzzleq.api_cli.readers.limits import MAX_COLUMNS, MAX_NESTING, MAX_RECORD
from puzzleq.models.puzzles.kind import PuzzleError

Line: TypeAlias = int | str  # In a workbook with several sheets, `Sheet!7`.
Header: TypeAlias = tuple[str, ...]
Cells: TypeAlias = dict[str, str]  # One puzzle, by column.
# Its line, its header, its cells as text, and the same cells as JSON values. It is a plain tuple,
# because a named one takes as long to make as the row takes to read.
Row: TypeAlias = tuple[Line, Header, Sequence[str], Sequence[Any]]

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_EXACT_FLOATS = 2**53
_KEPT_CHARACTERS = 1_000


class Garbled(NamedTuple):
    """A piece of a file that should be a row, but can't be split into cells."""

    line: Line
    cause: str
    text: str = ""


class Bare(NamedTuple):
    """A line, a grid or an item of a list whose fields have no names yet."""

    line: int
    text: str
    cells: Cells  # What does have a name: a heading above it, or its answer below.
    after_gap: bool = False


Rows: TypeAlias = Iterator[Row | Garbled]
Records: TypeAlias = Iterator[Row | Garbled | Bare]


def garbled(line: Line, cause: object, text: str = "") -> Garbled:
    return Garbled(line, str(cause), storable(text.strip()[:_KEPT_CHARACTERS]))


def storable(text: str) -> str:
    """`text`, with a mark in place of each character that a database refuses."""
    return _UNSTORABLE.sub("\ufffd", text)


def typed_row(line: Line, header: Header, cells: Sequence[Any]) -> Row | Garbled:
    """The row whose cells are any Python values."""
    try:
        text = "".join(cells)
        if text.isprintable() and len(text) <= MAX_RECORD:
            return line, header, cells, cells
    except TypeError:
        pass
    try:
        values = _json_values(cells)
    except PuzzleError as error:
        return garbled(line, error)
    return line, header, [value if type(value) is str else _text(value) for value in values], values


def mapping_row(line: Line, mapping: Mapping[Any, Any]) -> Row | Garbled:
    if len(mapping) > MAX_COLUMNS:
        return garbled(line, f"the row has more than the limit of {MAX_COLUMNS:,} columns")
    return typed_row(line, tuple(mapping), list(mapping.values()))


def object_row(line: Line, row: Any) -> Row | Garbled:
    """The row that a program hands in: a dict, or a board as an array or as lists."""
    if type(row) is dict or isinstance(row, Mapping):
        return mapping_row(line, row)
    if is_one_row(row):
        return mapping_row(line, row.dropna().to_dict())
    if isinstance(row, list) or getattr(row, "ndim", 0) > 0:
        return typed_row(line, ("board",), [row])
    return garbled(line, f"it is of type {type(row).__name__}; give a dict of columns")


def as_field(value: Any) -> str:
    """The text of a field that is given as any Python value."""
    return _text(_json_value(value, MAX_NESTING)) if type(value) is not str else value


def _json_values(cells: Sequence[Any]) -> list[Any]:
    """Most rows are plain enough for orjson to vouch for them, far faster than a walk would."""
    try:
        data = orjson.dumps(cells, default=_as_lists)
    except TypeError:
        pass
    else:
        is_small = len(data) <= MAX_RECORD and data.count(b"[") + data.count(b"{") <= MAX_NESTING
        if is_small and b"\\u0000" not in data:
            values: list[Any] = orjson.loads(data)
            return values
    return [_json_value(cell, MAX_NESTING) for cell in cells]


def _as_lists(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError
    return value.tolist()  # NumPy's arrays and numbers.


def _json_value(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is str:
        return _checked(value)
    if value is None or kind is bool:
        return value
    if kind is int:
        return value if value.bit_length() < 64 else _digits(value)
    if kind is float:  # NaN is how a data frame says "empty".
        return value if math.isfinite(value) else None
    if depth == 0:
        raise PuzzleError(f"a value is nested deeper than the limit of {MAX_NESTING} levels")
    if isinstance(value, list | tuple):
        return [_json_value(item, depth - 1) for item in value]
    if isinstance(value, Mapping):
        return {_checked(str(key)): _json_value(item, depth - 1) for key, item in value.items()}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return _checked(value.decode(errors="replace"))
    if hasattr(value, "tolist"):
        return _json_value(value.tolist(), depth - 1)
    return _checked(str(value))


def _checked(text: str) -> str:
    if len(text) > MAX_RECORD:
        raise PuzzleError(f"a value is longer than the limit of {MAX_RECORD:,} characters")
    if not text.isprintable() and (match := _UNSTORABLE.search(text)):
        what = "a NUL" if match[0] == "\0" else "half of a surrogate pair"
        raise PuzzleError(f"a value holds {what}, {match[0]!a}, which is no text; remove it")
    return text


def _digits(number: int) -> str:
    try:
        return str(number)
    except ValueError:
        raise PuzzleError("a number has too many digits; give it as text") from None


def _text(value: Any) -> str:
    kind = type(value)
    if kind is int:
        return str(value)
    if value is None:
        return ""
    if kind is float and value.is_integer() and abs(value) < _EXACT_FLOATS:
        return str(int(value))
    return orjson.dumps(value).decode()
