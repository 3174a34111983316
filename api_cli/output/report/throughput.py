"""How many jobs each worker finished, and when."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from puzzleq.api_cli.output.report.statistics import Floats
from puzzleq.api_cli.output.report.summary import WorkerShare, elapsed
from puzzleq.models.records import Batch

_MAX_STEPS = 40
_MIN_STEP_SECONDS = 0.5  # Results are saved in bursts, which shorter steps would show as peaks.


class Throughput:
    def __init__(self, batch: Batch) -> None:
        self._start = batch.started_at or batch.submitted_at
        self._span = max(elapsed(batch) or 0, 0.001)
        steps = min(_MAX_STEPS, math.sqrt(batch.total), self._span / _MIN_STEP_SECONDS)
        self._steps = max(int(steps), 1)
        self._jobs: dict[str, Floats] = defaultdict(lambda: np.zeros(self._steps))
        self._seconds: dict[str, float] = defaultdict(float)

    def add(self, workers: Sequence[str], finished_at: Sequence[float], seconds: Floats) -> None:
        steps = (np.array(finished_at) - self._start) * (self._steps / self._span)
        # A result saved since the batch's counts were read goes into the last step.
        steps = steps.clip(0, self._steps - 1).astype(int)
        names = np.array(workers, dtype=object)
        for name in set(workers):
            own = names == name
            self._jobs[name] += np.bincount(steps[own], minlength=self._steps)
            self._seconds[name] += float(seconds[own].sum())

    def shares(self) -> list[WorkerShare]:
        step = self._span / self._steps
        shares = [
            WorkerShare(name, int(jobs.sum()), self._seconds[name], (jobs / step).tolist(), step)
            for name, jobs in self._jobs.items()
        ]
        return sorted(shares, key=lambda share: (-share.jobs, share.name))
