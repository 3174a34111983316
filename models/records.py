"""Batches and jobs as plain values: what goes into the store, and what comes out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from models.results import Answer, Options, Outcome, Status

# The columns that follow the input's own in an export.
RESULT_COLUMNS = (
    "status",
    "outcome",
    "answer",
    "solution",
    "optimal",
    "lower_bound",
    "matches",
    "reason",
    "algorithm",
    "nodes_expanded",
    "nodes_generated",
    "seconds",
    "worker",
    "attempts",
)


class NewJob(NamedTuple):
    """One input row, read and validated."""

    id: str | None  # The user's label.
    kind: str | None  # None only where `problem` is set.
    puzzle: str | None  # From `Kind.encode`. None exactly where `problem` is set.
    expected: str | None  # `str` of `Kind.parse_answer`.
    input: dict[str, Any]  # The row's own columns as JSON values, without `id` and `kind`.
    problem: str | None = None  # `file:line: cause`, if the row is no puzzle.


class Job(NamedTuple):
    """One input row with its state and result. Read the fields by name: more may be added."""

    row: int
    id: str | None
    kind: str | None
    puzzle: str | None  # One spelling for each puzzle of a kind, however it was written.
    expected: str | None
    input: dict[str, Any]
    status: Status
    outcome: Outcome | None = None
    answer: Answer | None = None
    solution: str | None = None
    optimal: bool | None = None
    lower_bound: int | None = None
    matches: bool | None = None
    reason: str | None = None
    algorithm: str | None = None
    nodes_expanded: int | None = None
    nodes_generated: int | None = None
    seconds: float | None = None
    worker: str | None = None
    attempts: int = 0
    finished_at: float | None = None  # When the result was saved. All times are Unix times.


@dataclass(frozen=True)
class Batch:
    """A batch and its counts at one moment."""

    id: int
    name: str | None
    total: int
    queued: int
    running: int
    done: int
    failed: int
    cancelled: int
    invalid: int
    limits: int  # The `done` jobs whose budget ran out.
    mismatches: int  # The `done` jobs whose answer contradicts `expected`.
    kinds: tuple[str, ...]
    columns: tuple[str, ...]  # Every key of its jobs' `input`, in the order first seen.
    source: str  # Where the rows came from, in words.
    options: Options  # As submitted.
    retries: tuple[Options, ...]  # The options of each `retry`, oldest first.
    version: str  # The release of puzzleq that it was submitted with.
    submitted_at: float
    started_at: float | None  # When a worker first took one of its chunks.
    saved_at: float | None  # When its latest result was saved.
    jobs_per_second: float | None  # The recent rate, while it runs.

    @property
    def latest_options(self) -> Options:
        """The options of its last retry, or else those that it was submitted with."""
        return self.retries[-1] if self.retries else self.options

    @property
    def unfinished(self) -> int:
        """How many jobs are queued or running."""
        return self.queued + self.running

    @property
    def finished(self) -> bool:
        """Whether no job is queued or running."""
        return self.unfinished == 0

    @property
    def succeeded(self) -> bool:
        """Whether every job is solved or proved unsolvable, and none contradicts `expected`."""
        return self.done == self.total and self.limits + self.mismatches == 0


class Attempt(NamedTuple):
    """One time that a worker had a job."""

    worker: str
    ended_at: float
    cause: str  # Why it ended: an outcome, `failed`, `crashed` or `lease ran out`.
    detail: str | None


@dataclass(frozen=True)
class RunningChunk:
    """What one slot of a worker is doing."""

    batch: int
    first_row: int
    jobs: int
    seconds: float  # Since it was claimed.
    activity: str | None  # What it waits for, such as a table, if it is not searching.


@dataclass(frozen=True)
class Worker:
    """A live worker."""

    name: str
    host: str
    pid: int
    slots: int  # 0 while it can't reach its broker.
    started_at: float
    running: tuple[RunningChunk, ...]
