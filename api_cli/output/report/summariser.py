"""Building a `Summary` in one pass over the jobs, in bounded memory."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from puzzleq.api_cli.output.report.costs import Costs
from puzzleq.api_cli.output.report.problems import ProblemGroups
from puzzleq.api_cli.output.report.statistics import Cloud, Distribution, Floats
from puzzleq.api_cli.output.report.summary import STATES, Counts, KindSummary, Summary
from puzzleq.api_cli.output.report.throughput import Throughput
from puzzleq.models.credit import algorithm_of
from puzzleq.models.kinds import stored_kind
from puzzleq.models.records import Batch, Job, blocks, by_field
from puzzleq.models.search import Answer

MAX_ANSWERS = 5_000
MAX_HARDEST = 6


def _standing(job: Job) -> tuple[object, ...]:
    return job.status, job.outcome, job.matches, job.optimal, job.solution is not None


def _work(job: Job) -> tuple[int, ...]:
    """What makes a job hard. Its time has no say, as that differs from run to run."""
    nodes = job.nodes_generated or 0, job.nodes_expanded or 0
    return *nodes, job.outcome == "limit", job.solution_cost or 0, -job.row


def summarise(batch: Batch, jobs: Iterable[Job]) -> Summary:
    summariser = Summariser(batch)
    for block in blocks(jobs):
        summariser.add(block)
    return summariser.summary()


class Summariser:
    """Takes the jobs of a batch a block at a time."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._standings: defaultdict[str | None, Counter[Any]] = defaultdict(Counter)
        self._results: dict[str, _Results] = {}
        self._problems = ProblemGroups()
        self._seconds, self._nodes = Distribution(), Distribution()

    def add(self, block: Sequence[Job]) -> None:
        by_kind = defaultdict(list)
        for job in block:
            by_kind[job.kind].append(job)
            if job.outcome != "solved" or job.matches is False:
                self._problems.add(job)
        for name, jobs in by_kind.items():
            self._standings[name].update(map(_standing, jobs))
            if name is None:
                continue
            if name not in self._results:
                self._results[name] = _Results(name, self._batch)
            if done := [job for job in jobs if job.status == "done"]:
                seconds, nodes = self._results[name].add(done)
                self._seconds.add(seconds)
                self._nodes.add(nodes)

    def summary(self) -> Summary:
        return Summary(
            batch=self._batch,
            counts=_counts(sum(self._standings.values(), Counter())),
            seconds=self._seconds.spread(),
            nodes=self._nodes.spread(),
            kinds=[
                self._results[name].summary(_counts(self._standings[name]))
                for name in self._batch.kinds
                if name in self._results
            ],
            problems=self._problems.problems(),
        )


def _counts(standings: Counter[Any]) -> Counts:
    states = dict.fromkeys(STATES, 0)
    verdicts: Counter[bool | None] = Counter()
    unproved = found = 0
    for (status, outcome, matches, optimal, has_solution), jobs in standings.items():
        states[outcome or status] += jobs
        verdicts[matches] += jobs
        if outcome == "solved" and optimal is False:
            unproved += jobs
        elif outcome == "limit" and has_solution:
            found += jobs
    return Counts(states, verdicts[True], verdicts[False], unproved, found)


class _Results:
    """The statistics of one kind's jobs that are done."""

    def __init__(self, name: str, batch: Batch) -> None:
        self._kind = stored_kind(name)
        self._algorithms: Counter[str] = Counter()
        self._stored_algorithms: Counter[str] = Counter()
        self._answers: Counter[Answer] = Counter()
        self._other_answers = 0
        self._costs = Costs(self._kind)
        self._seconds, self._nodes, self._decided = Distribution(), Distribution(), Distribution()
        self._effort = Cloud()
        self._throughput = Throughput(batch)
        self._hardest: list[Job] = []

    def add(self, jobs: list[Job]) -> tuple[Floats, Floats]:
        """Count `jobs`, and return their seconds, and the nodes of those that count them."""
        fields = by_field(jobs)
        seconds = np.array(fields["seconds"], dtype=float)
        nodes = np.array(fields["nodes_generated"], dtype=float)
        counted = nodes[~np.isnan(nodes)]
        outcomes = np.array(fields["outcome"], dtype=object)
        solved, decided = outcomes == "solved", outcomes != "limit"
        numeric = self._kind.answer_type is int

        self._algorithms.update(filter(None, map(algorithm_of, jobs)))
        self._stored_algorithms.update(fields["algorithm"])
        self._costs.add(jobs)
        self._seconds.add(seconds)
        self._nodes.add(counted)
        self._decided.add(seconds[decided])
        # A number that stands for "no solution" has no place among numbers that count something.
        self._add_answers(compress(fields["answer"], (solved if numeric else decided).tolist()))
        if counted.any():
            sizes = np.array(fields["answer" if numeric else "lower_bound"], dtype=float)
            self._effort.add(np.column_stack([sizes, nodes])[solved])
        self._throughput.add(fields["worker"], fields["finished_at"], seconds)
        self._hardest = heapq.nlargest(MAX_HARDEST, self._hardest + jobs, _work)
        return seconds, counted

    def _add_answers(self, answers: Iterable[Answer]) -> None:
        for answer, jobs in Counter(answers).items():
            if answer in self._answers or len(self._answers) < MAX_ANSWERS:
                self._answers[answer] += jobs
            else:
                self._other_answers += jobs

    def summary(self, counts: Counts) -> KindSummary:
        answers = sorted(self._answers.items())
        if self._kind.answer_type is str:
            answers.sort(key=lambda item: -item[1])
        return KindSummary(
            kind=self._kind,
            counts=counts,
            algorithms=dict(self._algorithms.most_common()),
            stored_algorithms=dict(self._stored_algorithms.most_common()),
            answers=dict(answers),
            other_answers=self._other_answers,
            costs=self._costs,
            seconds=self._seconds.spread(),
            nodes=self._nodes.spread(),
            cactus=self._decided.curve(),
            effort=self._effort.points(),
            workers=self._throughput.shares(),
            hardest=self._hardest,
        )
