"""Saving a chunk's results when the database refuses some of them."""

from collections.abc import Callable, Sequence

from puzzleq.models.errors import Unreachable
from puzzleq.models.records import Job
from puzzleq.models.store.database import Database
from puzzleq.models.store.results import failure, unstorable


def save_or_fail(
    database: Database,
    batch_id: int,
    finished: Sequence[Job],
    save: Callable[[Sequence[Job]], bool],
) -> Sequence[Job] | None:
    """What `save` has stored, or None if it says that the lease is void.

    After an error that is no outage, the jobs that are to blame fail with it, or all if none is.
    """
    try:
        return finished if save(finished) else None
    except Unreachable:
        raise
    except Exception as error:
        errors = unstorable(database, batch_id, finished) if finished else {}
        errors = errors or {job.row: error for job in finished}
    finished = [
        failure(job.row, job.attempts, f"its result can't be saved: {_cause(errors[job.row])}")
        if job.row in errors
        else job
        for job in finished
    ]
    try:
        return finished if save(finished) else None
    except Unreachable:
        raise
    except Exception as error:
        fix = "Undo any change to the database's tables."
        raise Unreachable(f"Can't save even a failure: {_cause(error)}. {fix}") from error


def _cause(error: Exception) -> str:
    """The database's own words, without the statement and its values."""
    inner = getattr(error, "orig", error)
    return f"{type(inner).__name__}: {inner}".partition("\n")[0]
