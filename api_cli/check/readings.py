"""Noticing solutions that fail only because of how they were read."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from puzzleq.api_cli.check.claims import Claim
from puzzleq.api_cli.check.extraction import extract_solution
from puzzleq.api_cli.check.verdicts import Finding
from puzzleq.models.kinds import kind_named
from puzzleq.models.kinds.kind import BadSolution, Kind
from puzzleq.models.messages import option


class OtherReadings:
    """Counts the failed solutions that would be valid under another option."""

    def __init__(self) -> None:
        self._valid = self._failed = 0
        self._rescued: Counter[str] = Counter()

    def add(self, claim: Claim, finding: Finding) -> None:
        if finding.name not in ("illegal", "unfinished"):
            self._valid += finding.cost is not None
            return
        self._failed += 1
        kind = kind_named(str(claim.job.kind))
        puzzle = kind.decode(str(claim.job.puzzle))
        for way, solution in _readings(kind, puzzle, claim):
            with suppress(BadSolution):
                kind.check(puzzle, solution)
                self._rescued[way] += 1
                break

    def advice(self) -> str | None:
        """A few solutions are valid in another notation by chance, but none is in free text."""
        for way, count in self._rescued.most_common():
            if count > self._valid or way == option("extract"):
                return f"{count:,} of the {self._failed:,} that fail would be valid with {way}."
        return None


def _readings(kind: Kind[Any], puzzle: Any, claim: Claim) -> Iterator[tuple[str, str]]:
    written = str(claim.solution)
    for notation in kind.notations:
        with suppress(BadSolution):
            yield option("notation", notation.name), notation.read(puzzle, written)
    if claim.extracted is None and (found := extract_solution(kind, written)):
        yield option("extract"), found
