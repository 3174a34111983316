"""Sliding tiles: slide one tile at a time into the blank, until the board shows its goal."""

from puzzleq.kinds import Field, Kind, Notation, parse_move_count
from puzzleq.puzzles.sliding.board import GOALS, Puzzle, is_solvable
from puzzleq.puzzles.sliding.generator import DIALS, aim, generate
from puzzleq.puzzles.sliding.goal_hint import doubt
from puzzleq.puzzles.sliding.moves import (
    MOVES,
    check,
    read_tile_directions,
    render,
    write_directions,
    write_tile_directions,
)
from puzzleq.puzzles.sliding.text import parse, write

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
    solve="puzzleq.puzzles.sliding.solver",
    render=render,
    generate=generate,
    dials=DIALS,
    notations=(
        Notation("directions", "The blank's directions: RRDL.", write_directions),
        Notation(
            "tile-directions",
            "The tiles' directions: LLUR.",
            write_tile_directions,
            read_tile_directions,
        ),
    ),
    moves=MOVES,
    doubt=doubt,
    aim=aim,
)
