"""JSON and JSON Lines. A list is read an item at a time, however long it is."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from api_cli.readers import headers
from api_cli.readers.decoding import all_lines
from api_cli.readers.limits import MAX_COLUMNS, MAX_NESTING, MAX_RECORD, Unreadable, record_too_long
from api_cli.readers.rows import Garbled, Row, Rows, garbled, mapping_row

# Reads a puzzle that comes without column names, given its line and its text.
Unnamed: TypeAlias = Callable[[int, str], Row | Garbled]

_decode = json.JSONDecoder(strict=False).raw_decode
_SPACE = re.compile(r"(?:\s+|//[^\r\n]*|```\w*)*+")
_LIST_OF_PUZZLES = re.compile(r'\[\s*(?:[{\]]|//|\[\s*\[|(?:\[\s*)?"[^"]{3})')
_TWO_LISTS = re.compile(r"\[\s*\[([^\[\]]*)\]\s*,\s*\[([^\[\]]*)\]")
_LIST_OF_OBJECTS = re.compile(r"\[\s*(?=\{)")


def read_json_lines(blocks: Iterator[str], unnamed: Unnamed) -> Rows:
    for line, text in enumerate(all_lines(blocks), 1):
        text = text.strip(" \t\r\n\ufeff,")
        if not text or text.startswith(("//", "#", "```")):
            continue
        try:
            value, end = _decode(text)
        except (ValueError, RecursionError) as error:
            yield garbled(line, _fault(error), text)
            continue
        if end < len(text):
            yield garbled(line, "more follows the JSON value; put each on a line of its own", text)
        elif type(value) is dict:
            yield mapping_row(line, value)
        else:
            yield unnamed(line, text)


def read_json(blocks: Iterator[str], unnamed: Unnamed) -> Rows:
    """The puzzles in a list, in an object, or in the lists and objects that an object holds."""
    scanner = _Scanner(blocks)
    while first := scanner.peek():
        if first == "{":
            yield from _object_rows(scanner, unnamed)
        elif scanner.list_of_puzzles_ahead():
            yield from _list_rows(scanner, unnamed, {})
        else:
            yield _next_row(scanner, unnamed, {})
        scanner.take(",")


def is_list_of_puzzles(text: str, at: int = 0) -> bool:
    """Tell a list of puzzles from a board, whose rows never hold the same tiles."""
    if match := _TWO_LISTS.match(text, at):
        first, second = (set(re.findall(r"\w+", items)) for items in match.groups())
        if first == second:
            return True
    return _LIST_OF_PUZZLES.match(text, at) is not None


def _next_row(scanner: "_Scanner", unnamed: Unnamed, shared: dict[str, Any]) -> Row | Garbled:
    line = scanner.line()
    value = scanner.value()
    if type(value) is dict:
        return mapping_row(line, shared | value if shared else value)
    return unnamed(line, scanner.last_text())


def _list_rows(scanner: "_Scanner", unnamed: Unnamed, shared: dict[str, Any]) -> Rows:
    for _ in scanner.items("[", "]"):
        yield _next_row(scanner, unnamed, shared)


def _object_rows(scanner: "_Scanner", unnamed: Unnamed) -> Rows:
    line, start = scanner.line(), scanner.offset()
    members: dict[str, Any] = {}
    is_wrapper = False
    for _ in scanner.items("{", "}"):
        key = scanner.key()
        if not headers.names_a_puzzle([key, *members]) and scanner.puzzles_ahead():
            is_wrapper = True
            shared = {name: value for name, value in members.items() if _is_shared(name)}
            if scanner.peek() == "[":
                yield from _list_rows(scanner, unnamed, shared)
            else:
                yield _next_row(scanner, unnamed, {"id": key} | shared)
        elif not is_wrapper:
            members[key] = scanner.value()
            if scanner.offset() - start > MAX_RECORD or len(members) > MAX_COLUMNS:
                raise record_too_long("the object", line)
        elif _is_shared(key):
            raise Unreadable(f"{key} comes after the puzzles; put it before them", scanner.line())
        else:
            scanner.value()
    if not is_wrapper:
        yield mapping_row(line, members)


def _is_shared(key: str) -> bool:
    """Whether a member beside a list of puzzles applies to each of them."""
    return headers.our_name(key) in {"kind", *headers.field_names()}


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"a value is nested deeper than the limit of {MAX_NESTING} levels"
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"this is no JSON: {problem[0].lower()}{problem[1:]} at column {error.colno}"
    return "a number has too many digits; put it in quotes"


class _Scanner:
    """A place in a JSON text, with enough of the text in memory for any one value."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._text = ""
        self._at = self._value_at = self._counted = self._dropped = 0
        self._line = 1
        self._ended = False

    def peek(self) -> str:
        """The next character that counts, or "" at the end."""
        while True:
            if len(self._text) - self._at <= MAX_RECORD and not self._ended:
                self._refill()
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._ended or len(self._text) - self._at > MAX_RECORD:
                return self._text[self._at : self._at + 1]

    def take(self, symbol: str) -> bool:
        found = self.peek() == symbol
        self._at += found
        return found

    def offset(self) -> int:
        return self._dropped + self._at

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of a list or an object, for the caller to read it."""
        self.take(opening)
        while not self.take(closing):
            yield
            if not self.take(",") and self.peek() != closing:
                raise self._expected(f"a comma or {closing}")

    def key(self) -> str:
        if self.peek() != '"':
            raise self._expected("a name in double quotes")
        key: str = self.value()
        if not self.take(":"):
            raise self._expected("a colon")
        self.peek()
        return key

    def value(self) -> Any:
        self._value_at = self._at
        value, self._at = self._decode_at(self._at)
        return value

    def last_text(self) -> str:
        return self._text[self._value_at : self._at]

    def list_of_puzzles_ahead(self) -> bool:
        return is_list_of_puzzles(self._text, self._at)

    def puzzles_ahead(self) -> bool:
        """Whether the next value is a puzzle's object, or a list that starts with one."""
        inner = _LIST_OF_OBJECTS.match(self._text, self._at)
        at = inner.end() if inner else self._at
        return self._text.startswith("{", at) and headers.names_a_puzzle(self._decode_at(at)[0])

    def _decode_at(self, at: int) -> tuple[Any, int]:
        try:
            value, end = _decode(self._text, at)
        except json.JSONDecodeError as error:
            reach = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if reach - at > MAX_RECORD - 10 and not self._ended:
                raise record_too_long("the value", self.line()) from None
            self._at = error.pos
            raise Unreadable(_fault(error), self.line()) from None
        except (ValueError, RecursionError) as error:
            raise Unreadable(_fault(error), self.line()) from None
        if end - at > MAX_RECORD:
            raise record_too_long("the value", self.line())
        return value, end

    def _expected(self, what: str) -> Unreadable:
        found = repr(self.peek()) if self.peek() else "the end of the file"
        return Unreadable(f"this is no JSON: expecting {what}, not {found}", self.line())

    def _refill(self) -> None:
        self.line()
        parts, size = [self._text[self._at :]], 0
        while size <= MAX_RECORD and (block := next(self._blocks, "")):
            parts.append(block)
            size += len(block)
        self._ended = size <= MAX_RECORD
        self._dropped += self._at
        self._text = "".join(parts)
        self._at = self._counted = 0
