"""What a search may still spend, handed out one slice of nodes at a time."""

from collections.abc import Callable
from time import thread_time

from puzzleq.models.results import Options

SLICE_SECONDS = 0.02
_MAX_QUOTA = 2**31


class Interrupted(BaseException):
    """Raised by a pulse or a notice to abandon a search. No solver catches it."""


class Budget:
    """The time and node limits of one search after another.

    A solver runs its kernel in a loop, so that limits, heartbeats and Ctrl-C stay in Python::

        while quota := budget.grant(nodes_generated, first=10_000):
            ...  # Generate up to `quota` more nodes. Return the result if the search ends.
        return Result("limit", ..., reason=budget.reason)
    """

    def __init__(self, options: Options, pulse: Callable[[], object] = lambda: None) -> None:
        self.time_limit = options.time_limit
        self.node_limit = options.node_limit
        self.reason = ""  # Why `grant` last returned 0.
        self._pulse = pulse
        self.start()

    def start(self) -> None:
        """Begin the next search."""
        self._started = self._granted = thread_time()
        self._quota = self._generated = 0

    def seconds(self) -> float:
        """The CPU time of this search so far."""
        return thread_time() - self._started

    def grant(self, generated: int, first: int) -> int:
        """How many more nodes the next slice may generate, or 0 when the budget is spent.

        The first slice gets `first` nodes, which should take a millisecond at most. Later slices
        grow or shrink towards `SLICE_SECONDS`, so no result may depend on where a slice ends.
        """
        if self._quota == 0:
            self._quota = first
        else:
            paused = thread_time()
            self._pulse()
            now = thread_time()
            self._started += now - paused  # A pulse may save results, which is no part of a search.
            time_left = self.time_limit - (now - self._started)
            if time_left <= 0:
                self.reason = f"the time limit of {self.time_limit:g} s ran out"
                return 0
            spent = generated - self._generated
            if not 0 < spent < self._quota:
                spent = self._quota
            pace = spent / max(paused - self._granted, 1e-6)
            self._quota = min(
                int(pace * min(SLICE_SECONDS, time_left)) + 1, 8 * self._quota, _MAX_QUOTA
            )
            self._granted = now
        self._generated = generated
        if self.node_limit is None:
            return self._quota
        if generated >= self.node_limit:
            self.reason = f"the node limit of {self.node_limit:,} ran out"
            return 0
        return min(self._quota, self.node_limit - generated)
