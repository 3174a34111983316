"""An automaton over the blank's moves that prunes cycles and transpositions (Taylor and Korf).

A *path* is the cells that the blank visits. Sort paths by length, then as text. A path is
*needless* if an earlier one from the same cell leaves every tile in the same place. Within a
solution, a needless stretch could be replaced by that earlier path, which gives an earlier
solution. So the earliest solution, which is a shortest one, has no needless stretch.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.sliding.board import Shape
from puzzleq.search import Notify
from puzzleq.search.tables import open_table

_LONGEST_STRETCH = 12
CELL_BITS = 5
CELL, STATE_SHIFT = 2**CELL_BITS - 1, 2 * CELL_BITS


def open_automaton(shape: Shape, notify: Notify) -> NDArray[np.uint32]:
    """Four moves for each state, each as the next state, the tile's cell and the blank's cell.

    A move that is not allowed is 0. A search starts in the state that has its blank's number.
    """
    name, title = f"filter-{shape.rows}x{shape.columns}", f"the {shape} move filter"
    table = open_table(name, title, lambda report: [_build(shape, report)], notify)
    return table.words.view(np.uint32).copy()


def _build(shape: Shape, report: Callable[[float], object]) -> NDArray[np.uint32]:
    needless = _needless_paths(shape, report)
    # A state is the longest end of the path so far that could grow into a needless stretch.
    starts = {path[:end] for path in needless for end in range(1, len(path))}
    states = {path: state for state, path in enumerate(sorted(starts, key=lambda p: (len(p), p)))}
    moves = np.zeros((len(states), 4), np.uint32)
    for path, state in states.items():
        blank = path[-1]
        for choice, cell in enumerate(shape.neighbours[blank]):
            ends = [path[start:] + bytes([cell]) for start in range(len(path) + 1)]
            if needless.isdisjoint(ends):
                following = next(states[end] for end in ends if end in states)
                moves[state, choice] = following << STATE_SHIFT | cell << CELL_BITS | blank
    return moves


def _needless_paths(shape: Shape, report: Callable[[float], object]) -> set[bytes]:
    """The needless paths that hold no shorter one."""
    needless = set()
    level = {bytes([cell]): shape.cells for cell in shape.cells}  # Each path, and its board.
    seen = {(path[0], tiles) for path, tiles in level.items()}
    for length in range(_LONGEST_STRETCH):
        shorter, level = level, {}
        for number, (path, tiles) in enumerate(shorter.items()):
            if number % 10_000 == 0:
                report((1 + number / len(shorter)) * 2.0 ** (length - _LONGEST_STRETCH))
            for cell in shape.neighbours[path[-1]]:
                longer = path + bytes([cell])
                if longer[1:] not in shorter:
                    continue
                moved = bytearray(tiles)
                moved[cell], moved[path[-1]] = tiles[path[-1]], tiles[cell]
                effect = path[0], bytes(moved)
                if effect in seen:
                    needless.add(longer)
                else:
                    seen.add(effect)
                    level[longer] = effect[1]
    return needless
