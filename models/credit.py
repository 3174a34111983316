"""Which algorithm gets the credit for a result.

A job's `algorithm` begins with the one that found its solution. After a `+` come those that worked
on its proof, as in `beam+ida-manhattan`. With no solution, it is the one that ran last.
"""

from collections.abc import Iterable
from functools import lru_cache

from puzzleq.models.kinds import all_kinds, stored_kind
from puzzleq.models.records import Batch, Job

FALLBACK = "line-by-line"  # Credited with a solution that `auto` builds when its search runs out.
UNKNOWN = "an earlier attempt"


def together(finder: str, prover: str) -> str:
    """The name for the solution of one algorithm with the lower bound of another."""
    return "+".join([finder, *(n for n in prover.split("+") if n not in finder.split("+"))])


def algorithms_of(batch: Batch) -> tuple[str, ...]:
    """The algorithms that a batch's submission and retries asked for, each once."""
    return tuple(dict.fromkeys(options.algorithm for options in (batch.options, *batch.retries)))


def algorithm_of(job: Job) -> str | None:
    """`job.algorithm`, corrected by the job's kind if an earlier version stored the wrong one."""
    if job.optimal or not (job.kind and job.solution and job.puzzle and job.algorithm):
        return job.algorithm
    return stored_kind(job.kind).credit.finder(job)


@lru_cache(maxsize=256)
def without_tables(algorithm: str) -> str:
    """The name without what a solver adds to tell its variants apart, such as a table's size."""
    for variant in filter(None, (kind.credit.variant for kind in all_kinds())):
        algorithm = variant.sub("", algorithm)
    return algorithm


@lru_cache(maxsize=256)
def is_by(asked: tuple[str, ...], kind: str, algorithm: str) -> bool:
    """Whether `algorithm` is one of those `asked` for, and not one that auto ran instead."""

    def begins_with(names: Iterable[str]) -> bool:
        return any(f"{without_tables(algorithm)}+".startswith(f"{name}+") for name in names)

    own = stored_kind(kind).algorithms
    # A step that all of a kind's algorithms share, such as a test of parity, counts for each.
    is_shared_step = any(name in own for name in asked) and not begins_with(own)
    return begins_with(asked) or is_shared_step
