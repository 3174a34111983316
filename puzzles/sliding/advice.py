"""Warnings about an input: boards that were made for another goal, and boards that take long."""

from collections.abc import Iterator
from itertools import islice
from operator import eq

from puzzleq.kinds import option
from puzzleq.puzzles.sliding.board import GOALS, QUICK_CELLS, Puzzle, is_solvable, shape_of

_SAMPLE = 500
_NEARLY_ALL = 0.9
_TIME_ADVICE = (
    f"Their boards have over {QUICK_CELLS} cells, and {option('time_limit', 1)} gives solutions "
    "that are only a few percent longer."
)


def doubt(puzzles: Iterator[Puzzle]) -> str | None:
    boards = list(islice(puzzles, _SAMPLE))
    enough = _NEARLY_ALL * len(boards)
    stuck = sum(not is_solvable(board) for board in boards)
    if not boards or stuck < enough:
        return None
    others = {name: [_with_goal(board, name) for board in boards] for name in GOALS}
    fitting = [name for name in GOALS if sum(map(is_solvable, others[name])) >= enough]
    if not fitting:
        return None
    fitting.sort(key=lambda name: -sum(sum(map(eq, b.tiles, b.goal)) for b in others[name]))
    first = "the first " if len(boards) == _SAMPLE else ""
    subject = "The board is" if len(boards) == 1 else f"{stuck} of {first}{len(boards)} boards are"
    also = "".join(f" (or {option('goal', name)})" for name in fitting[1:])
    return (
        f"{subject} unsolvable for the goal in use, but not for another. "
        f"You probably meant {option('goal', fitting[0])}{also}."
    )


def _with_goal(board: Puzzle, name: str) -> Puzzle:
    return board._replace(goal=shape_of(board.rows, board.columns).goals[name])


def time_advice(stored: str) -> str | None:
    if len(stored) <= 2 * QUICK_CELLS:  # Most boards are small, and their length shows it.
        return None
    cells = stored.partition("|")[0].replace("/", " ").split()
    return _TIME_ADVICE if len(cells) > QUICK_CELLS else None
