"""Exhaustive search for sliding tiles, sharing no code with the rules or the solvers."""

from collections import deque
from functools import cache

from hypothesis import strategies as st

from puzzleq.puzzles.sliding import Puzzle


@cache
def beside(rows, columns, cell):
    row, column = divmod(cell, columns)
    return [
        other
        for other in range(rows * columns)
        if abs(other // columns - row) + abs(other % columns - column) == 1
    ]


def swapped(tiles, cell, other):
    board = bytearray(tiles)
    board[cell], board[other] = board[other], board[cell]
    return bytes(board)


@cache
def distances(rows, columns, goal, depth=None, free_tile=None):
    """The distance of each board within `depth` moves. Moving a `free_tile` costs nothing."""
    found = {}
    queue = deque([(goal, 0)])
    while queue:
        tiles, distance = queue.popleft()
        if tiles in found:
            continue
        found[tiles] = distance
        blank = tiles.index(0)
        for cell in beside(rows, columns, blank) if distance != depth else ():
            if tiles[cell] == free_tile:
                queue.appendleft((swapped(tiles, cell, blank), distance))
            else:
                queue.append((swapped(tiles, cell, blank), distance + 1))
    return found


def goal_with_blank_at(cells, home):
    return bytes((cell - home) % cells for cell in range(cells))


@st.composite
def puzzles(draw, sides=range(2, 11)):
    """Any board with any goal, solvable or not."""
    rows, columns = draw(st.sampled_from(sides)), draw(st.sampled_from(sides))
    arrangements = st.permutations(range(rows * columns)).map(bytes)
    return Puzzle(rows, columns, draw(arrangements), draw(arrangements))
