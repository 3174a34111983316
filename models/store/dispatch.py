"""Choosing the chunks to publish: few at a time, sized by cost, and by turns among batches."""

from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from puzzleq.models.store.chunks import add_waiting, holding, rows_of
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import batches, chunks, workers

# A chunk should take about this long: enough to dwarf its overhead, and short enough for a small
# batch to get its turn soon.
CHUNK_SECONDS = 0.25
_LAST_CHUNK_SECONDS = 0.04
# For a batch of unknown cost: few enough to leave some for the other slots, and enough for a small
# batch to need one turn. If they prove slow, the chunk hands back those that it doesn't start.
FIRST_CHUNK_JOBS = 32

_SLOTS = select(func.coalesce(func.sum(workers.c.slots), 1)).where(workers.c.alive_until > Now())
_PUBLISHED = select(func.count()).where(chunks.c.state == "published")
_WINDOW = select(_SLOTS.scalar_subquery(), _PUBLISHED.scalar_subquery())
_SETTLED = batches.c.done + batches.c.failed + batches.c.cancelled + batches.c.invalid
_NEXT_BATCH = (
    select(
        batches.c.id,
        batches.c.job_seconds,
        (batches.c.total - _SETTLED).label("unfinished"),
        func.max(batches.c.turn).over().label("last_turn"),
        func.count().over().label("waiting_batches"),
    )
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
        slots, published = db.execute(_WINDOW).one()
        return published < slots and db.execute(_NEXT_BATCH).first() is not None


def dispatch(database: Database) -> list[int]:
    """Mark chunks as published, up to one for each live slot. The caller sends their ids."""
    chunk_ids: list[int] = []
    with database.dispatching() as db:
        slots, published = db.execute(_WINDOW).one()
        for _ in range(slots - published):
            batch = db.execute(_NEXT_BATCH).first()
            if batch is None:
                break
            chunk_ids.append(_cut_chunk(db, batch.id, _jobs_per_chunk(batch, slots)))
            db.execute(_UPDATE_BATCH, {"batch": batch.id, "turn": batch.last_turn + 1})
    return chunk_ids


def _jobs_per_chunk(batch: Any, slots: int) -> int:
    if batch.job_seconds is None:
        return FIRST_CHUNK_JOBS
    seconds = CHUNK_SECONDS
    if batch.waiting_batches == 1:  # Chunks shrink towards the end, so that slots end together.
        share = batch.unfinished * batch.job_seconds / (4 * slots)
        seconds = min(max(share, _LAST_CHUNK_SECONDS), CHUNK_SECONDS)
    return max(1, int(seconds / max(batch.job_seconds, 1e-6)))


def _cut_chunk(db: Connection, batch_id: int, size: int) -> int:
    chunk = db.execute(_NEXT_CHUNK, {"batch": batch_id}).one()
    rows = rows_of(chunk.spans)
    db.execute(_PUBLISH, {"chunk": chunk.id, **holding(rows[:size])})
    add_waiting(db, batch_id, rows[size:], chunk.options)
    return int(chunk.id)
