"""Walking through a JSON text that may be far larger than memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

from puzzleq.api_cli.input.limits import MAX_NESTING, MAX_RECORD, Unreadable, too_long

# orjson would round a long code that is written as a number.
decode_value = json.JSONDecoder(strict=False).raw_decode

_SPACE = re.compile(r"(?:\s+|//[^\r\n]*|```\w*)*+")
_OBJECT_OR_LIST = re.compile(r"(?:\[\s*)?(?=\{)")


def json_fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"a value is nested deeper than the limit of {MAX_NESTING} levels"
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"this is not valid JSON: {problem[0].lower()}{problem[1:]} at column {error.colno}"
    return "a number has too many digits; put it in quotes"


class Scanner:
    """A place in a JSON text, with enough of the text in memory for any one value."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks, self._ended = blocks, False
        self._text = self.last_text = ""  # The latter is how the last value was written.
        self._at, self._counted, self._line = 0, 0, 1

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
        value, end = self._decode_at(self._at)
        self.last_text, self._at = self._text[self._at : end], end
        return value

    def ahead(self) -> str:
        """The start of what comes next."""
        return self._text[self._at : self._at + 4096]

    def first_object(self) -> dict[str, Any]:
        """The next value, or the first item of that list, if it is an object. It stays unread."""
        match = _OBJECT_OR_LIST.match(self._text, self._at)
        return self._decode_at(match.end())[0] if match else {}

    def _decode_at(self, at: int) -> tuple[Any, int]:
        try:
            value, end = decode_value(self._text, at)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                reach = len(self._text) if error.msg.startswith("Unterminated") else error.pos
                if reach - at > MAX_RECORD - 10 and not self._ended:
                    raise too_long("the value", self.line()) from None
                self._at = error.pos
            raise Unreadable(json_fault(error), self.line()) from None
        if end - at > MAX_RECORD:
            raise too_long("the value", self.line())
        return value, end

    def _expected(self, what: str) -> Unreadable:
        found = repr(self.peek()) if self.peek() else "the end of the file"
        return Unreadable(f"this is not valid JSON: expecting {what}, not {found}", self.line())

    def _refill(self) -> None:
        self.line()  # Before its text is dropped.
        parts, size = [self._text[self._at :]], 0
        while size <= MAX_RECORD and (block := next(self._blocks, "")):
            parts.append(block)
            size += len(block)
        self._text, self._ended = "".join(parts), size <= MAX_RECORD
        self._at = self._counted = 0
