"""What a comparison may credit a run with: the work of the algorithms that it asked for."""

from puzzleq.models.credit import FALLBACK, algorithm_of, is_by
from puzzleq.models.records import Job


def own_part(job: Job, asked: tuple[str, ...]) -> Job | None:
    """`job` without what others found, or None if auto ran it in place of those `asked` for."""
    algorithm = algorithm_of(job)
    if algorithm is None:
        return job
    if "auto" not in asked:
        if algorithm.startswith(f"{FALLBACK}+"):
            algorithm = algorithm.removeprefix(f"{FALLBACK}+")
            job = job._replace(solution=None, solution_cost=None)
        if not is_by(asked, str(job.kind), algorithm):
            return None
    return job if algorithm == job.algorithm else job._replace(algorithm=algorithm)


def is_timed(job: Job, last: str) -> bool:
    """Whether the last attempt, which gave `job` its time and nodes, found its result too.

    That is in doubt only in a batch that was retried with another algorithm, at `last` with this.
    """
    is_proved = job.optimal or job.outcome == "unsolvable"
    is_by_one = "+" not in str(job.algorithm)
    return job.attempts <= 1 or job.algorithm == last or (is_proved and is_by_one)
