"""What one turn on a board has spent and found, over all the searches that it runs."""

from collections.abc import Callable
from typing import Any, Protocol

from puzzleq.puzzles.sliding.board import Puzzle
from puzzleq.puzzles.sliding.fallback import spell
from puzzleq.puzzles.sliding.solver.slices import FIRST_SLICE, FOUND, PAUSED, SPENT
from puzzleq.search import Budget, Result, together

ENDLESS = 2**62  # As a number of nodes or of moves.


class Sliced(Protocol):
    """A search whose course does not depend on where its slices end."""

    progress: Any  # A record with the nodes `expanded` and `generated`.

    def advance(self, pause_at: int, node_limit: int) -> int:
        """Search until about `pause_at` nodes are generated, and never past `node_limit`."""

    def trace(self) -> bytes:
        """The cells that the blank moves to, on its way to the goal that was found."""


class Effort:
    def __init__(self, puzzle: Puzzle, budget: Budget, algorithm: str) -> None:
        self.puzzle, self.budget, self.algorithm = puzzle, budget, algorithm
        self.solution, cost, bound = budget.turn.known
        self.cost = ENDLESS if cost is None else cost
        self.bound = bound or 0
        self._has_found = False  # Whether `solution` is this turn's own.
        self.expanded = self.generated = 0  # By the searches that have been counted.
        self._slice_end = 0

    @property
    def total(self) -> int:
        """The nodes generated in all turns."""
        return self.budget.turn.generated + self.generated

    def raise_bound(self, bound: int) -> None:
        """Raise the lower bound. All solutions of a board have the same parity as `bound`."""
        self.bound = max(bound, self.bound + (self.bound - bound) % 2)

    def run(self, search: Sliced, stop: Callable[[], bool], most: int = ENDLESS) -> int:
        """Run `search` to its end, to `most` nodes, or until `stop` says so between two slices.

        A solution is kept. The nodes are left to `count`, as the search may go on.
        """
        budget, done = self.budget, int(search.progress["generated"])
        limit = (budget.node_limit or ENDLESS) - self.total
        while True:
            if self.generated + done >= self._slice_end:
                is_first = self._slice_end == 0
                if not (quota := budget.grant(self.generated + done, FIRST_SLICE)):
                    return SPENT
                self._slice_end = self.generated + done + quota
                if not is_first and stop():
                    return PAUSED
            end = search.advance(min(self._slice_end - self.generated, most), limit)
            done = int(search.progress["generated"])
            if end == FOUND:
                path = search.trace()
                self.solution, self.cost = spell(self.puzzle, path), len(path)
                self._has_found = True
            if end != PAUSED or most <= done < limit:
                return end

    def end_slice(self) -> None:
        """Have the next `run` ask the budget at once, as time has passed without new nodes."""
        self._slice_end = min(self._slice_end, self.generated)

    def count(self, search: Sliced) -> int:
        """Add the nodes of `search`, and give those that it generated."""
        generated = int(search.progress["generated"])
        self.expanded += int(search.progress["expanded"])
        self.generated += generated
        return generated

    def so_far(self) -> Result:
        """What this turn has found. A piece proves no bound by itself."""
        solution = self.solution if self._has_found else None
        bound = None if self.budget.turn.piece else self.bound
        nodes = self.expanded, self.generated
        return Result("limit", self.algorithm, None, solution, False, bound, *nodes)

    def at_limit(self) -> Result:
        return self.so_far()._replace(reason=self.budget.reason)

    def solved(self) -> Result:
        finder = None if self._has_found else self.budget.turn.finder
        algorithm = together(finder, self.algorithm) if finder else self.algorithm
        cost, nodes = self.cost, (self.expanded, self.generated)
        return Result("solved", algorithm, cost, self.solution, True, cost, *nodes)
