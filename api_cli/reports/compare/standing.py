"""One run's row in the table of a comparison, and its line in the cactus plot."""

import math

import numpy as np

from puzzleq.api_cli.common.phrases import clip
from puzzleq.api_cli.reports.compare.pairing import Run
from puzzleq.api_cli.reports.statistics import Curve, Distribution
from puzzleq.models.records import Batch

COUNTS = ("puzzles", "solutions", "proved", "unsolvable", "failed", "ran_out")
_COUNTED_STATES = {"unsolvable": "unsolvable", "failed": "failed", "limit": "ran_out"}
_PLOT_EVERY = 5_000


class Standing:
    """The counts cover the run's own puzzles, and the means those that every run solved."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.name = batch.name or f"{batch.options.algorithm} #{batch.id}"
        self.counts = dict.fromkeys(COUNTS, 0)
        self._sums = dict.fromkeys(("common", "nodes", "costed", "cost"), 0)
        self._log_seconds = self._log_nodes = 0.0
        self._times = Distribution()
        self._unplotted: list[float] = []

    def add(self, run: Run, is_common: bool) -> None:
        self.counts["puzzles"] += 1
        if run.has_solution:
            self.counts["solutions"] += 1
            self.counts["proved"] += run.proved
            self._unplotted.append(run.seconds)
            if len(self._unplotted) == _PLOT_EVERY:
                self._plot()
        elif run.state in _COUNTED_STATES:
            self.counts[_COUNTED_STATES[run.state]] += 1
        if is_common:
            self._sums["common"] += 1
            self._sums["nodes"] += run.nodes
            self._log_seconds += math.log(run.seconds)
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
        common = self._sums["common"]
        return math.exp(self._log_seconds / common) if common else None

    @property
    def nodes(self) -> float | None:
        """The geometric mean, or None for a solver that counts no nodes."""
        return math.exp(self._log_nodes / self._sums["common"]) if self._sums["nodes"] else None

    def curve(self) -> Curve:
        self._plot()
        return clip(self.name, 30), self._times.curve()

    def _plot(self) -> None:
        self._times.add(np.array(self._unplotted))
        self._unplotted.clear()
