"""One run's row in the table of a comparison, and its line in the cactus plot."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from puzzleq.api_cli.output.compare.credit import is_timed, own_part
from puzzleq.api_cli.output.compare.pairing import Run
from puzzleq.api_cli.output.phrases import algorithms, clip
from puzzleq.api_cli.output.report.statistics import Curve, Distribution
from puzzleq.models.credit import algorithms_of, without_tables
from puzzleq.models.records import Batch, Job

COUNTS = ("puzzles", "solutions", "proved", "unsolvable", "failed", "ran_out")
_COUNTED_STATES = {"unsolvable": "unsolvable", "failed": "failed", "limit": "ran_out"}
_PLOT_EVERY = 5_000
_LEGEND_WIDTH = 30


class Standing:
    """The counts cover the run's own puzzles, and the means those that every run solved."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.name = batch.name or f"{algorithms(batch)} #{batch.id}"
        self.counts = dict.fromkeys(COUNTS, 0)
        self.is_mixed = len(algorithms_of(batch)) > 1  # It was retried with another algorithm.
        self.found_by: Counter[str] = Counter()  # Its solutions and proofs of none, by algorithm.
        self.left_out = 0  # The jobs that auto ran, as the batch's algorithm could not.
        self._sums = dict.fromkeys(("common", "timed", "counted", "nodes", "costed", "cost"), 0)
        self._log_seconds = self._log_nodes = 0.0
        self._times = Distribution()
        self._unplotted: list[float] = []

    def own(self, jobs: Iterable[Job]) -> Iterator[Job]:
        """What the batch's own algorithms made of `jobs`."""
        asked, last = algorithms_of(self.batch), self.batch.latest_options.algorithm
        for stored in jobs:
            if (job := own_part(stored, asked)) is None:
                self.left_out += 1
            elif self.is_mixed and not is_timed(job, last):
                yield job._replace(seconds=None, nodes_generated=None)
            else:
                yield job

    def add(self, run: Run, is_common: bool) -> None:
        self.counts["puzzles"] += 1
        if run.has_solution or run.decided:
            self.found_by[without_tables(run.algorithm)] += 1
        if run.has_solution:
            self.counts["solutions"] += 1
            self.counts["proved"] += run.proved
            if run.seconds is not None:
                self._unplotted.append(run.seconds)
            if len(self._unplotted) == _PLOT_EVERY:
                self._plot()
        elif run.state in _COUNTED_STATES:
            self.counts[_COUNTED_STATES[run.state]] += 1
        if is_common:
            self._sums["common"] += 1
            if run.seconds is not None:
                self._sums["timed"] += 1
                self._log_seconds += math.log(run.seconds)
            if run.nodes is not None:
                self._sums["counted"] += 1
                self._sums["nodes"] += run.nodes
                self._log_nodes += math.log(max(run.nodes, 1))
            if run.cost is not None:
                self._sums["costed"] += 1
                self._sums["cost"] += run.cost

    @property
    def mean_cost(self) -> float | None:
        return self._sums["cost"] / self._sums["costed"] if self._sums["costed"] else None

    @property
    def seconds(self) -> float | None:
        """The geometric mean."""
        return self._mean(self._log_seconds, self._sums["timed"])

    @property
    def nodes(self) -> float | None:
        """The geometric mean, or None for a solver that counts no nodes."""
        return self._mean(self._log_nodes, self._sums["counted"]) if self._sums["nodes"] else None

    @property
    def finders(self) -> list[str]:
        """The algorithms that found its results, the most successful first."""
        return [name for name, _ in self.found_by.most_common()]

    def curve(self) -> Curve:
        self._plot()
        name = clip(self.name, _LEGEND_WIDTH)
        if name != self.name:  # What told it from another may be gone.
            name += f" #{self.batch.id}"
        if self.is_mixed and self.finders:
            name += f" (by {clip(', '.join(self.finders), _LEGEND_WIDTH)})"
        return name, self._times.curve()

    def _mean(self, logs: float, puzzles: int) -> float | None:
        """None unless it covers the same puzzles as that of every other run."""
        return math.exp(logs / puzzles) if 0 < puzzles == self._sums["common"] else None

    def _plot(self) -> None:
        self._times.add(np.array(self._unplotted))
        self._unplotted.clear()
