"""Drawing a board, and each move of its solution."""

from collections.abc import Iterator

from puzzleq.kinds import Cell, Frame, Tone
from puzzleq.puzzles.sliding.board import BLANK, Puzzle
from puzzleq.puzzles.sliding.rules import DIRECTION_NAMES, OPPOSITE, play


def render(puzzle: Puzzle, solution: str | None) -> Iterator[Frame]:
    yield _frame("start", puzzle, puzzle.tiles, moved=BLANK)
    for number, (tile, direction, board) in enumerate(play(puzzle, solution or ""), 1):
        tile_goes = DIRECTION_NAMES[OPPOSITE[direction]]
        yield _frame(f"{number}. {tile} {tile_goes}", puzzle, board, moved=tile)


def _frame(caption: str, puzzle: Puzzle, board: bytes, moved: int) -> Frame:
    def draw(tile: int, wanted: int) -> Cell:
        if tile == BLANK:
            return Cell("_", "faint")
        tone: Tone = "marked" if tile == moved else "green" if tile == wanted else "plain"
        return Cell(str(tile), tone)

    cells = list(map(draw, board, puzzle.goal))
    width = puzzle.columns
    return Frame(caption, [cells[start : start + width] for start in range(0, len(cells), width)])
