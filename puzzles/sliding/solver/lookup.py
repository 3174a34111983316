"""`table`: on up to 10 cells, look each move up in a table of every arrangement.

A breadth-first search from the goal notes, for each arrangement, the cell that the blank came
from. Going there leads one move nearer to the goal. A kernel keeps an arrangement in one word:
four bits a cell, holding the home of its tile.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.board import BLANK, Puzzle, Shape, shape_of
from puzzleq.puzzles.sliding.solver.slices import UNSOLVABLE
from puzzleq.search import Budget, Notify, Result, Search
from puzzleq.search.jit import compiling, inlined, is_compiled, kernel
from puzzleq.search.machine import count_ones, signed
from puzzleq.search.tables import open_table

MAX_CELLS = 10
_MAX_MOVES = 55  # The hardest 2×5 boards.
_UNREACHED = 255
_BOARDS_PER_SLICE = 200_000
_SPACES = b" " * 2 * _MAX_MOVES
_ZERO = ord("0")

_searches: dict[tuple[int, int, int], Search] = {}


def prepare(puzzle: Puzzle, notify: Notify) -> Search:
    rows, columns, _, goal = puzzle
    key = rows, columns, goal.index(BLANK)
    if key not in _searches:
        table = _open(*key, notify)
        if not is_compiled(_walk):
            with compiling(__name__, notify):
                _walk(table, goal, goal, bytearray(_SPACES))
        _searches[key] = partial(_search, table)
    return _searches[key]


def _open(rows: int, columns: int, home: int, notify: Notify) -> NDArray[np.uint8]:
    shape = shape_of(rows, columns)
    name, title = f"boards-{rows}x{columns}-{home}", f"the {shape} table"

    def build(report: Callable[[float], object]) -> list[NDArray[np.uint8]]:
        if not is_compiled(_spread):
            with compiling(__name__, notify):
                _build(shape_of(2, 2), 0, lambda share: None)
        return [_build(shape, home, report)]

    # The table is small, and a copy can't change while a kernel reads it.
    return open_table(name, title, build, notify).words.view(np.uint8).copy()


def _search(table: NDArray[np.uint8], puzzle: Puzzle, budget: Budget) -> Result:
    text = bytearray(_SPACES)
    moves = _walk(table, puzzle.tiles, puzzle.goal, text)
    if moves < 0:
        return UNSOLVABLE
    quota = budget.grant(0, _MAX_MOVES)
    if moves > quota:  # Each move counts as a node, even here.
        budget.grant(quota, _MAX_MOVES)
        return Result("limit", "table", None, None, False, quota + 1, quota, quota, budget.reason)
    return Result("solved", "table", moves, text.decode().rstrip(), True, moves, moves, moves)


@kernel
def _walk(table: NDArray[np.uint8], tiles: bytes, goal: bytes, text: bytearray) -> int:
    """Write the digit of each tile that moves into every other place of `text`, and count them.

    Gives -1 for a board of the wrong parity, as the table lacks exactly those.
    """
    homes = board = blank = 0
    for cell in range(len(tiles)):
        homes |= cell << 4 * goal[cell]
    for cell in range(len(tiles)):
        board |= _nibble(homes, tiles[cell]) << 4 * cell
        if tiles[cell] == BLANK:
            blank = cell
    for move in range(_MAX_MOVES):
        cell = signed(table[_rank(board, len(tiles))])
        if cell == _UNREACHED:
            return -1
        if cell == blank:
            return move
        text[2 * move] = _ZERO + goal[_nibble(board, cell)]
        board, blank = _swap(board, cell, blank), cell
    return _MAX_MOVES


def _build(shape: Shape, home: int, report: Callable[[float], object]) -> NDArray[np.uint8]:
    table = np.full(math.factorial(len(shape.cells)), _UNREACHED, np.uint8)
    queue = np.empty((len(table) // 2, 2), np.int64)  # Each board, and the cell of its blank.
    queue[0] = sum(cell << 4 * cell for cell in shape.cells), home
    table[0] = home
    # A cell with fewer than four neighbours repeats one.
    neighbours = np.array([np.resize(cells, 4) for cells in shape.neighbours])
    end = 1
    for start in range(0, len(queue), _BOARDS_PER_SLICE):
        report(start / len(queue))
        end = _spread(table, neighbours, queue, start, end)
    return table


@kernel
def _spread(
    table: NDArray[np.uint8],
    neighbours: NDArray[np.int64],
    queue: NDArray[np.int64],
    start: int,
    end: int,
) -> int:
    """Expand one slice of the queue from `start`, and return its new `end`."""
    for index in range(start, min(start + _BOARDS_PER_SLICE, len(queue))):
        board, blank = queue[index, 0], queue[index, 1]
        for choice in range(4):
            cell = neighbours[blank, choice]
            moved = _swap(board, cell, blank)
            rank = _rank(moved, len(neighbours))
            if table[rank] == _UNREACHED:
                table[rank] = blank
                queue[end, 0], queue[end, 1] = moved, cell
                end += 1
    return end


@inlined
def _nibble(word: int, place: int) -> int:
    return word >> 4 * place & 15


@inlined
def _swap(board: int, cell: int, other: int) -> int:
    difference = _nibble(board, cell) ^ _nibble(board, other)
    return board ^ difference << 4 * cell ^ difference << 4 * other


@inlined
def _rank(board: int, cells: int) -> int:
    """The place of a board among all arrangements, in dictionary order."""
    rank, unused = 0, -1
    for cell in range(cells):
        bit = 1 << _nibble(board, cell)
        rank = rank * (cells - cell) + count_ones(unused & bit - 1)
        unused ^= bit
    return rank
