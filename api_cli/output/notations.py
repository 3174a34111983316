"""Solutions in a notation other than the stored one."""

from collections.abc import Iterable, Iterator
from typing import Any

from puzzleq.models.errors import UsageError
from puzzleq.models.kinds import kind_named
from puzzleq.models.kinds.kind import Notation
from puzzleq.models.records import Job


def notations_named(name: str | None, kinds: Iterable[str]) -> dict[str, Notation[Any]]:
    """The notation of this name, for each kind that has one. At least one must have it."""
    ways = [(kind, way) for kind in kinds for way in kind_named(kind).notations] if name else []
    found = {kind: way for kind, way in ways if name and way.name == name.lower()}
    if name and not found:
        names = " or ".join(dict.fromkeys(way.name for _, way in ways))
        advice = f"Use {names}." if names else "Leave it out."
        raise UsageError(f"No puzzle here has the notation {name!r}. {advice}")
    return found


def respelled(jobs: Iterable[Job], notations: dict[str, Notation[Any]]) -> Iterator[Job]:
    """The jobs, with each solution in the notation of its kind. Other kinds stay as they are."""
    for job in jobs:
        if job.solution is not None and (way := notations.get(job.kind or "")):
            puzzle = kind_named(str(job.kind)).decode(str(job.puzzle))
            job = job._replace(solution=way.write(puzzle, job.solution))
        yield job
