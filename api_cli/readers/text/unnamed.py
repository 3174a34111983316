"""Telling the kind of a puzzle that comes without the names of its fields."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, TypeAlias

from puzzleq.api_cli.readers.headers import required
from puzzleq.api_cli.readers.options import ReadOptions, Warn, examples
from puzzleq.api_cli.readers.rows import Garbled, Row, garbled, mapping_row
from puzzleq.models.puzzles import kind_named
from puzzleq.models.puzzles.kind import Kind, PuzzleError
from puzzleq.models.puzzles.text import quote

Cells: TypeAlias = dict[str, str]  # One puzzle, by column.

_WORD = re.compile(r'"[^"]*"|\'[^\']*\'|[^\s,;|()\[\]]+')
_PART = re.compile(r"[^\t,;|]+")
_LABEL = re.compile(r"([0-9]+)(?:[.):,;|]\s*|\s+)|([^\s:]{1,80}):\s+")
_SYMBOL = re.compile(r"[^\W_]")
_SHORT_ARGUMENT = 4
_ALIKE = 0.7


class Guesser:
    """Reads the unnamed puzzles of one file."""

    def __init__(self, options: ReadOptions, warn: Warn) -> None:
        self._options = options
        self._warn = warn
        self._kinds = options.kinds()
        self._last: Kind[Any] | None = None

    def row(self, line: int, text: str) -> Row | Garbled:
        try:
            return mapping_row(line, self.cells(text))
        except PuzzleError as error:
            return garbled(line, error, text)

    def cells(self, text: str) -> Cells:
        """The puzzle on one line, after its number or label if it has one."""
        if cells := self._whole(text):
            return cells
        label = _LABEL.match(text)
        if label and (cells := self._whole(text[label.end() :])):
            return {"id": label[1] or label[2], **cells}
        # Which of the two readings went wrong is plain only where punctuation sets the label off.
        marked = label and (label[0].strip()[-1] in ".):" or text[label.end() :][:1].isalpha())
        raise self._fault(text[label.end() :] if label and marked else text)

    def is_puzzle(self, text: str) -> bool:
        return bool(self._readings(text))

    def spelled(self, kind: Kind[Any], texts: Sequence[str]) -> Cells:
        """The required fields of a puzzle, as its kind writes them."""
        try:
            puzzle = kind.parse(*texts)
        except PuzzleError:
            defaults = [self._options.defaults.get(field.name, "") for field in kind.fields]
            if not any(defaults):
                raise
            puzzle = kind.parse(*texts, *defaults[len(texts) :])
        return {"kind": kind.name, **dict(zip(required(kind), kind.write(puzzle), strict=False))}

    def kind_of_arguments(self, texts: Sequence[str]) -> str | None:
        """The kind that some lines may be, if they are read as one argument a line."""
        if not texts or any(len(_WORD.findall(text)) != 1 for text in texts):
            return None
        if all(len(text) > _SHORT_ARGUMENT and self.is_puzzle(text) for text in texts):
            return None  # Two long codes are hardly both boards by chance.
        for kind in self._kinds:
            count = len(required(kind))
            if count > 1 and len(texts) % count == 0:
                with suppress(PuzzleError):
                    for start in range(0, len(texts), count):
                        self.spelled(kind, texts[start : start + count])
                    return kind.name
        return None

    def _whole(self, text: str) -> Cells | None:
        if not _SYMBOL.search(text):
            return None
        if self._last and (cells := self._as_kind(self._last, text)):
            return cells
        readings = sorted(self._readings(text), key=len, reverse=True)
        if not readings:
            return None
        kind, *others = (cells["kind"] for cells in readings)
        if others:
            advice = f"If it is {others[0]}, use --kind {others[0]}."
            self._warn(f"has a line, {quote(text)}, that was read as {kind}. {advice}")
        self._last = kind_named(kind)
        return readings[0]

    def _readings(self, text: str) -> list[Cells]:
        return [cells for kind in self._kinds if (cells := self._as_kind(kind, text))]

    def _as_kind(self, kind: Kind[Any], text: str) -> Cells | None:
        for texts in self._splits(text, len(required(kind))):
            with suppress(PuzzleError):
                return self.spelled(kind, texts)
        return None

    def _splits(self, text: str, count: int) -> Iterator[list[str]]:
        """The ways to part a line into `count` fields."""
        if count == 1:
            yield [text]
        elif text.count("[") < 2 and len(words := _WORD.findall(text)) == count:
            yield words
        # Unless the kind is given, fields with spaces would pass for the rows of a board.
        elif self._options.kind and len(parts := _PART.findall(text)) == count:
            yield parts

    def _fault(self, text: str) -> PuzzleError:
        """What is wrong with a line, by the kind that it looks most like."""
        symbols = _SYMBOL.findall(text[:200].upper())

        def likeness(kind: Kind[Any]) -> tuple[float, bool, int]:
            share = sum(map(_alphabet(kind.name).__contains__, symbols)) / (len(symbols) or 1)
            count = len(required(kind))
            return share, any(self._splits(text, count)), count

        kind = max(self._kinds, key=likeness)
        if len(self._kinds) > 1 and likeness(kind)[0] < _ALIKE:
            return PuzzleError(f"{quote(text)} is no puzzle; if it is a comment, start it with #")
        names = required(kind)
        for texts in self._splits(text, len(names)):
            try:
                self.spelled(kind, texts)
            except PuzzleError as error:
                return PuzzleError(f"as {kind.name}, {error}")
        should = f"as {kind.name}, {quote(text)} should be {' and '.join(names)}"
        if is_one_word(text):
            return PuzzleError(f"{should}; for one argument a line, use --kind {kind.name}")
        return PuzzleError(f"{should} and no more; other columns need a header")


def is_one_word(text: str) -> bool:
    return len(_WORD.findall(text)) == 1 or (text.startswith("[") and text.count("[") == 1)


@cache
def _alphabet(name: str) -> frozenset[str]:
    """The letters and digits that a kind's required fields use."""
    kind = kind_named(name)
    fields = [kind.write(puzzle)[: len(required(kind))] for puzzle in islice(examples(kind), 30)]
    symbols = "".join(text for texts in fields for text in texts).upper()
    symbols += "".join(re.findall(r"\b[A-Z]\b", kind.fields[0].help))  # Letters that it lists.
    return frozenset(symbols + ("0123456789" if re.search("[0-9]", symbols) else ""))
