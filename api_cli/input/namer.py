"""From records to rows with named fields: by the option `fields`, or else by a guess."""

from collections import deque
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any, TypeGuard

from puzzleq.api_cli.input import doubts, headers
from puzzleq.api_cli.input.fitting import is_one_word
from puzzleq.api_cli.input.guesses import Guesser
from puzzleq.api_cli.input.rows import Bare, Cells, Garbled, Records, Row, Rows, mapping_row
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import kind_named
from puzzleq.models.messages import marked

_ADVISED_FAULTS = 20


class Namer:
    """Names the records of one file. Where they are lines, a few may make one puzzle."""

    def __init__(self, guesser: Guesser, has_lines: bool) -> None:
        self._guesser, self._options, self._has_lines = guesser, guesser.options, has_lines
        self._faults = self._gaps = 0

    def rows(self, records: Records) -> Rows:
        """If the first record is a number and not a puzzle, it must be the number of puzzles."""
        ahead = deque(islice(records, doubts.RECORDS_THAT_TELL))
        top = list(filter(_has_text, ahead))
        if self._has_lines:
            doubts.about_header(self._guesser, top)
        count, found = None, 0
        while ahead:
            first = ahead[0]
            row, used = self._row(ahead) if isinstance(first, Bare) else (first, 1)
            may_count = not (found or count) and isinstance(row, Garbled) and len(ahead) > 1
            if may_count and isinstance(first, Bare) and first.text.isdigit():
                count, used = top.pop(0), 1
            else:
                found += 1
                yield row
            for _ in range(used):
                ahead.popleft()
            ahead.extend(islice(records, used))
        if count and count.text != str(found):
            cause = f"is neither the size of a board below nor the number of puzzles, {found}"
            yield Garbled(count.line, f"{count.text} {cause}", count.text)
        doubts.about_records(self._guesser, top, found)

    def _row(self, ahead: deque[Any]) -> tuple[Row | Garbled, int]:
        """The row that starts with the next record, and how many records it takes."""
        first, kind, used = ahead[0], self._options.kinds[0], 1
        self._gaps += first.after_gap
        is_argument = self._has_lines and self._options.kind and is_one_word(first.text)
        names = self._options.fields or (kind.required if is_argument and kind.required[1:] else ())
        try:
            if names and first.text:  # Values that stand alone are taken with what follows them.
                texts = [record.text for record in takewhile(_has_text, islice(ahead, len(names)))]
                used = len(list(takewhile(self._is_one_value, texts)))
                used, cells = self._first_fit(names, texts[: used + 1])
                cells |= {"game": str(self._gaps)} if headers.item_columns(cells) else {}
            else:
                cells = self._guessed(first) if first.text else {}
        except PuzzleError as error:
            return Garbled(first.line, error, first.text), used or 1
        for record in islice(ahead, used):
            cells = cells | record.cells | cells if record.cells else cells
        if not first.text or not headers.field_names().isdisjoint(first.cells):
            whole = (kind for kind in self._options.kinds if cells.keys() >= set(kind.required))
            fit = next(filter(None, (self._guesser.fitting(kind, cells) for kind in whole)), cells)
            cells = {name: fit[name] for name in cells}  # The layout will report any fault.
        return mapping_row(first.line, cells), used

    def _is_one_value(self, text: str) -> bool:
        return "\n" in text or is_one_word(text) or bool(self._guesser.readings(text))

    def _first_fit(self, names: tuple[str, ...], texts: list[str]) -> tuple[int, Cells]:
        """How many of the texts it takes to fill the named fields, and those fields."""
        for count in range(1, len(texts)) if self._options.fields else ():
            with suppress(PuzzleError):
                return count, self._guesser.parted(self._options.kinds[0], names, texts[:count])
        return len(texts), self._guesser.parted(self._options.kinds[0], names, texts)

    def _guessed(self, record: Bare) -> Cells:
        """The puzzle in a line or a grid. A fault names the options under which there is one."""
        try:
            if not record.cells.get("kind"):
                return self._guesser.puzzle_in(record.text)
            kind = kind_named(record.cells["kind"].lower())
            return self._guesser.parted(kind, kind.required, [record.text])
        except PuzzleError as error:
            self._faults += 1
            lines = record.text.split("\n")
            rivals = self._faults <= _ADVISED_FAULTS and doubts.rivals(self._guesser, lines)
            raise PuzzleError(
                f"{marked(error)}; to read it, use {rivals}" if rivals else error
            ) from None


def _has_text(record: object) -> TypeGuard[Bare]:
    return isinstance(record, Bare) and bool(record.text)
