"""Choosing the chunks to publish: few at a time, sized by cost, and by turns among batches."""

from sqlalchemy import Connection, bindparam, func, select, update

from models.store.chunks import add_waiting, holding, rows_of
from models.store.database import Database, Now
from models.store.tables import batches, chunks, workers

# A chunk should take about this long: enough to dwarf its overhead, and short enough for a small
# batch to get its turn soon.
CHUNK_SECONDS = 0.25
# For a batch of unknown cost. Too many does no harm: a chunk hands back what it doesn't start.
FIRST_CHUNK_JOBS = 1_000

_LIVE_SLOTS = select(func.sum(workers.c.slots)).where(workers.c.alive_until > Now())
_PUBLISHED = select(func.count()).where(chunks.c.state == "published")
_ROOM = select(func.coalesce(_LIVE_SLOTS.scalar_subquery(), 1) - _PUBLISHED.scalar_subquery())
_NEXT_BATCH = (
    select(batches.c.id, batches.c.job_seconds, func.max(batches.c.turn).over().label("last_turn"))
    .where(batches.c.id.in_(select(chunks.c.batch_id).where(chunks.c.state == "waiting")))
    .where(batches.c.state == "ready")
    .order_by(batches.c.turn, batches.c.id)
    .limit(1)
)
_NEXT_CHUNK = (
    select(chunks.c.id, chunks.c.spans, chunks.c.options)
    .where(chunks.c.state == "waiting", chunks.c.batch_id == bindparam("batch"))
    .order_by(chunks.c.first_row)
    .limit(1)
)
_PUBLISH = (
    update(chunks).where(chunks.c.id == bindparam("chunk")).values(state="published", since=Now())
)
_UPDATE_BATCH = update(batches).where(batches.c.id == bindparam("batch"))


def is_due(database: Database) -> bool:
    """Whether `dispatch` has anything to do. This takes no lock."""
    with database.reading() as db:
        return db.execute(_NEXT_BATCH).first() is not None and db.execute(_ROOM).scalar_one() > 0


def dispatch(database: Database) -> list[int]:
    """Mark chunks as published, up to one for each live slot. The caller sends their ids."""
    chunk_ids: list[int] = []
    with database.dispatching() as db:
        for _ in range(db.execute(_ROOM).scalar_one()):
            batch = db.execute(_NEXT_BATCH).first()
            if batch is None:
                break
            chunk_ids.append(_cut_chunk(db, batch.id, _jobs_per_chunk(batch.job_seconds)))
            db.execute(_UPDATE_BATCH, {"batch": batch.id, "turn": batch.last_turn + 1})
    return chunk_ids


def _jobs_per_chunk(job_seconds: float | None) -> int:
    if job_seconds is None:
        return FIRST_CHUNK_JOBS
    return max(1, int(CHUNK_SECONDS / max(job_seconds, 1e-6)))


def _cut_chunk(db: Connection, batch_id: int, size: int) -> int:
    chunk = db.execute(_NEXT_CHUNK, {"batch": batch_id}).one()
    rows = rows_of(chunk.spans)
    db.execute(_PUBLISH, {"chunk": chunk.id, **holding(rows[:size])})
    add_waiting(db, batch_id, rows[size:], chunk.options)
    return int(chunk.id)
