"""Two or more runs of the same puzzles, in one pass over their jobs."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from puzzleq.api_cli.output.compare.duel import MAX_EXAMPLES, Duel
from puzzleq.api_cli.output.compare.pairing import Puzzle, line_up
from puzzleq.api_cli.output.compare.standing import Standing
from puzzleq.api_cli.output.report.statistics import Curve
from puzzleq.api_cli.output.report.wording import cost_unit
from puzzleq.models.records import Batch, Job


class Comparison:
    """All counts are of distinct puzzles."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self.runs = [Standing(batch) for batch in batches]
        self.duels = [Duel(batches[0], batch) for batch in batches[1:]]
        self.common = 0  # The puzzles that every run has a solution for.
        self.disputed = 0  # Those on which some two runs disagree.
        self.disputes: list[tuple[Puzzle, int, int]] = []  # A few, with the places of the two.
        self._costed_kinds: set[str] = set()

    def add(self, puzzle: Puzzle) -> None:
        best = {side: puzzle.best(side) for side, runs in enumerate(puzzle.runs) if runs}
        is_common = sum(run.has_solution for run in best.values()) == len(self.runs)
        self.common += is_common
        if is_common and best[0].cost is not None:
            self._costed_kinds.add(puzzle.kind)
        for side, run in best.items():
            self.runs[side].add(run, is_common)
        pairs = {sides: puzzle.pair(*sides) for sides in combinations(best, 2)}
        for side, duel in enumerate(self.duels, 1):
            if (0, side) in pairs:
                duel.add(pairs[0, side])
            else:
                duel.only_in_a += 0 in best
                duel.only_in_b += side in best
        if sides := next((sides for sides, pair in pairs.items() if pair.disagrees), None):
            self.disputed += 1
            if len(self.disputes) < MAX_EXAMPLES:
                self.disputes.append((puzzle, *sides))

    @property
    def finished(self) -> bool:
        return all(run.batch.finished for run in self.runs)

    @property
    def has_unproved(self) -> bool:
        return any(run.counts["solutions"] > run.counts["proved"] for run in self.runs)

    @property
    def needs_table(self) -> bool:
        """Whether the table has something to add to a duel."""
        return self.has_unproved or any(run.is_mixed or run.left_out for run in self.runs)

    @property
    def unit(self) -> str:
        """That of the mean costs."""
        units = {cost_unit(kind) for kind in self._costed_kinds}
        return units.pop() if len(units) == 1 else "cost"

    def curves(self) -> list[Curve]:
        return [run.curve() for run in self.runs]


def compare(runs: Sequence[tuple[Batch, Iterable[Job]]]) -> Comparison:
    comparison = Comparison([batch for batch, _ in runs])
    own = [run.own(jobs) for run, (_, jobs) in zip(comparison.runs, runs, strict=True)]
    for puzzle in line_up(own):
        comparison.add(puzzle)
    return comparison
