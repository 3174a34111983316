"""Boards whose best solution has a given length."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.kind import Draw, PuzzleError
from puzzleq.models.puzzles.sliding.board import BLANK, Puzzle, Shape, shape_of
from puzzleq.models.puzzles.sliding.shuffling import generate, walker

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LISTED_TILES = 2_000_000  # A layer with more is the last. Up to 10 cells, none has that many.
_LONGEST_WALK = 1_000
# Longer boards of these shapes are too rare to be met by chance. On larger ones the proof is slow.
_REACH = {(3, 4): 45, (2, 6): 65, (4, 4): 65, (3, 5): 68, (2, 7): 85, (2, 8): 105}
_OTHER_REACH = 60


def aim(
    dice: Dice,
    wanted: Mapping[int, int],
    shape: str,
    goal: str,
    scramble: int | None,
    solvable: bool,
) -> Draw[Puzzle]:
    """Short lengths are drawn from a list of all their boards, and others by random walks."""
    if scramble is not None or not solvable:
        raise PuzzleError("--answer goes with neither --scramble nor --no-solvable; drop one")
    solved = next(generate(dice, shape, goal, 0))
    size = shape_of(solved.rows, solved.columns)
    layers = _layers(size, solved.goal, max(wanted))
    _require_enough(size, [len(layer) for layer in layers], wanted)
    walk = walker(dice, size, solved.goal)
    listed = {
        length: cycle(dice.sample(len(layers[length]), number))
        for length, number in wanted.items()
        if length < len(layers)
    }

    def draw(length: int, shortfall: float) -> tuple[Puzzle, int | None]:
        if length in listed:
            return solved._replace(tiles=layers[length][next(listed[length])].tobytes()), length
        return walk(min(length + 2 * int(shortfall), _LONGEST_WALK + length % 2)), None

    return draw


def _require_enough(shape: Shape, counts: list[int], wanted: Mapping[int, int]) -> None:
    longest = max(wanted)
    if counts[-1] == 0:
        raise PuzzleError(
            f"no {shape} board needs {longest} moves for this goal; the most is {len(counts) - 2}"
        )
    reach = _REACH.get((min(shape.rows, shape.columns), max(shape.rows, shape.columns)))
    if longest >= len(counts) and longest > (reach or _OTHER_REACH):
        why = "are too rare to be drawn, or don't exist" if reach else "take too long to prove"
        raise PuzzleError(
            f"{shape} boards of {longest} moves {why}; keep --answer to {reach or _OTHER_REACH}"
        )
    for length, number in wanted.items():
        if length < len(counts) and number > counts[length]:
            raise PuzzleError(
                f"{number:,} boards of length {length} are wanted, and {shape} has only "
                f"{counts[length]:,}; lower --count, or change --answer"
            )


def _layers(shape: Shape, goal: bytes, deepest: int) -> list["NDArray[np.uint8]"]:
    """All boards at each distance from the goal, in rising order. An empty layer ends them."""
    import numpy as np

    width = len(goal)
    whole: Any = f"V{width}"  # A board as one value.
    layers = [np.frombuffer(goal, np.uint8).reshape(1, width).copy()]
    while len(layers) <= deepest and 0 < layers[-1].size <= _LISTED_TILES:
        blanks, found = layers[-1].argmin(axis=1), []
        for cell, neighbours in enumerate(shape.neighbours):
            for other in neighbours:
                boards = layers[-1][blanks == cell]
                boards[:, cell], boards[:, other] = boards[:, other], BLANK
                found.append(boards)
        # A move changes the distance by one, so only the layer before the last can come again.
        before = layers[max(len(layers) - 2, 0)].view(whole).ravel()
        known = np.concatenate([before, np.concatenate(found).view(whole).ravel()])
        boards, first = np.unique(known, return_index=True)
        layers.append(boards[first >= len(before)].view(np.uint8).reshape(-1, width))
    return layers
