"""Two runs of the same puzzles, side by side. Every ratio is B over A."""

import math
from bisect import insort
from dataclasses import dataclass, field

import numpy as np

from puzzleq.api_cli.output.compare.pairing import Pair, Run
from puzzleq.api_cli.output.report.statistics import Cloud, Point
from puzzleq.models.records import Batch

MAX_EXAMPLES = 10
_PLOT_EVERY = 5_000


@dataclass
class Finding:
    """Some puzzles: how many, and the first few in the order of batch A."""

    puzzles: int = 0
    examples: list[Pair] = field(default_factory=list)

    def add(self, pair: Pair) -> None:
        self.puzzles += 1
        insort(self.examples, pair, key=lambda example: example.a.row)
        del self.examples[MAX_EXAMPLES:]


class Measure:
    """Time, nodes or cost, on both sides."""

    def __init__(self) -> None:
        self.total_a = self.total_b = 0.0
        self.count = 0
        self._log_ratios = 0.0
        self._cloud = Cloud()
        self._unplotted: list[tuple[float, float]] = []

    def add(self, a: float | None, b: float | None) -> None:
        """Take in a puzzle, if both sides have a figure for it."""
        if a is None or b is None:
            return
        self.total_a += a
        self.total_b += b
        self.count += 1
        self._log_ratios += math.log(b / a) if a and b else 0
        self._unplotted.append((a, b))
        if len(self._unplotted) == _PLOT_EVERY:
            self._plot()

    @property
    def ratio(self) -> float | None:
        """The geometric mean."""
        return math.exp(self._log_ratios / self.count) if self.count else None

    @property
    def mean_a(self) -> float:
        return self.total_a / self.count

    @property
    def mean_b(self) -> float:
        return self.total_b / self.count

    def points(self) -> list[Point]:
        self._plot()
        return self._cloud.points()

    def _plot(self) -> None:
        self._cloud.add(np.array(self._unplotted).reshape(-1, 2))
        self._unplotted.clear()


class Race:
    """The puzzles of one kind that both sides solved by a search."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.puzzles = 0
        self.algorithms_a: set[str] = set()
        self.algorithms_b: set[str] = set()
        self.seconds, self.nodes = Measure(), Measure()

    def add(self, a: Run, b: Run) -> None:
        self.puzzles += 1
        self.algorithms_a.add(a.algorithm)
        self.algorithms_b.add(b.algorithm)
        self.seconds.add(a.seconds, b.seconds)
        self.nodes.add(a.nodes, b.nodes)


class Contest:
    """Puzzles that both sides have a solution for, proved or not."""

    def __init__(self) -> None:
        self.puzzles = 0
        self.seconds, self.nodes, self.costs = Measure(), Measure(), Measure()
        self.a_cheaper, self.b_cheaper = Finding(), Finding()

    def add(self, pair: Pair) -> None:
        a, b = pair.a, pair.b
        self.puzzles += 1
        self.seconds.add(a.seconds, b.seconds)
        if a.nodes and b.nodes:
            self.nodes.add(a.nodes, b.nodes)
        if a.cost is not None and b.cost is not None:
            self.costs.add(a.cost, b.cost)
            if a.cost != b.cost:
                (self.a_cheaper if a.cost < b.cost else self.b_cheaper).add(pair)

    def differences(self) -> list[Pair]:
        """The first few whose costs differ."""
        pairs = self.a_cheaper.examples + self.b_cheaper.examples
        return sorted(pairs, key=lambda pair: pair.a.row)[:MAX_EXAMPLES]


@dataclass
class Duel:
    """All counts are of distinct puzzles. To solve one includes proving it unsolvable."""

    a: Batch
    b: Batch
    only_in_a: int = 0
    only_in_b: int = 0
    shared: int = 0  # Each of these falls under one of the next five.
    agree: int = 0
    disagree: Finding = field(default_factory=Finding)
    only_a_solved: Finding = field(default_factory=Finding)
    only_b_solved: Finding = field(default_factory=Finding)
    neither_solved: int = 0
    both: Contest = field(default_factory=Contest)
    unproved: dict[str, Contest] = field(default_factory=dict)  # Its part with open costs, by kind.
    _races: dict[str, Race] = field(default_factory=dict)

    @property
    def races(self) -> list[Race]:
        return [self._races[kind] for kind in self.a.kinds if kind in self._races]

    def add(self, pair: Pair) -> None:
        kind, _, a, b = pair
        self._judge(pair)
        if all(run.decided and run.seconds and run.nodes != 0 for run in (a, b)):
            if kind not in self._races:
                self._races[kind] = Race(kind)
            self._races[kind].add(a, b)
        if a.has_solution and b.has_solution:
            self.both.add(pair)
            if not (a.proved and b.proved) and None not in (a.cost, b.cost):
                if kind not in self.unproved:
                    self.unproved[kind] = Contest()
                self.unproved[kind].add(pair)

    def _judge(self, pair: Pair) -> None:
        self.shared += 1
        if pair.disagrees:
            self.disagree.add(pair)
        elif pair.a.decided and pair.b.decided:
            self.agree += 1
        elif pair.a.decided:
            self.only_a_solved.add(pair)
        elif pair.b.decided:
            self.only_b_solved.add(pair)
        else:
            self.neither_solved += 1
