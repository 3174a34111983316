"""Random boards."""

import re
from collections.abc import Callable, Iterator
from itertools import repeat

from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.kind import Dial, PuzzleError
from puzzleq.models.puzzles.sliding.board import BLANK, SIDES, Puzzle, Shape, is_solvable, shape_of
from puzzleq.models.puzzles.sliding.spelling import parse
from puzzleq.models.puzzles.text import quote

MAX_SCRAMBLE = 1_000_000

DIALS = (
    Dial("shape", "Rows and columns, such as 3x4.", str, "3x3"),
    Dial("goal", "last, first, snail or a board.", str, "last"),
    Dial("scramble", "Make this many random moves from the goal, instead of shuffling.", int),
    Dial("solvable", "Only boards that can be solved. Half of all shuffles can't.", bool, True),
)


def generate(
    dice: Dice,
    shape: str = "3x3",
    goal: str = "last",
    scramble: int | None = None,
    solvable: bool = True,
) -> Iterator[Puzzle]:
    size = _read_shape(shape)
    solved = parse(size.template % tuple(size.cells), goal)
    if scramble is None:
        return _shuffled(dice, solved, solvable)
    if not 0 <= scramble <= MAX_SCRAMBLE:
        raise PuzzleError(f"--scramble is {scramble}; give a number from 0 to {MAX_SCRAMBLE:,}")
    return map(walker(dice, size, solved.goal), repeat(scramble))


def _read_shape(text: str) -> Shape:
    match = re.fullmatch(r"([0-9]{1,2})\s*(?:[xX×*,]\s*([0-9]{1,2}))?", text.strip(" []"))
    sides = [int(match[1]), int(match[2] or match[1])] if match else []
    if not sides or not all(side in SIDES for side in sides):
        raise PuzzleError(f"--shape is {quote(text)}; write ROWSxCOLUMNS, each from 2 to 10")
    return shape_of(*sides)


def _shuffled(dice: Dice, like: Puzzle, solvable: bool) -> Iterator[Puzzle]:
    rows, columns, _, goal = like
    tiles = list(goal)
    # Swapping two tiles pairs the unsolvable boards with the solvable, so all stay equally likely.
    swap = bytes.maketrans(b"\1\2", b"\2\1")
    while True:
        dice.shuffle(tiles)
        puzzle = Puzzle(rows, columns, bytes(tiles), goal)
        if solvable and not is_solvable(puzzle):
            puzzle = Puzzle(rows, columns, puzzle.tiles.translate(swap), goal)
        yield puzzle


def walker(dice: Dice, shape: Shape, goal: bytes) -> Callable[[int], Puzzle]:
    """What makes so many random moves from the goal, none of which undoes the last."""
    onward = {
        (cell, previous): [step for step in steps if step != previous]
        for cell, steps in enumerate(shape.neighbours)
        for previous in (cell, *steps)
    }

    def walk(moves: int) -> Puzzle:
        tiles = bytearray(goal)
        previous = blank = goal.index(BLANK)
        for _ in range(moves):
            previous, blank = blank, dice.pick(onward[blank, previous])
            tiles[previous] = tiles[blank]
        tiles[blank] = BLANK
        return Puzzle(shape.rows, shape.columns, bytes(tiles), goal)

    return walk
