"""Rows that a client has parsed on its own machine. The server checks each of them again."""

from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Annotated, Any

import orjson
from pydantic import StringConstraints, TypeAdapter, ValidationError

from puzzleq.api_cli.input.limits import MAX_COLUMNS, MAX_NAME, MAX_RECORD
from puzzleq.api_cli.output.json import LONGEST_LINE
from puzzleq.models.errors import InputError, PuzzleError, UsageError
from puzzleq.models.kinds import kind_named
from puzzleq.models.records import NewJob

_Text = Annotated[str, StringConstraints(max_length=MAX_RECORD, pattern=r"^[^\x00]*$")] | None
_ROWS = TypeAdapter(list[tuple[_Text, _Text, _Text, _Text, dict[str, Any], _Text]])
_LONGEST_COLUMN = MAX_NAME + 20  # A reader may add a prefix or a number.


def read_parsed(file: IO[bytes]) -> Iterator[NewJob]:
    """The jobs in lines such as `as_lines` writes."""
    count, columns = 0, set[str]()
    while line := file.readline(LONGEST_LINE):
        for label, kind, puzzle, expected, cells, problem in _rows(line):
            count += 1
            try:
                if not columns.issuperset(cells):
                    columns.update(cells)
                    _require_columns(columns)
                if problem is None:
                    puzzle = _canonical(kind or "", puzzle or "")
                    expected = None if expected is None else _answer(kind, expected)
                else:
                    kind, puzzle, expected = kind_named(kind).name if kind else None, None, None
            except PuzzleError as error:
                raise InputError([f"row {count}: {error}"]) from None
            yield NewJob(label, kind, puzzle, expected, cells, problem)


def _rows(line: bytes) -> list[Any]:
    try:
        rows = orjson.loads(line)
        orjson.dumps(rows)  # orjson reads deeper nesting than it can write.
        return _ROWS.validate_python(rows)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError, ValidationError):
        raise UsageError(
            "Each line of the body must be a JSON array of rows, and each row an array of id, "
            "kind, puzzle, expected, input and problem. To send a file, post it to /api/v1/batches."
        ) from None


def _canonical(name: str, puzzle: str) -> str:
    kind, fields = kind_named(name), puzzle.split("|")
    if len(fields) != len(kind.fields):
        raise PuzzleError(f"{name} has {len(kind.fields)} fields, not {len(fields)}")
    return kind.encode(kind.parse(*fields))


def _answer(kind: str, text: str) -> str:
    return (_short_answer if len(text) < 100 else _short_answer.__wrapped__)(kind, text)


@lru_cache(256)
def _short_answer(kind: str, text: str) -> str:
    return str(kind_named(kind).parse_answer(text))


def _require_columns(names: set[str]) -> None:
    if len(names) > MAX_COLUMNS:
        raise PuzzleError(f"the rows have more than the limit of {MAX_COLUMNS:,} columns in all")
    for name in names:
        if name in ("row", "id", "kind") or len(name) > _LONGEST_COLUMN or "\0" in name:
            raise PuzzleError(f"an input column can't be named {name[:40]!r}")
