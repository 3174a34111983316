"""Matching the jobs of two batches by puzzle, in a temporary file so that memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from puzzleq.api_cli.reports.summary import state_of
from puzzleq.models.errors import UsageError
from puzzleq.models.records import Job
from puzzleq.models.results import Answer


class Run(NamedTuple):
    """What one batch made of a puzzle."""

    row: int
    id: str | None
    state: str
    answer: Answer | None
    algorithm: str  # These three count only where the run is decided.
    seconds: float
    nodes: int

    @property
    def decided(self) -> bool:
        return self.state in ("solved", "unsolvable")


class Pair(NamedTuple):
    kind: str
    puzzle: str
    a: Run
    b: Run


class Lone(NamedTuple):
    """A puzzle that only one of the batches holds."""

    in_a: bool


def pair_up(a: Iterable[Job], b: Iterable[Job]) -> Iterator[Pair | Lone]:
    """One item for each distinct puzzle, however often the batches repeat it."""
    try:
        with closing(sqlite3.connect("")) as scratch:
            scratch.execute(f"CREATE TABLE runs (kind, puzzle, side, {', '.join(Run._fields)})")
            insert = f"INSERT INTO runs VALUES (?, ?, ?{', ?' * len(Run._fields)})"
            for side, jobs in enumerate((a, b)):
                scratch.executemany(insert, _rows(side, jobs))
            rows = scratch.execute("SELECT * FROM runs ORDER BY kind, puzzle, rowid")
            for (kind, puzzle), group in groupby(rows, itemgetter(0, 1)):
                yield _pair(kind, puzzle, ((row[2], Run._make(row[3:])) for row in group))
    except sqlite3.OperationalError as error:
        raise UsageError(
            f"Can't sort the puzzles in a temporary file: {error}. "
            "Set TMPDIR to a folder with free space."
        ) from None


def _rows(side: int, jobs: Iterable[Job]) -> Iterator[tuple[object, ...]]:
    for job in jobs:
        if job.puzzle is not None:
            result = state_of(job), job.answer, job.algorithm, job.seconds, job.nodes_generated
            yield job.kind, job.puzzle, side, job.row, job.id, *result


def _pair(kind: str, puzzle: str, runs: Iterable[tuple[int, Run]]) -> Pair | Lone:
    """Each side's first decided run, else its first; but two that disagree, if any do."""
    by_answer: tuple[dict[Answer | None, Run], ...] = ({}, {})
    for side, run in runs:
        by_answer[side].setdefault(run.answer if run.decided else None, run)
    left, right = by_answer
    if not (left and right):
        return Lone(in_a=bool(left))
    pairs = [Pair(kind, puzzle, a, b) for a in left.values() for b in right.values()]
    return pairs[0] if len(pairs) == 1 else max(pairs, key=_interest)


def _interest(pair: Pair) -> tuple[int, bool]:
    return pair.a.decided + pair.b.decided, pair.a.answer != pair.b.answer
