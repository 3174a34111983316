"""Zuma as the kernels play it.

A ball is a number from 1 to 5, and `END` follows the last ball of a row. A hand is one integer
with a 6-bit count for each colour, so one sum or comparison covers all five.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzleq.puzzles.zuma import COLOURS, MAX_BALLS, Zuma
from puzzleq.search.jit import inlined

Record: TypeAlias = Any  # One element of a structured array. Kernels read fields as attributes.
Records: TypeAlias = NDArray[Any]

END = 0
BALLS = range(1, len(COLOURS) + 1)
LAST_BALL = BALLS[-1]
MAX_ROW = 2 * MAX_BALLS
NEVER = 100  # The cost of what no hand can do.

ONE_BALL = np.array([0] + [1 << 6 * (ball - 1) for ball in BALLS])  # Each ball as a hand.
_ONE_OF_EACH = int(ONE_BALL.sum())
_SIGNS = _ONE_OF_EACH << 5
_GAP_BITS = 3  # A move is its gap, shifted by this, plus its ball.
_BALL_OF_LETTER = bytes.maketrans(COLOURS.encode(), bytes(BALLS))
_HAND_OF_LETTER = dict(zip(COLOURS, ONE_BALL[1:].tolist(), strict=True))

# A state, and how far a search has got with its moves.
_POSITION = np.dtype(
    [
        ("row", np.uint8, MAX_ROW + 1),
        ("length", np.int64),
        ("hand", np.int64),
        ("sweep", np.bool_),
        ("moves", np.int16, len(BALLS) * MAX_ROW),
        ("move_count", np.int64),
        ("tried", np.int64),
        ("number", np.int64),  # Its place among the states seen.
        ("least_child", np.int64),  # The least bound among the children tried.
    ],
    align=True,
)

# What a search has found and spent so far.
_TALLY = np.dtype(
    [
        ("depth", np.int64),  # The place in the path of the position being expanded.
        ("bound", np.int64),  # No solution has fewer balls.
        ("solution", np.int16, MAX_BALLS),
        ("solution_length", np.int64),
        ("expanded", np.int64),
        ("generated", np.int64),
        ("seen", np.int64),
    ],
    align=True,
)
PAUSED, FULL, FINISHED = range(3)  # Why a kernel returns: its quota, its memory, or a proof.


def new_path(puzzle: Zuma) -> Records:
    """Room for the positions of a whole game, with the start in the first."""
    path = np.zeros(MAX_BALLS + 2, _POSITION)
    row = np.frombuffer(puzzle.board.encode().translate(_BALL_OF_LETTER), np.uint8)
    start = path[0]
    start["row"][: len(row)] = row
    start["length"] = len(row)
    start["hand"] = sum(map(_HAND_OF_LETTER.__getitem__, puzzle.hand))
    # The first move sweeps away every long run, and no move makes one that stays. From there on,
    # and on a board without long runs, `sweep` is the same game as `contact`.
    start["sweep"] = puzzle.rule == "sweep" and any(ball * 3 in puzzle.board for ball in COLOURS)
    return path


def new_tally() -> Record:
    tally = np.zeros(1, _TALLY)[0]
    tally["depth"] = -1
    return tally


def spell(moves: list[int]) -> str:
    return " ".join(f"{COLOURS[move % (1 << _GAP_BITS) - 1]}{move >> _GAP_BITS}" for move in moves)


@inlined
def holds(hand: int, balls: int) -> bool:
    """Whether `hand` has all of `balls`. No count in `balls` may be 32 above the one in `hand`."""
    return ((hand | _SIGNS) - balls) & _SIGNS == _SIGNS


@inlined
def size(hand: int) -> int:
    """The number of balls in `hand`: the product adds up every count in the top field."""
    return (hand * _ONE_OF_EACH) >> 6 * (LAST_BALL - 1) & 63


@inlined
def list_moves(position: Record) -> None:
    """List every move, the likeliest first: onto a pair, beside a single ball, inside a run.

    A ball makes the same row wherever it joins a run of its colour, so only one such gap is listed.
    """
    row = position.row
    count = 0
    for rank in range(4):
        for gap in range(position.length + 1):
            before, after = row[gap - 1] if gap else END, row[gap]
            for ball in range(1, LAST_BALL + 1):
                if ball == after:
                    its_rank = 0 if row[gap + 1] == ball else 1
                else:
                    its_rank = 2 if before == after else 3
                if its_rank == rank and ball != before and holds(position.hand, ONE_BALL[ball]):
                    position.moves[count] = gap << _GAP_BITS | ball
                    count += 1
    position.move_count = count
    position.tried = 0


@inlined
def play_next(position: Record, child: Record, tally: Record) -> None:
    """Generate in `child` what the next untried move makes of `position`."""
    tally.expanded += position.tried == 0
    tally.generated += 1
    position.tried += 1
    move = last_move(position)
    gap, ball = move >> _GAP_BITS, move & (1 << _GAP_BITS) - 1
    for place in range(position.length + 1):
        child.row[place + (place >= gap)] = position.row[place]
    child.row[gap] = ball
    child.length = position.length + 1
    child.hand = position.hand - ONE_BALL[ball]
    _chain(child, gap)
    place = 0
    while position.sweep and place < child.length:
        place = 0 if _chain(child, place) else place + 1


@inlined
def last_move(position: Record) -> int:
    return int(position.moves[position.tried - 1])


@inlined
def keep_solution(path: Records, tally: Record) -> None:
    """Note the moves of the path, the last of which has just emptied the row."""
    tally.solution_length = tally.depth + 1
    for depth in range(tally.solution_length):
        tally.solution[depth] = last_move(path[depth])


@inlined
def _chain(position: Record, place: int) -> bool:
    """Remove the run at `place` if it is long, then those that meet. Says whether any went."""
    row = position.row
    start = end = place  # `row[start:end]` has vanished.
    while True:
        ball, left, right = row[end], start, end
        while left > 0 and row[left - 1] == ball:
            left -= 1
        while ball != END and row[right] == ball:
            right += 1
        if (start - left) + (right - end) < 3 or (left == start and start < end):
            break
        start, end = left, right
    if start == end:
        return False
    position.length -= end - start
    for kept in range(start, position.length + 1):
        row[kept] = row[kept + end - start]
    return True
