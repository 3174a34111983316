"""Which tiles make each pattern, and how any puzzle is turned to fit the few layouts we keep.

Name each tile by its *home*, the cell where the goal wants it, and goals differ only in the home
of the blank. Turning and flipping the board leaves fewer cases still: three on 4×4.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from models.puzzles.sliding.board import Shape, shape_of

_BLANK = "_"

# By the home of the blank: in a corner, on an edge, and in the middle.
_FOUR_BY_FOUR = {
    0: "_aaa/aaaa/bbbb/bbbc",
    1: "a_aa/aaaa/bbbb/bbbc",
    5: "aaaa/a_aa/bbbb/bbbc",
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
    """The layout for a shape and a home that `turns` gave."""
    if shape is shape_of(4, 4):
        return Layout.drawn(_FOUR_BY_FOUR[home])
    tiles = len(shape.cells) - 1
    first = min(tiles // 2, 7)
    letters = ("a" * first + "b" * 7 + "c")[:tiles]
    return Layout(shape, letters[:home] + _BLANK + letters[home:])


@cache
def turns(shape: Shape, home: int) -> tuple[Shape, list[bytes]]:
    """The shape stood upright, and the ways to lay the board on it that put `home` lowest.

    Each way lists where every cell goes. Where there are two, they are mirror images, and each
    gives a *view* of the board with a lower bound of its own.
    """
    upright = shape_of(max(shape.rows, shape.columns), min(shape.rows, shape.columns))
    places = [divmod(cell, shape.columns) for cell in shape.cells]
    lyings = [places] if shape is upright else []
    if shape.rows <= shape.columns:
        lyings.append([(column, row) for row, column in places])
    rows, columns = range(upright.rows), range(upright.columns)
    ways = [
        bytes(rows[::down][row] * len(columns) + columns[::across][column] for row, column in lying)
        for lying in lyings
        for down in (1, -1)
        for across in (1, -1)
    ]
    lowest = min(way[home] for way in ways)
    return upright, [way for way in ways if way[home] == lowest][:2]
