"""Which tiles make each pattern, and how any puzzle is turned to fit the few layouts we keep.

Name each tile by its *home*, the cell where the goal wants it, and goals differ only in the home
of the blank. Turning and flipping the board leaves fewer cases still: three on 4×4.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzleq.models.puzzles.sliding.board import Shape, shape_of

MAX_VIEWS = 2
_BLANK = "_"

# By the home of the blank: in a corner, on an edge, and in the middle.
_FOUR_BY_FOUR = {
    0: "_aaa/aaaa/bbbc/bbbb",
    1: "a_aa/aaaa/bbbc/bbbb",
    5: "aaaa/a_aa/bbbc/bbbb",
}
_LARGE_FOUR_BY_FOUR = {
    0: "_aaa/aaaa/bbbb/bbbb",
    1: "a_aa/aaaa/bbbb/bbbb",
    5: "aaaa/a_aa/bbbb/bbbb",
}


@dataclass(frozen=True)
class Layout:
    """A split of the tiles into at most four patterns of at most eight."""

    shape: Shape
    letters: str  # For each home, the letter of its pattern, or `_BLANK`.

    @classmethod
    def drawn(cls, drawing: str) -> "Layout":
        rows = drawing.split("/")
        return cls(shape_of(len(rows), len(rows[0])), "".join(rows))

    @property
    def name(self) -> str:
        """The name of its table."""
        return f"patterns-{self.shape.rows}x{self.shape.columns}-{self.letters}"

    @property
    def home(self) -> int:
        """The home of the blank."""
        return self.letters.index(_BLANK)

    @cached_property
    def masks(self) -> list[int]:
        """The homes of each pattern."""
        return [
            sum(1 << cell for cell, other in enumerate(self.letters) if other == letter)
            for letter in sorted(set(self.letters) - {_BLANK})
        ]

    @property
    def split(self) -> str:
        """The sizes of the patterns, as in `7-8`."""
        return "-".join(str(mask.bit_count()) for mask in self.masks)


@cache
def large_layout(shape: Shape, home: int) -> Layout | None:
    """The layout that `puzzleq tables --large` builds, if the shape has one."""
    return Layout.drawn(_LARGE_FOUR_BY_FOUR[home]) if shape is shape_of(4, 4) else None


@cache
def default_layout(shape: Shape, home: int) -> Layout:
    """The layout for the shape and home of a `Turn`."""
    if shape is shape_of(4, 4):
        return Layout.drawn(_FOUR_BY_FOUR[home])
    tiles = len(shape.cells) - 1
    first = min(tiles // 2, 7)
    letters = ("a" * first + "b" * 7 + "c")[:tiles]
    return Layout(shape, letters[:home] + _BLANK + letters[home:])


class Turn(NamedTuple):
    """How a board is laid on an upright shape, so that the blank's home is as early as can be."""

    shape: Shape
    home: int
    cells: bytes  # Where each cell of the board goes.
    origins: bytes  # Where each cell of the upright shape came from.
    # If a mirror image has the same home, it is a second *view* with a lower bound of its own.
    view_cells: NDArray[np.uint8]  # By view, and cell of the upright shape.


@cache
def turn_of(shape: Shape, home: int) -> Turn:
    upright = shape_of(max(shape.rows, shape.columns), min(shape.rows, shape.columns))
    grid = np.arange(len(shape.cells)).reshape(upright.rows, upright.columns)
    flips = [grid, grid[:, ::-1], grid[::-1], grid[::-1, ::-1]]
    ways = [
        way.ravel()
        for way in (*flips, *(flip.T for flip in flips))
        if way.shape == (shape.rows, shape.columns)
    ]
    earliest = min(int(way[home]) for way in ways)
    views = np.array([way for way in ways if way[home] == earliest][:MAX_VIEWS], np.uint8)
    origins = views[0].argsort().tolist()
    return Turn(upright, earliest, bytes(views[0]), bytes(origins), views.take(origins, axis=1))
