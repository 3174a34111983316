"""JSON and JSON Lines. A list is read an item at a time, however long it is."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.decoding import all_lines
from puzzleq.api_cli.input.guesses import Guesser
from puzzleq.api_cli.input.json_scanner import Scanner, decode_value, json_fault
from puzzleq.api_cli.input.limits import MAX_COLUMNS, MAX_RECORD, Unreadable, too_long
from puzzleq.api_cli.input.rows import Bare, Garbled, Records, Row, as_field, mapping_row
from puzzleq.api_cli.input.text import pasted
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.text import quote

_LIST_OF_PUZZLES = re.compile(r'\[\s*(?:[{\]]|//|\[\s*\[|(?:\[\s*)?"[^"]{3})')
_TWO_LISTS = re.compile(r"\[\s*\[([^\[\]]*)\]\s*,\s*\[([^\[\]]*)\]")


class JsonReader:
    def __init__(self, guesser: Guesser) -> None:
        self._guesser, self._column = guesser, guesser.options.column

    def _has_puzzle(self, names: Iterable[str]) -> bool:
        return headers.strength(list(names), self._column) > 0

    def lines(self, blocks: Iterator[str]) -> Records:
        for line, text in enumerate(all_lines(blocks), 1):
            text = text.strip(" \t\r\n\ufeff,")
            if not text or text.startswith(("//", "#", "```")):
                continue
            try:
                value, end = decode_value(text)
                fault = "more follows the JSON value; give each a line" if text[end:] else None
            except (ValueError, RecursionError) as error:
                fault = json_fault(error)
            if fault:
                yield Garbled(line, fault, text)
            else:
                yield self._row(line, value) if type(value) is dict else Bare(line, text, {})

    def document(self, blocks: Iterator[str]) -> Records:
        """The puzzles in a list, in an object, or in the lists and objects that an object holds."""
        scanner = Scanner(blocks)
        while first := scanner.peek():
            if first == "{":
                yield from self._outer_object(scanner)
            elif is_list_of_puzzles(scanner.ahead()):
                yield from self._list(scanner, {})
            else:
                yield self._item(scanner, {})
            scanner.take(",")

    def _item(self, scanner: Scanner, shared: dict[str, Any]) -> Row | Garbled | Bare:
        line, value = scanner.line(), scanner.value()
        if type(value) is dict:
            return self._row(line, shared | value if shared else value)
        cells = {headers.our_name(name) or name: as_field(cell) for name, cell in shared.items()}
        return Bare(line, " ".join(scanner.last_text.splitlines()), cells)

    def _list(self, scanner: Scanner, shared: dict[str, Any]) -> Records:
        return (self._item(scanner, shared) for _ in scanner.items("[", "]"))

    def _outer_object(self, scanner: Scanner) -> Records:
        """An object that is one puzzle, a data frame, or a wrapper around puzzles."""
        line, size, is_wrapper = scanner.line(), 0, False
        members: dict[str, Any] = {}
        for_each = {"kind", "expected", *headers.field_names()}  # These apply to every puzzle.
        for _ in scanner.items("{", "}"):
            key = scanner.key()
            if not self._has_puzzle([key, *members]) and self._holds_puzzles(key, scanner):
                is_wrapper = True
                shared = {n: v for n, v in members.items() if headers.our_name(n) in for_each}
                if scanner.peek() == "[":
                    yield from self._list(scanner, shared)
                else:
                    yield self._item(scanner, {"id": key} | shared)
            elif is_wrapper and headers.our_name(key) in for_each:
                raise Unreadable(f"{key} comes after the puzzles; put it first", scanner.line())
            else:
                members[key] = scanner.value()
                size += len(key) + len(scanner.last_text)
                if size > MAX_RECORD or len(members) > MAX_COLUMNS:
                    raise too_long("the object", line)
        if not is_wrapper:
            yield from (self._row(line, row) for row in self._rows_in_frame(members) or [members])
        elif skipped := [key for key, value in members.items() if type(value) is dict]:
            self._guesser.warn(f"has a member {quote(skipped[0])} with no puzzle; it was skipped.")

    def _rows_in_frame(self, members: dict[str, Any]) -> list[dict[str, Any]]:
        """The rows of a table as data frames write it: split from its header, or by column."""
        names, data, columns = members.get("columns", ()), members.get("data", ()), members.values()
        with suppress(TypeError, ValueError):
            if {type(names), type(data), *map(type, data)} == {list}:
                return [dict(zip(map(str, names), row, strict=True)) for row in data]
        if not self._has_puzzle(members):  # Its names may be in a list.
            shared = {name: value for name, value in members.items() if headers.our_name(name)}
            lists = (v for v in columns if type(v) is list and set(map(type, v)) == {dict})
            return [shared | row for row in next(lists, [])]
        if all(type(column) is dict for column in columns):
            index = dict.fromkeys(key for column in columns for key in column)
            return [{name: column.get(key) for name, column in members.items()} for key in index]
        if any(type(column) is not list for column in columns) or len(set(map(len, columns))) > 1:
            return []
        rows = [dict(zip(members, row, strict=True)) for row in zip(*columns, strict=True)]
        return rows if headers.item_columns(members) or self._guesser.are_puzzles(rows[:20]) else []

    def _row(self, line: int, members: dict[str, Any]) -> Row | Garbled:
        return mapping_row(line, self._flattened(members) if "input" in members else members)

    def _flattened(self, members: dict[str, Any]) -> dict[str, Any]:
        """A test case's members, with those of its `input` among them."""
        inner = members.get("input")
        if type(inner) is str:
            with suppress(PuzzleError):
                inner = pasted.as_cells(pasted.pairs_in(inner.strip())) or None
        if type(inner) is not dict or self._has_puzzle(members):
            return members
        others = {key: value for key, value in members.items() if key != "input"}
        return inner | pasted.with_output_named(others, self._column)

    def _holds_puzzles(self, key: str, scanner: Scanner) -> bool:
        """Whether the value that comes next is a puzzle or a list of them."""
        if key.lower() in ("boards", "puzzles") and is_list_of_puzzles(scanner.ahead()):
            return True
        return key != "input" and self._has_puzzle(self._flattened(scanner.first_object()))


def is_list_of_puzzles(start: str) -> bool:
    """Tell a list of puzzles from a board, whose rows never hold the same tiles."""
    match = _TWO_LISTS.match(start)
    tiles = {frozenset(re.findall(r"\w+", items)) for items in match.groups()} if match else ()
    return len(tiles) == 1 or _LIST_OF_PUZZLES.match(start) is not None
