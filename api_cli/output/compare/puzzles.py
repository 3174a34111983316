"""The jobs of several runs, matched by puzzle. A temporary file keeps the memory bounded."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, product
from operator import itemgetter
from typing import NamedTuple

from puzzleq.models.errors import UsageError
from puzzleq.models.records import Job
from puzzleq.models.search import Answer

_TICK = 1e-6  # The shortest time that is measured. A search that took less counts as this.


class Entry(NamedTuple):
    """One run's result for one puzzle."""

    row: int
    id: str | None
    state: str
    answer: Answer | None
    cost: int | None
    bound: int | None
    has_solution: bool
    proved: bool  # It has a solution, and there is no better one.
    algorithm: str  # This and the next two matter only if it is decided or has a solution.
    seconds: float | None  # None if the job's last attempt may not have found its result.
    nodes: int | None  # None in that case too, and if the solver does not count nodes.

    @property
    def decided(self) -> bool:
        return self.state in ("solved", "unsolvable")

    @property
    def is_searched(self) -> bool:
        """Whether it was decided by a search whose time is known."""
        return self.seconds is not None and self.nodes != 0 and self.decided

    @property
    def is_firm(self) -> bool:
        """Whether its answer is final, and not just the cost of an unproved solution."""
        return self.decided and (self.proved or str(self.answer) != str(self.cost))

    def refutes(self, other: "Entry") -> bool:
        """Whether its solution is one that `other` says can't exist."""
        if not self.has_solution:
            return False
        least = other.cost if other.proved else other.bound
        is_below = self.cost is not None and least is not None and self.cost < least
        return is_below or other.state == "unsolvable"


class Pair(NamedTuple):
    """Two runs' entries for one puzzle."""

    kind: str
    puzzle: str
    a: Entry
    b: Entry
    sides: tuple[int, int]  # The places of the two runs in the comparison.

    @property
    def disagrees(self) -> bool:
        """Whether one of the two must be wrong. A longer valid solution is not wrong."""
        a, b = self.a, self.b
        if a.answer == b.answer and a.state == b.state == "solved" and a.cost == b.cost:
            return False
        return a.answer != b.answer if a.is_firm and b.is_firm else a.refutes(b) or b.refutes(a)


class Lineup(NamedTuple):
    """Every run's entries for one puzzle."""

    kind: str
    text: str
    # For each run, its best entry with each answer, and its best one with no answer.
    entries: list[list[Entry]]

    def best(self, side: int) -> Entry:
        entries = self.entries[side]
        return entries[0] if len(entries) == 1 else max(entries, key=_merit)

    def pair(self, left: int, right: int) -> Pair:
        """The best entry of each of two runs, unless two other entries of theirs disagree."""
        kind, text, entries = self
        if len(entries[left]) == len(entries[right]) == 1:
            return Pair(kind, text, entries[left][0], entries[right][0], (left, right))
        both = product(entries[left], entries[right])
        pairs = (Pair(kind, text, a, b, (left, right)) for a, b in both)
        return max(pairs, key=lambda pair: (pair.disagrees, _merit(pair.a), _merit(pair.b)))


def line_up(batches: Sequence[Iterable[Job]]) -> Iterator[Lineup]:
    """Each distinct puzzle once, however often the batches repeat it."""
    try:
        with closing(sqlite3.connect("")) as scratch:
            scratch.execute(
                f"CREATE TABLE entries (kind, puzzle, side, {', '.join(Entry._fields)})"
            )
            insert = f"INSERT INTO entries VALUES (?, ?, ?{', ?' * len(Entry._fields)})"
            for side, jobs in enumerate(batches):
                scratch.executemany(insert, _rows(side, jobs))
            rows = scratch.execute("SELECT * FROM entries ORDER BY kind, puzzle, rowid")
            for (kind, puzzle), group in groupby(rows, itemgetter(0, 1)):
                entries = ((row[2], Entry._make(row[3:])) for row in group)
                yield Lineup(kind, puzzle, _distinct(entries, len(batches)))
    except sqlite3.OperationalError as error:
        raise UsageError(
            f"Can't sort the puzzles in a temporary file: {error}. "
            "Set TMPDIR to a folder with free space."
        ) from None


def _rows(side: int, jobs: Iterable[Job]) -> Iterator[tuple[object, ...]]:
    """The rows of the temporary table. `sqlite3` takes an `int` much faster than a `bool`."""
    for job in jobs:
        if job.puzzle is None:
            continue
        solved = job.outcome == "solved"
        has_solution = solved or (job.outcome == "limit" and job.solution is not None)
        seconds = None if job.seconds is None else job.seconds or _TICK
        cost = job.solution_cost if has_solution else None
        state, proved = job.outcome or job.status, solved and job.optimal is not False
        yield (
            job.kind, job.puzzle, side, job.row, job.id, state, job.answer, cost, job.lower_bound,
            int(has_solution), int(proved), job.algorithm, seconds, job.nodes_generated,
        )  # fmt: skip


def _distinct(entries: Iterable[tuple[int, Entry]], sides: int) -> list[list[Entry]]:
    by_answer: list[dict[Answer | None, Entry]] = [{} for _ in range(sides)]
    for side, entry in entries:
        kept = by_answer[side].setdefault(entry.answer, entry)
        if kept is not entry and _merit(entry) > _merit(kept):
            by_answer[side][entry.answer] = entry
    return [list(side.values()) for side in by_answer]


def _merit(entry: Entry) -> tuple[bool, bool, int]:
    return entry.decided, entry.has_solution, 0 if entry.is_firm else -(entry.cost or 0)
