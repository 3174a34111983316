"""Running a search one slice at a time, and turning its end into a result."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.board import Puzzle
from puzzleq.puzzles.sliding.fallback import spell
from puzzleq.search import Budget, Result

# How a slice ends. A search may fill its memory, run out of nodes to try, or spend its budget.
PAUSED, FOUND, FULL, EXHAUSTED, SPENT = range(5)

UNSOLVABLE = Result(
    "unsolvable",
    "parity",
    -1,
    reason="the board and the goal differ in parity, which no move changes",
)
MEMORY_CAP_MB = 256
FIRST_SLICE = 16_000
# No solution is shorter than `bound`. `depth` is the kernel's own.
_PROGRESS = np.dtype([(name, "i8") for name in ("bound", "depth", "expanded", "generated")])


def new_progress() -> NDArray[Any]:
    return np.zeros(1, _PROGRESS)


def run_in_slices(
    puzzle: Puzzle,
    budget: Budget,
    algorithm: str,
    progress: NDArray[Any],
    advance: Callable[[int], int],
    trace: Callable[[], list[int]],
) -> Result:
    """Call `advance` with the count of generated nodes to pause at, until it ends or must stop.

    Once it has found the goal, `trace` gives the cells that the blank moves to.
    """
    end = PAUSED
    bound, _, expanded, generated = progress.item()
    while end == PAUSED and (quota := budget.grant(generated, FIRST_SLICE)):
        end = advance(generated + quota)
        bound, _, expanded, generated = progress.item()
    if end == FOUND:
        path = trace()
        solution = spell(puzzle, path)
        return Result(
            "solved", algorithm, len(path), solution, True, len(path), expanded, generated
        )
    reason = f"the memory cap of {MEMORY_CAP_MB} MB was reached" if end == FULL else budget.reason
    return Result("limit", algorithm, None, None, False, bound, expanded, generated, reason)
