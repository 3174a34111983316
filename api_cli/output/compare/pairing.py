"""Matching the jobs of some batches by puzzle, in a temporary file so that memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, product
from operator import itemgetter
from typing import NamedTuple

from puzzleq.api_cli.output.report.summary import state_of
from puzzleq.models.errors import UsageError
from puzzleq.models.records import Job
from puzzleq.models.search import Answer

_TICK = 1e-6  # The shortest time that is measured. A search that took less counts as this.


class Run(NamedTuple):
    """What one batch made of a puzzle."""

    row: int
    id: str | None
    state: str
    answer: Answer | None
    cost: int | None
    bound: int | None
    has_solution: bool
    proved: bool  # It has a solution, and there is no better one.
    algorithm: str  # These three count only where the run is decided or has a solution.
    seconds: float | None  # None if they are not what its result took.
    nodes: int | None  # None then too, and where they aren't counted.

    @property
    def decided(self) -> bool:
        return self.state in ("solved", "unsolvable")

    @property
    def is_firm(self) -> bool:
        """Whether it has an answer that is more than the cost of some solution."""
        return self.decided and (self.proved or str(self.answer) != str(self.cost))

    def refutes(self, other: "Run") -> bool:
        """Whether its solution is one that `other` says can't exist."""
        if not self.has_solution:
            return False
        least = other.cost if other.proved else other.bound
        is_below = self.cost is not None and least is not None and self.cost < least
        return is_below or other.state == "unsolvable"


class Pair(NamedTuple):
    kind: str
    puzzle: str
    a: Run
    b: Run

    @property
    def disagrees(self) -> bool:
        """Whether one of the two must be wrong. A longer valid solution is not."""
        a, b = self.a, self.b
        if a.answer == b.answer and a.state == b.state == "solved" and a.cost == b.cost:
            return False
        return a.answer != b.answer if a.is_firm and b.is_firm else a.refutes(b) or b.refutes(a)


class Puzzle(NamedTuple):
    kind: str
    text: str
    # For each batch, its first run with each answer, and its best one with none.
    runs: list[list[Run]]

    def best(self, side: int) -> Run:
        runs = self.runs[side]
        return runs[0] if len(runs) == 1 else max(runs, key=_merit)

    def pair(self, left: int, right: int) -> Pair:
        """The best run of each of two batches; but two that disagree, if any do."""
        kind, text, runs = self
        if len(runs[left]) == len(runs[right]) == 1:
            return Pair(kind, text, runs[left][0], runs[right][0])
        pairs = (Pair(kind, text, a, b) for a, b in product(runs[left], runs[right]))
        return max(pairs, key=lambda pair: (pair.disagrees, _merit(pair.a), _merit(pair.b)))


def line_up(batches: Sequence[Iterable[Job]]) -> Iterator[Puzzle]:
    """Each distinct puzzle once, however often the batches repeat it."""
    try:
        with closing(sqlite3.connect("")) as scratch:
            scratch.execute(f"CREATE TABLE runs (kind, puzzle, side, {', '.join(Run._fields)})")
            insert = f"INSERT INTO runs VALUES (?, ?, ?{', ?' * len(Run._fields)})"
            for side, jobs in enumerate(batches):
                scratch.executemany(insert, _rows(side, jobs))
            rows = scratch.execute("SELECT * FROM runs ORDER BY kind, puzzle, rowid")
            for (kind, puzzle), group in groupby(rows, itemgetter(0, 1)):
                runs = ((row[2], Run._make(row[3:])) for row in group)
                yield Puzzle(kind, puzzle, _distinct(runs, len(batches)))
    except sqlite3.OperationalError as error:
        raise UsageError(
            f"Can't sort the puzzles in a temporary file: {error}. "
            "Set TMPDIR to a folder with free space."
        ) from None


def _rows(side: int, jobs: Iterable[Job]) -> Iterator[tuple[object, ...]]:
    for job in jobs:
        if job.puzzle is None:
            continue
        solved = job.outcome == "solved"
        has_solution = solved or (job.outcome == "limit" and job.solution is not None)
        seconds = None if job.seconds is None else job.seconds or _TICK
        yield (
            *(job.kind, job.puzzle, side, job.row, job.id, state_of(job), job.answer),
            *(job.solution_cost if has_solution else None, job.lower_bound),
            *(has_solution, solved and job.optimal is not False),
            *(job.algorithm, seconds, job.nodes_generated),
        )


def _distinct(runs: Iterable[tuple[int, Run]], sides: int) -> list[list[Run]]:
    by_answer: list[dict[Answer | None, Run]] = [{} for _ in range(sides)]
    for side, run in runs:
        kept = by_answer[side].setdefault(run.answer, run)
        if kept is not run and _merit(run) > _merit(kept):
            by_answer[side][run.answer] = run
    return [list(side.values()) for side in by_answer]


def _merit(run: Run) -> tuple[bool, bool, int]:
    return run.decided, run.has_solution, 0 if run.is_firm else -(run.cost or 0)
