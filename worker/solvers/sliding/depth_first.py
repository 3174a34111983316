"""`ida-manhattan`: IDA* with Manhattan distance and linear conflict, for any shape."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzleq.models.puzzles.sliding.board import BLANK, Puzzle
from puzzleq.models.results import Result
from puzzleq.worker.solvers.budget import Budget
from puzzleq.worker.solvers.jit import kernel
from puzzleq.worker.solvers.sliding.manhattan import (
    MAX_NEIGHBOURS,
    NEIGHBOURS,
    Board,
    Grid,
    estimate,
    lay_out,
    slide,
)
from puzzleq.worker.solvers.sliding.slices import FOUND, PAUSED, new_progress, run_in_slices

_MAX_DEPTH = 20_000  # The quick method solves any 10×10 board in far fewer moves.
_STEP = np.dtype([("blank", "i8"), ("tried", "i8"), ("estimate", "i8")])


def search(puzzle: Puzzle, budget: Budget) -> Result:
    board, grid = lay_out(puzzle)
    progress = new_progress()
    progress["bound"] = bound = estimate(board, grid)
    path = np.empty(_MAX_DEPTH, _STEP)
    path[0] = puzzle.tiles.index(BLANK), 0, bound
    return run_in_slices(
        puzzle,
        budget,
        "ida-manhattan",
        progress,
        advance=lambda pause_at: _advance(board, grid, path, progress, pause_at),
        trace=lambda: path["blank"][1 : progress["depth"].item() + 1].tolist(),
    )


@kernel
def _advance(
    board: Board, grid: Grid, path: NDArray[Any], saved: NDArray[Any], pause_at: int
) -> int:
    progress = saved[0]
    while path[progress.depth].estimate > 0:
        if progress.generated >= pause_at:
            return PAUSED
        step = path[progress.depth]
        previous = path[progress.depth - 1].blank if progress.depth > 0 else -1
        if step.tried == MAX_NEIGHBOURS:
            if progress.depth > 0:
                board[step.blank], board[previous] = board[previous], board[step.blank]
                progress.depth -= 1
            else:
                progress.bound += 2  # All solutions of a board are even, or all are odd.
                step.tried = 0
            continue
        progress.expanded += step.tried == 0
        cell = grid[step.blank, NEIGHBOURS + step.tried]
        step.tried += 1
        if cell < 0 or cell == previous:  # No shortest solution takes a move back.
            continue
        progress.generated += 1
        remaining = step.estimate + slide(board, grid, cell, step.blank)
        if progress.depth + 1 + remaining > progress.bound:
            board[step.blank], board[cell] = board[cell], board[step.blank]
        else:
            progress.depth += 1
            child = path[progress.depth]
            child.blank, child.tried, child.estimate = cell, 0, remaining
    return FOUND
