"""What a report says about a batch. Text, JSON and HTML all render this one object."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from puzzleq.api_cli.output.report.costs import Costs
from puzzleq.api_cli.output.report.statistics import Point, Spread
from puzzleq.models.kinds.kind import Kind
from puzzleq.models.records import Batch, Job
from puzzleq.models.search import Answer

Trouble: TypeAlias = Literal["mismatch", "failed", "limit", "invalid"]

TROUBLES: tuple[Trouble, ...] = ("mismatch", "failed", "limit", "invalid")  # The gravest first.

# A job's state is its outcome if it is done, and otherwise its status.
STATES = ("solved", "unsolvable", "limit", "failed", "invalid", "cancelled", "running", "queued")


def state_of(job: Job) -> str:
    return job.outcome or job.status


@dataclass(frozen=True)
class Counts:
    states: dict[str, int]  # Has each of `STATES`.
    matches: int
    mismatches: int
    unproved: int  # Solved, but not proved best.
    limit_with_solution: int

    @property
    def shown(self) -> dict[str, int]:
        """The states that occur. Jobs at a limit that have a solution stand apart, as `found`."""
        found = self.limit_with_solution
        states = {"solved": 0, "found": found} | self.states
        states["limit"] -= found
        return {state: jobs for state, jobs in states.items() if jobs}

    @property
    def total(self) -> int:
        return sum(self.states.values())

    @property
    def decided(self) -> int:
        return self.states["solved"] + self.states["unsolvable"]

    @property
    def waiting(self) -> int:
        return self.states["queued"] + self.states["running"]


@dataclass
class Problem:
    """Jobs of one kind that went wrong for one reason."""

    trouble: Trouble
    kind: str | None
    reason: str
    jobs: int
    examples: list[Job]  # The first few.
    has_solution: bool  # Their solutions are valid, and at worst not the best.


class WorkerShare(NamedTuple):
    name: str
    jobs: int
    seconds: float  # Of search.
    rates: list[float]  # Its jobs a second, in each step since the batch started.
    step: float  # In seconds.


@dataclass(frozen=True)
class KindSummary:
    kind: Kind[Any]
    counts: Counts
    algorithms: dict[str, int]  # Those that found the results, the most used first.
    stored_algorithms: dict[str, int]  # The same by the column, which in old jobs may differ.
    answers: dict[Answer, int]  # Numbers ascending; texts, the commonest first.
    other_answers: int  # Jobs whose answers found no room in `answers`.
    costs: Costs
    seconds: Spread | None  # Over the jobs that are done.
    nodes: Spread | None  # Over those of them that count nodes.
    cactus: list[tuple[int, float]]  # (n, seconds): n jobs were each decided within that time.
    effort: list[Point]  # Nodes against the answer or, where that is text, the lower bound.
    workers: list[WorkerShare]  # The busiest first.
    hardest: list[Job]  # Those with the most nodes first.


@dataclass(frozen=True)
class Summary:
    batch: Batch
    counts: Counts
    seconds: Spread | None
    nodes: Spread | None
    kinds: list[KindSummary]
    problems: list[Problem]  # The gravest first.

    @property
    def faults(self) -> list[Problem]:
        """The problems that are worse than an unproved solution."""
        return [problem for problem in self.problems if not problem.has_solution]

    @property
    def finished(self) -> bool:
        return self.counts.waiting == 0

    @property
    def succeeded(self) -> bool:
        return self.counts.decided == self.counts.total and not self.counts.mismatches


def elapsed(batch: Batch) -> float | None:
    """The seconds from the start of work to the latest result."""
    if batch.started_at is None or batch.saved_at is None:
        return None
    return max(batch.saved_at - batch.started_at, 0.0)
