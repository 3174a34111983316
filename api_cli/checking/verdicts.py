"""What `check` can find."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias

from puzzleq.api_cli.checking.claims import Claim

Name: TypeAlias = Literal[
    "right", "longer", "illegal", "unfinished", "wrong", "unknown", "unanswered", "invalid"
]


class Finding(NamedTuple):
    """What the judge makes of a claim."""

    name: Name
    detail: str = ""
    cost: int | None = None
    best: int | None = None


@dataclass(frozen=True)
class Verdict:
    """A finding with the row that it is about. The fields are the keys of `check --json`."""

    row: int
    place: str
    id: str | None
    kind: str | None
    verdict: Name
    detail: str | None
    cost: int | None  # Of the claimed solution, if it is valid.
    best: int | None  # The least cost, if it is proved and was needed.

    @classmethod
    def on(cls, row: int, claim: Claim, finding: Finding) -> Self:
        name, detail, cost, best = finding
        return cls(row, claim.place, claim.job.id, claim.job.kind, name, detail or None, cost, best)
