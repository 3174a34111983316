"""Two runs of the same puzzles, side by side. Every ratio is B over A."""

import math
from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from puzzleq.api_cli.reports.compare.pairing import Pair, Run, pair_up
from puzzleq.api_cli.reports.statistics import Cloud, Point
from puzzleq.models.puzzles import KIND_NAMES
from puzzleq.models.records import Batch, Job

MAX_EXAMPLES = 10
_TICK = 1e-6  # The shortest time that is measured. A search that took less counts as this.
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
    """Time or nodes, on both sides."""

    def __init__(self) -> None:
        self.total_a = self.total_b = 0.0
        self._count = 0
        self._log_ratios = 0.0
        self._cloud = Cloud()
        self._unplotted: list[tuple[float, float]] = []

    def add(self, a: float, b: float) -> None:
        self.total_a += a
        self.total_b += b
        self._count += 1
        self._log_ratios += math.log(b / a)
        self._unplotted.append((a, b))
        if len(self._unplotted) == _PLOT_EVERY:
            self._plot()

    @property
    def ratio(self) -> float:
        """The geometric mean."""
        return math.exp(self._log_ratios / self._count)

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
        self.seconds.add(a.seconds or _TICK, b.seconds or _TICK)
        self.nodes.add(a.nodes, b.nodes)


@dataclass
class Comparison:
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
    races: list[Race] = field(default_factory=list)

    def judge(self, pair: Pair) -> bool:
        """Count a shared puzzle, and return whether both sides solved it."""
        self.shared += 1
        match pair.a.decided, pair.b.decided:
            case True, True:
                if pair.a.answer == pair.b.answer:
                    self.agree += 1
                else:
                    self.disagree.add(pair)
                return True
            case True, False:
                self.only_a_solved.add(pair)
            case False, True:
                self.only_b_solved.add(pair)
            case _:
                self.neither_solved += 1
        return False


def compare(a: Batch, a_jobs: Iterable[Job], b: Batch, b_jobs: Iterable[Job]) -> Comparison:
    comparison = Comparison(a, b)
    races = {name: Race(name) for name in KIND_NAMES}
    for pair in pair_up(a_jobs, b_jobs):
        if not isinstance(pair, Pair):
            comparison.only_in_a += pair.in_a
            comparison.only_in_b += not pair.in_a
        elif comparison.judge(pair) and pair.a.nodes and pair.b.nodes:
            races[pair.kind].add(pair.a, pair.b)
    comparison.races = [race for race in races.values() if race.puzzles]
    return comparison
