"""Noticing sliding boards that were made for another goal."""

from collections.abc import Iterator
from itertools import chain, islice
from operator import eq

from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.models.puzzles.sliding import GOALS, KIND, Puzzle, is_solvable
from puzzleq.models.puzzles.sliding.board import shape_of
from puzzleq.models.records import NewJob

_WATCHED_ROWS = 20_000
_SAMPLE = 500
_NEARLY_ALL = 0.9


def with_goal_hint(jobs: Iterator[NewJob], options: ReadOptions, warn: Warn) -> Iterator[NewJob]:
    """The same jobs. Warns if the first boards suit another goal far better than their own."""
    return chain(_watch(jobs, options.defaults.get("goal"), warn), jobs)


def _watch(jobs: Iterator[NewJob], option: str | None, warn: Warn) -> Iterator[NewJob]:
    boards: list[Puzzle] = []
    for job in islice(jobs, _WATCHED_ROWS):
        yield job
        if job.kind == KIND.name and job.puzzle and _takes_the_option(job, option):
            boards.append(KIND.decode(job.puzzle))
            if len(boards) == _SAMPLE:
                break
    if boards and (hint := _hint(boards)):
        warn(hint)


def _takes_the_option(job: NewJob, option: str | None) -> bool:
    """Whether `--goal` decides this row's goal, and the row is not meant to be unsolvable."""
    return job.expected != "-1" and job.input.get("goal") in (None, "", option)


def _hint(boards: list[Puzzle]) -> str | None:
    enough = _NEARLY_ALL * len(boards)
    stuck = sum(not is_solvable(board) for board in boards)
    if stuck < enough:
        return None
    others = {name: [_with_goal(board, name) for board in boards] for name in GOALS}
    fitting = [name for name in GOALS if sum(map(is_solvable, others[name])) >= enough]
    if not fitting:
        return None
    fitting.sort(key=lambda name: -sum(sum(map(eq, b.tiles, b.goal)) for b in others[name]))
    first = "the first " if len(boards) == _SAMPLE else ""
    subject = "The board is" if len(boards) == 1 else f"{stuck} of {first}{len(boards)} boards are"
    also = "".join(f" (or --goal {name})" for name in fitting[1:])
    return (
        f"{subject} unsolvable for the goal in use, but not for another. "
        f"You probably meant --goal {fitting[0]}{also}."
    )


def _with_goal(board: Puzzle, name: str) -> Puzzle:
    return board._replace(goal=shape_of(board.rows, board.columns).goals[name])
