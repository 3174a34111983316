"""Keeping the best that any attempt at a job has found."""

from puzzleq.models.puzzles import kind_named
from puzzleq.models.records import Job


def with_cost(job: Job) -> Job:
    """`job` with its `solution_cost`, which the results of format 0001 lack."""
    if job.solution_cost is not None or job.lower_bound is None or job.solution is None:
        return job
    if job.optimal:
        return job._replace(solution_cost=job.lower_bound)
    kind = kind_named(str(job.kind))
    return job._replace(solution_cost=kind.check(kind.decode(str(job.puzzle)), job.solution).cost)
