"""Whose a result is.

A job's `algorithm` begins with the one that found its solution. After a `+` come those that worked
on its proof, as in `beam+ida-manhattan`. With no solution, it is the one that ran last.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from puzzleq.models.kinds import stored_kind
from puzzleq.models.records import Batch, Job
from puzzleq.puzzles.sliding.quick import quick_solution

FALLBACK = "line-by-line"  # What `auto` solves a sliding board by when its search has run out.
UNKNOWN = "an earlier attempt"

_TABLES = re.compile(r"(?<=ida-pdb)-[0-9x-]+")
# By kind, the searches that find no solution which they don't prove best.
_EXACT = {"sliding": rf"table|astar|bfs|ida-manhattan|ida-pdb{_TABLES.pattern}", "zuma": "ida|bfs"}
_BEAM_NODES_A_MOVE = 1_000  # With so many, the beam has long had a solution of its own.


def together(finder: str, prover: str) -> str:
    """The name for the solution of one algorithm with the lower bound of another."""
    return "+".join([finder, *(n for n in prover.split("+") if n not in finder.split("+"))])


def algorithms_of(batch: Batch) -> tuple[str, ...]:
    """The algorithms that a batch's submission and retries asked for, each once."""
    return tuple(dict.fromkeys(options.algorithm for options in (batch.options, *batch.retries)))


def algorithm_of(job: Job) -> str | None:
    """`job.algorithm`, put right where a format before 0004 named only the search that ran last."""
    ran = job.algorithm
    if job.optimal or job.kind not in _EXACT or not (job.solution and job.puzzle and ran):
        return ran
    is_exact = re.fullmatch(_EXACT[job.kind], ran)
    if job.kind != "sliding":
        return UNKNOWN if is_exact else ran
    if is_exact and job.attempts == 1:
        return together(FALLBACK, ran)
    was_brief = (job.nodes_generated or 0) < _BEAM_NODES_A_MOVE * (job.solution_cost or 0)
    may_be_quick = is_exact or (ran == "beam" and was_brief)
    if may_be_quick and job.solution == quick_solution(stored_kind("sliding").decode(job.puzzle)):
        return together(FALLBACK, ran)
    return UNKNOWN if is_exact else ran


def without_tables(algorithm: str) -> str:
    """`ida-pdb` for `ida-pdb-7-8`."""
    return _TABLES.sub("", algorithm)


@lru_cache(maxsize=256)
def is_by(asked: tuple[str, ...], kind: str, algorithm: str) -> bool:
    """Whether a job with this `algorithm` is the work of one of those `asked` for, not of auto."""

    def begins_with(names: Iterable[str]) -> bool:
        return any(f"{without_tables(algorithm)}+".startswith(f"{name}+") for name in names)

    own = stored_kind(kind).algorithms
    is_shared_step = any(name in own for name in asked) and not begins_with(own)  # As `parity`.
    return begins_with(asked) or is_shared_step
