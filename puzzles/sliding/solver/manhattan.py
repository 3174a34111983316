"""A lower bound for any shape: Manhattan distance with linear conflict.

Each tile must make up its distance in rows and in columns. Tiles that stand in their goal line
can't pass each other within it, so all but a run that is already in the right order must step
out and back: two more moves each, across the line, that the distances don't count. The longest
such run gives the bound. Counting two moves for each pair in conflict would overestimate.

A move changes the bound by exactly 1, and only the goal has a bound of 0.

A kernel's board holds the home of each cell's tile, and for the blank the number of cells.
"""

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.board import BLANK, Puzzle, shape_of
from puzzleq.search.jit import inlined, kernel
from puzzleq.search.machine import count_ones

Board = NDArray[np.uint8]
# By cell: its row, its column, and then its neighbours, padded with -1. One more row stands
# for the blank, which belongs to no line.
CellTable = NDArray[np.int64]

ROW, COLUMN, NEIGHBOURS = range(3)
MAX_NEIGHBOURS = 4


def lay_out(puzzle: Puzzle) -> tuple[Board, CellTable]:
    rows, columns, tiles, goal = puzzle
    shape = shape_of(rows, columns)
    board = [len(tiles) if tile == BLANK else goal.index(tile) for tile in tiles]
    grid = np.full((len(tiles) + 1, NEIGHBOURS + MAX_NEIGHBOURS), -1)
    for cell, neighbours in enumerate(shape.neighbours):
        grid[cell, : NEIGHBOURS + len(neighbours)] = *divmod(cell, columns), *neighbours
    return np.array(board, np.uint8), grid


@kernel
def estimate(board: Board, grid: CellTable) -> int:
    total = 0
    for axis in (ROW, COLUMN):
        for cell, home in enumerate(board):
            if home < len(board):
                total += abs(grid[cell, axis] - grid[home, axis])
        for line in range(grid[len(board) - 1, axis] + 1):
            total += _detours(board, grid, axis, line)
    return total


@inlined
def slide(board: Board, grid: CellTable, cell: int, blank: int) -> int:
    """Slide the tile on `cell` into the blank, and return how the estimate changes."""
    axis = COLUMN if grid[cell, ROW] == grid[blank, ROW] else ROW
    wanted = grid[board[cell], axis]
    before, after = abs(grid[cell, axis] - wanted), abs(grid[blank, axis] - wanted)
    change = after - before
    # Along its line the tile passes no other. Across, only its goal line can gain or lose it.
    crosses = min(before, after) == 0
    if crosses:
        change -= _detours(board, grid, axis, wanted)
    board[blank], board[cell] = board[cell], board[blank]
    if crosses:
        change += _detours(board, grid, axis, wanted)
    return int(change)


@inlined
def _detours(board: Board, grid: CellTable, axis: int, line: int) -> int:
    """The moves that conflicts add in one row or column."""
    columns = grid[len(board) - 1, COLUMN] + 1
    if axis == ROW:
        cell, stop, step = line * columns, (line + 1) * columns, 1
    else:
        cell, stop, step = line, len(board), columns
    # Patience sorting: `tops` has a bit for the top of each pile, and a pile for each tile of
    # the longest run in order.
    members = tops = 0
    while cell < stop:
        home = board[np.uint64(cell)]
        if grid[home, axis] == line:
            bit = 1 << grid[home, 1 - axis]
            higher = tops & -bit
            tops ^= higher & -higher | bit
            members += 1
        cell += step
    return 2 * (members - count_ones(tops))
