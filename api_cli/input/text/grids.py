"""Sliding boards written a row to a line, with or without their size above them."""

import re
from contextlib import suppress
from functools import lru_cache

from puzzleq.api_cli.input.text.lines import Lines
from puzzleq.models.errors import PuzzleError
from puzzleq.puzzles.sliding import KIND, Puzzle
from puzzleq.puzzles.sliding.board import SIDES
from puzzleq.puzzles.sliding.text import tile_number, words_of

_SIZE = re.compile(r"(?i)(?:(?:n|size)\s*[=:]\s*)?([0-9]{1,2})(?:[x×*,\s]+([0-9]{1,2}))?[,;]*")
_PACKED_ROW = re.compile(r"[0-9a-fx_.*-]{2,5}")
_LONGEST_LINE = 1_000
_MOST_ROWS = 2 * SIDES[-1]  # So that a board that is too large is refused as one.


def size_ahead(lines: Lines, skip: int = 0) -> tuple[int, int] | None:
    """The sides in a line such as `3` or `3x4`, if a row or a whole board follows it."""
    match = _SIZE.fullmatch(lines.text(skip))
    if not match:
        return None
    size = int(match[1]), int(match[2] or match[1])
    below = lines.text(skip + 1) or lines.text(skip + 2)
    tiles, further = _tiles(below[:_LONGEST_LINE]), row_in(lines.text(skip + 2))
    starts_a_grid = len(further) == len(tiles) and set(further).isdisjoint(tiles)
    fits = len(row_in(below)) in size or (len(tiles) == size[0] * size[1] and not starts_a_grid)
    return size if fits and min(size) >= SIDES[0] else None


def size_fault(text: str, size: tuple[int, int]) -> str | None:
    """Either side may come first, as the rows themselves show which is which."""
    with suppress(PuzzleError):
        if sorted(size) != sorted(KIND.parse(text)[:2]):
            return f"the size is given as {size[0]}×{size[1]}, but no such board follows"
    return None


@lru_cache(64)
def _tiles(text: str) -> tuple[str, ...]:
    words = words_of(text.lower())
    if len(words) == 1 and _PACKED_ROW.fullmatch(words[0]):
        words = list(words[0])
    tiles = [tile for tile in map(tile_number, words) if tile is not None]
    is_row = 2 * len(tiles) > len(words) and max(tiles) <= _MOST_ROWS**2
    return tuple(words) if is_row else ()


def row_in(text: str) -> tuple[str, ...]:
    """The tiles of a line that may be one row of a board, else nothing."""
    return () if "/" in text or "[[" in text or len(text) > _LONGEST_LINE else _tiles(text)


def rows_ahead(lines: Lines, most: int = _MOST_ROWS) -> list[str]:
    """The next lines, as far as they are the rows of one board."""
    rows: list[str] = []
    seen: set[str] = set()
    width = len(row_in(lines.text()))
    while len(rows) < most and (line := lines.peek(len(rows))) and (row := row_in(line.text)):
        # No tile comes twice in a board, so a row that repeats most of them starts the next.
        if 2 * len(seen.intersection(row)) > min(len(row), len(seen)):
            break
        is_number = len(row) != width and (line.text.isdigit() or size_ahead(lines, len(rows)))
        if is_number and board_of(rows) and not board_of([*rows, line.indent + line.text]):
            break
        seen.update(row)
        rows.append(line.indent + line.text)
    return rows


def board_of(rows: list[str]) -> Puzzle | None:
    with suppress(PuzzleError):
        return KIND.parse("\n".join(rows)) if len(rows) > 1 else None
    return None
