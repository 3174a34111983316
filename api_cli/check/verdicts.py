"""What `check` can find."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias

from puzzleq.api_cli.check.claims import Claim
from puzzleq.api_cli.input.rows import as_field

Name: TypeAlias = Literal[
    "right",
    "longer",
    "illegal",
    "unfinished",
    "wrong",
    "unreadable",
    "unknown",
    "unanswered",
    "invalid",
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
    judged: tuple[str, ...] = ()  # The columns that were read for it.
    extracted: str | None = None  # What `extract` found in them.
    group: str | None = None  # The row's value in the column that `by` names.

    @classmethod
    def on(cls, row: int, claim: Claim, finding: Finding, by: str | None = None) -> Self:
        name, detail, cost, best = finding
        job, group = claim.job, None if by is None else as_field(claim.own.get(by))
        about = row, claim.place, job.id, job.kind
        return cls(*about, name, detail or None, cost, best, claim.judged, claim.extracted, group)
