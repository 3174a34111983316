"""Sliding tiles: slide one tile at a time into the blank, until the board shows its goal."""

from puzzleq.models.puzzles.kind import Field, Kind, Notation
from puzzleq.models.puzzles.sliding.board import GOALS, Puzzle, is_solvable
from puzzleq.models.puzzles.sliding.goal_hint import doubt
from puzzleq.models.puzzles.sliding.layers import aim
from puzzleq.models.puzzles.sliding.moves import (
    MOVES,
    check,
    read_tile_directions,
    render,
    write_directions,
    write_tile_directions,
)
from puzzleq.models.puzzles.sliding.shuffling import DIALS, generate
from puzzleq.models.puzzles.sliding.spelling import parse, write
from puzzleq.models.puzzles.text import parse_move_count

__all__ = ["GOALS", "KIND", "Puzzle", "is_solvable"]

KIND = Kind[Puzzle](
    name="sliding",
    place=2,
    summary="Slide tiles into the blank until the board shows its goal, in the fewest moves.",
    fields=(
        Field("board", "The tiles, row by row, with 0 for the blank: 1 2 3/4 0 5/7 8 6."),
        Field("goal", "The sliding goal: last (the default), first, snail or a board.", False),
    ),
    algorithms=("table", "ida-pdb", "ida-manhattan", "astar", "bfs", "beam"),
    answer_type=int,
    answer_label="moves",
    cost_label="moves",
    parse=parse,
    write=write,
    parse_answer=parse_move_count,
    check=check,
    solve="puzzleq.worker.solvers.sliding",
    render=render,
    generate=generate,
    dials=DIALS,
    notations=(
        Notation("directions", "Print only the blank's directions: RRDL.", write_directions),
        Notation(
            "tile-directions",
            "Print only the tiles' directions: LLUR.",
            write_tile_directions,
            read_tile_directions,
        ),
    ),
    moves=MOVES,
    doubt=doubt,
    aim=aim,
)
