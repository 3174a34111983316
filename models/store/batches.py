"""Reading batches. The counts are kept on the batch, so the cost doesn't grow with its size."""

from typing import Any

from sqlalchemy import Connection, func, select

from puzzleq.models.errors import NotFound
from puzzleq.models.records import Batch
from puzzleq.models.results import Options
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import batches, chunks

_RUNNING = select(func.coalesce(func.sum(chunks.c.size), 0)).where(
    chunks.c.state == "running", chunks.c.batch_id == batches.c.id
)
_READY = select(batches, _RUNNING.scalar_subquery().label("running"), Now().label("now")).where(
    batches.c.state == "ready"
)


def find_batch(db: Connection, key: int | str) -> Any:
    """The row of the batch with this id or name, or of the newest one for `last`."""
    text = str(key)
    if text == "last":
        found = db.execute(_READY.order_by(batches.c.id.desc()).limit(1)).first()
        problem = "There is no batch yet. Start one with `puzzleq run FILE`."
    elif text.isdecimal() and len(text) < 19:
        found = db.execute(_READY.where(batches.c.id == int(text))).first()
        problem = f"There is no batch {text}. List them with `puzzleq batches`."
    else:
        named = _READY.where(batches.c.name == text)
        found = db.execute(named).first() if text.isprintable() else None
        problem = f"No batch is named {text!r}. List them with `puzzleq batches`."
    if found is None:
        raise NotFound(problem)
    return found


def get_batch(database: Database, key: int | str) -> Batch:
    with database.reading() as db:
        return _as_batch(find_batch(db, key))


def list_batches(database: Database) -> list[Batch]:
    """Every batch, oldest first."""
    with database.reading() as db:
        return [_as_batch(row) for row in db.execute(_READY.order_by(batches.c.id))]


def _as_batch(row: Any) -> Batch:
    unfinished = row.total - row.done - row.failed - row.cancelled - row.invalid
    is_moving = unfinished and row.pace_jobs and (row.running or row.now - row.saved_at < 5)
    return Batch(
        id=row.id,
        name=row.name,
        total=row.total,
        queued=unfinished - row.running,
        running=row.running,
        done=row.done,
        failed=row.failed,
        cancelled=row.cancelled,
        invalid=row.invalid,
        limits=row.limits,
        mismatches=row.mismatches,
        kinds=tuple(row.kinds),
        columns=tuple(row.input_columns),
        source=row.source,
        options=Options(**row.options),
        retries=tuple(Options(**options) for options in row.retries),
        version=row.version,
        submitted_at=row.submitted_at,
        started_at=row.started_at,
        saved_at=row.saved_at,
        jobs_per_second=row.pace_jobs / max(row.now - row.pace_since, 1e-3) if is_moving else None,
        crashes=row.crashes,
    )
