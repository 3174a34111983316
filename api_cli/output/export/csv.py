"""CSV in UTF-8, with a line feed after each row."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from puzzleq.api_cli.output.export.table import Table
from puzzleq.api_cli.output.formulas import guard

# Before Python 3.13, the `csv` module leaves a carriage return unquoted in such a file.
_NEEDS_QUOTES = re.compile('[",\r\n]')


def write(table: Table, file: BinaryIO) -> None:
    spellings = [_SPELLINGS.get(column.type, _text) for column in table.columns]
    file.write(_lines([map(_text, table.header)]))
    for block in table.blocks():
        columns = map(_spell, table.typed_values(block), spellings)
        file.write(_lines(zip(*columns, strict=True)))


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    return ("\n".join(map(",".join, rows)) + "\n").encode(errors="backslashreplace")


def _spell(values: Sequence[Any], spelling: Callable[[Any], str]) -> Iterator[str]:
    """Most columns repeat a few values, so each is spelled once."""
    fields = {value: "" if value is None else spelling(value) for value in set(values)}
    return map(fields.__getitem__, values)


def _text(text: str) -> str:
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


_SPELLINGS: dict[type, Callable[[Any], str]] = {
    int: str,
    float: "{:.6f}".format,
    bool: lambda value: "true" if value else "false",
}
