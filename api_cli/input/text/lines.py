"""The lines of a text without their comments, with a view of those to come."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzleq.api_cli.input.limits import MAX_RECORD, too_long
from puzzleq.api_cli.input.rows import as_plain_numbers

_HEADING_WORDS = "board|case|example|grid|instance|level|problem|puzzle|test|test case"
_HEADING = re.compile(rf"(?i)[#* ]*((?:{_HEADING_WORDS}) ?#?[0-9]+)[:.*]*|([0-9]+)[.):]|example:")
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*"|://|[^#/]|/(?!/))*+')
# A page that was copied from a PDF or a chat may have lost its line breaks.
_BEFORE_PROMPT = re.compile(r"(?<![-*>$])(?<!Sample|xample)(?<!Your) (?=Input:|Example [0-9]+:)")
_PYTHON_PROMPT = re.compile(  # With the code after it, if that holds no value.
    r"^(?:(?:>>>|In \[[0-9]+\]:) (?:[a-z_][a-z_.()]*$)?|\.\.\. |Out\[[0-9]+\]:)\s*"
)
_FRAME = re.compile(r"\+[-+=]+\+|[\u2500-\u257f]+|```\w*")
_RULE = re.compile(r"[-=*]{3,}|[,;\s]+")
_MOST_JOINED = 500


class TextLine(NamedTuple):
    number: int
    text: str  # Empty where the line only separates puzzles.
    indent: str = ""  # It may stand for a blank.


class Lines:
    def __init__(self, lines: Iterable[str]) -> None:
        self._source = enumerate(lines, 1)
        self._ahead: deque[TextLine] = deque()

    def peek(self, skip: int = 0) -> TextLine | None:
        """A line to come, or None past the end. A run of empty lines counts as one."""
        ahead = self._ahead
        while len(ahead) <= skip and (found := next(self._source, None)):
            number, raw = found
            text = _content(raw)
            if text and "Input:" in text:
                ahead.extend(TextLine(number, part.strip()) for part in _BEFORE_PROMPT.split(text))
            elif text or (text == "" and not (ahead and ahead[-1].text == "")):
                ahead.append(TextLine(number, text, raw[: len(raw) - len(raw.lstrip())]))
        return ahead[skip] if skip < len(ahead) else None

    def text(self, skip: int = 0) -> str:
        line = self.peek(skip)
        return line.text if line else ""

    def next_filled(self) -> TextLine | None:
        """Drop empty lines, and peek at the line after them."""
        while (line := self.peek()) and not line.text:
            self.drop()
        return line

    def drop(self, count: int = 1) -> None:
        for _ in range(count):
            self._ahead.popleft()

    def replace(self, text: str) -> None:
        """Put what is left of the next line in its place."""
        self._ahead[0] = self._ahead[0]._replace(text=text)

    def put_back(self, number: int, texts: list[str]) -> None:
        self._ahead.extendleft(TextLine(number, text) for text in reversed(texts))

    def take(self, grid: Sequence[str] = ()) -> str:
        """A grid, if its rows come next; or else a line, with those that close its brackets."""
        if len(grid) > 1:
            self.drop(len(grid))
            return "\n".join(grid)
        number, text, _ = self._ahead.popleft()
        depth, size = text.count("[") - text.count("]"), len(text)
        more: list[str] = []
        while depth > 0 and len(more) < _MOST_JOINED and (line := self.peek(len(more))):
            more.append(line.text)
            depth += line.text.count("[") - line.text.count("]")
            if (size := size + len(line.text)) > MAX_RECORD:
                raise too_long("the list", number)
        if depth > 0 or not more:
            return text
        self.drop(len(more))
        return " ".join([text, *more])


def heading(text: str) -> str | None:
    """The label in a line such as `Puzzle 3:`, or None if the line is not a heading."""
    match = _HEADING.fullmatch(text)
    return (match[1] or match[2] or "") if match else None


def _content(raw: str) -> str | None:
    """What a line holds, or None if it is to be ignored altogether."""
    text = _PYTHON_PROMPT.sub("", raw.replace("\ufeff", "").strip(), 1)
    if text.startswith("#") or (("#" in text or "//" in text) and heading(text) is None):
        return _BEFORE_COMMENT.findall(text)[0].rstrip() or None
    if _FRAME.fullmatch(text):
        return None
    return "" if _RULE.fullmatch(text) else as_plain_numbers(text.replace("\u2502", "|"))
