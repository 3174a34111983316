"""What `check` can find, and how it is printed."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import click

from api_cli.checking.claims import Claim
from api_cli.terminal import plural, printable

Name: TypeAlias = Literal[
    "right", "longer", "illegal", "unfinished", "wrong", "unknown", "unanswered", "invalid"
]

_WORDS: dict[Name, tuple[str, str]] = {  # With the colour of each.
    "right": ("right", "green"),
    "longer": ("valid but longer than the best", "yellow"),
    "illegal": ("illegal", "red"),
    "unfinished": ("doesn't reach the goal", "red"),
    "wrong": ("wrong answer", "red"),
    "unknown": ("not decided", "yellow"),
    "unanswered": ("unanswered", "reset"),
    "invalid": ("no puzzle", "red"),
}


class Verdict(NamedTuple):
    name: Name
    detail: str = ""
    cost: int | None = None  # Of the claimed solution, if it is valid.
    best: int | None = None  # The least cost, if it is proved and was needed.


def as_line(claim: Claim, verdict: Verdict) -> str:
    words, colour = _WORDS[verdict.name]
    place = f"{claim.place} ({claim.job.id})" if claim.job.id else claim.place
    detail = verdict.detail and f"{',' if verdict.name == 'longer' else ':'} {verdict.detail}"
    return f"{printable(place)}: {click.style(words, fg=colour)}{printable(detail)}"


def as_json(row: int, claim: Claim, verdict: Verdict) -> dict[str, Any]:
    return {
        "row": row,
        "place": claim.place,
        "id": claim.job.id,
        "kind": claim.job.kind,
        "verdict": verdict.name,
        "detail": verdict.detail or None,
        "cost": verdict.cost,
        "best": verdict.best,
    }


def tally(counts: Counter[Name]) -> str:
    parts = [f"{counts[name]:,} {words}" for name, (words, _) in _WORDS.items() if counts[name]]
    advice = " A larger --time-limit or --node-limit may decide more." if counts["unknown"] else ""
    return f"{plural(counts.total(), 'row')}: {', '.join(parts)}.{advice}"


def all_pass(names: Iterable[Name]) -> bool:
    """Whether all that was claimed is right."""
    return all(name in ("right", "unanswered") for name in names)
