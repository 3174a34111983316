"""Puzzles that are written with one row on each line, with or without their size above them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from puzzleq.api_cli.input.text.lines import Lines
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.kind import Kind

_SIZE = re.compile(r"(?i)(?:(?:n|size)\s*[=:]\s*)?([0-9]{1,2})(?:[x×*,\s]+([0-9]{1,2}))?[,;]*")
_LONGEST_LINE = 1_000


class GridFinder:
    """Finds the grids of one kind in the lines that come next."""

    def __init__(self, kind: Kind[Any], lines: Lines) -> None:
        assert kind.grid
        self.kind, self._grid, self._lines = kind, kind.grid, lines

    def size_ahead(self, skip: int = 0) -> tuple[int, int] | None:
        """The sides in a line such as `3` or `3x4`, if a row or a whole grid follows it."""
        lines = self._lines
        if not (match := _SIZE.fullmatch(lines.text(skip))):
            return None
        size = int(match[1]), int(match[2] or match[1])
        below = lines.text(skip + 1) or lines.text(skip + 2)
        cells = self._grid.split_row(below[:_LONGEST_LINE])
        further = self._row_in(lines.text(skip + 2))
        starts_a_grid = len(further) == len(cells) and set(further).isdisjoint(cells)
        is_whole = len(cells) == size[0] * size[1] and not starts_a_grid
        fits = len(self._row_in(below)) in size or is_whole
        return size if fits and min(size) >= self._grid.sides[0] else None

    def size_fault(self, text: str, size: tuple[int, int]) -> str | None:
        """Either side may come first, as the rows themselves show which is which."""
        with suppress(PuzzleError):
            if sorted(size) != sorted(self._grid.size(self._parse(text))):
                return f"the size is given as {size[0]}×{size[1]}, but no such board follows"
        return None

    def rows_ahead(self, most: int | None = None, skip: int = 0) -> list[str]:
        """The next lines, as far as they are the rows of one grid."""
        most = most or 2 * self._grid.sides[-1]  # So that too large a grid is refused whole.
        rows: list[str] = []
        seen: set[str] = set()
        width = len(self._row_in(self._lines.text(skip)))
        while len(rows) < most and (line := self._lines.peek(at := skip + len(rows))):
            row, text = self._row_in(line.text), line.indent + line.text
            if not row or 2 * len(seen.intersection(row)) > min(len(row), len(seen)):
                break
            is_number = len(row) != width and (line.text.isdigit() or self.size_ahead(at))
            if is_number and self.is_puzzle(rows) and not self.is_puzzle([*rows, text]):
                break
            if self._grid.has_unique_cells:
                seen.update(row)
            rows.append(text)
        return rows

    def is_puzzle(self, rows: list[str]) -> bool:
        with suppress(PuzzleError):
            return len(rows) > 1 and self._parse("\n".join(rows)) is not None
        return False

    def has_puzzle_ahead(self) -> bool:
        """Whether a valid grid comes next, with or without its size."""
        size, skip = self.size_ahead(), 1 if self._lines.text(1) else 2
        is_sized = size is not None and self.is_puzzle(self.rows_ahead(max(size), skip))
        return is_sized or self.is_puzzle(self.rows_ahead())

    def _row_in(self, text: str) -> Sequence[str]:
        is_whole_grid = "/" in text or "[[" in text or len(text) > _LONGEST_LINE
        return () if is_whole_grid else self._grid.split_row(text)

    def _parse(self, text: str) -> Any:
        return self.kind.parse(text, *[""] * (len(self.kind.fields) - 1))


def finders(kinds: Iterable[Kind[Any]], lines: Lines) -> list[GridFinder]:
    return [GridFinder(kind, lines) for kind in kinds if kind.grid]


def likeliest(finders: list[GridFinder]) -> GridFinder | None:
    """The finder that sees a valid grid next, or else the one that sees the most rows."""
    if len(finders) < 2:
        return finders[0] if finders else None
    return max(finders, key=lambda one: (one.has_puzzle_ahead(), len(one.rows_ahead())))
