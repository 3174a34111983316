"""Two runs of the same puzzles, side by side. Every ratio is B over A."""

import math
from bisect import insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from api_cli.reports.pairing import Pair, pair_up
from api_cli.reports.statistics import Cloud
from models.puzzles import KIND_NAMES
from models.records import Batch, Job

MAX_EXAMPLES = 20
_TICK = 1e-6  # The shortest time that is measured. A search that took less counts as this.
_BLOCK = 5_000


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
        self.cloud = Cloud()
        self.total_a = self.total_b = 0.0
        self._count = 0
        self._log_ratios = 0.0

    def add(self, a: list[float], b: list[float]) -> None:
        self.cloud.add(a, b)
        self.total_a += sum(a)
        self.total_b += sum(b)
        self._count += len(a)
        self._log_ratios += sum(map(math.log, b)) - sum(map(math.log, a))

    @property
    def ratio(self) -> float:
        """The geometric mean."""
        return math.exp(self._log_ratios / self._count)


class Race:
    """The puzzles of one kind that both sides decided by a search."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.puzzles = 0
        self.algorithms_a: Counter[str] = Counter()
        self.algorithms_b: Counter[str] = Counter()
        self.seconds, self.nodes = Measure(), Measure()

    def add(self, pairs: list[Pair]) -> None:
        a, b = [pair.a for pair in pairs], [pair.b for pair in pairs]
        self.puzzles += len(pairs)
        self.algorithms_a.update(run.algorithm or "" for run in a)
        self.algorithms_b.update(run.algorithm or "" for run in b)
        self.seconds.add([run.seconds or _TICK for run in a], [run.seconds or _TICK for run in b])
        self.nodes.add([run.nodes or 0 for run in a], [run.nodes or 0 for run in b])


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

    def _judge(self, pair: Pair) -> bool:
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

    @classmethod
    def of(cls, a: Batch, a_jobs: Iterable[Job], b: Batch, b_jobs: Iterable[Job]) -> "Comparison":
        comparison = cls(a, b)
        races = {name: Race(name) for name in KIND_NAMES}
        waiting: dict[str, list[Pair]] = {name: [] for name in KIND_NAMES}
        for pair in pair_up(a_jobs, b_jobs):
            if not isinstance(pair, Pair):
                comparison.only_in_a += pair.in_a
                comparison.only_in_b += not pair.in_a
            elif comparison._judge(pair) and pair.a.nodes and pair.b.nodes:
                waiting[pair.kind].append(pair)
                if len(waiting[pair.kind]) == _BLOCK:
                    races[pair.kind].add(waiting[pair.kind])
                    waiting[pair.kind].clear()
        for name, race in races.items():
            race.add(waiting[name])
        comparison.races = [race for race in races.values() if race.puzzles]
        return comparison
