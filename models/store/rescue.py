"""Getting jobs back from a process that died or froze, and from a broker that lost a message."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select, update

from puzzleq.models.options import JobFilter
from puzzleq.models.records import Job
from puzzleq.models.store.bulk import insert_rows
from puzzleq.models.store.chunks import UNLEASED, add_waiting, drop_job, holding, rows_of
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.jobs import read_page
from puzzleq.models.store.leases import Lease, count_attempts
from puzzleq.models.store.results import failure, store_results
from puzzleq.models.store.tables import attempts, chunks

MAX_CRASHES = 3


class Expired(NamedTuple):
    batch_id: int
    worker: str
    size: int


class Crash(NamedTuple):
    batch_id: int
    crashes: int  # Of the job under way, this one included. 0 if no job was under way.


def requeue_expired(database: Database) -> list[Expired]:
    """Queue again the chunks whose lease ran out. That counts against no job."""
    expired = (chunks.c.state == "running") & (chunks.c.lease_until < Now())
    with database.reading() as db:
        if db.execute(select(chunks.c.id).where(expired)).first() is None:
            return []
    with database.controlling() as db:
        found = db.execute(
            select(chunks, Now().label("now")).where(expired).with_for_update()
        ).all()
        for chunk in found:
            _note_attempts(db, chunk, rows_of(chunk.spans), "lease ran out", counted=False)
            requeue = update(chunks).where(chunks.c.id == chunk.id)
            db.execute(requeue.values(state="waiting", **UNLEASED))
    return [Expired(chunk.batch_id, chunk.worker, max(chunk.size, 1)) for chunk in found]


def requeue_crashed(database: Database, lease: Lease, row: int | None, how: str) -> Crash | None:
    """Queue again the chunk of a process that died, or return None if it held none.

    The job `row` that it was solving goes on alone, and fails on its last allowed crash.
    """
    held = (chunks.c.id == lease.chunk_id) & (chunks.c.token == lease.token)
    with database.controlling() as db:
        chunk = db.execute(select(chunks, Now().label("now")).where(held)).first()
        if chunk is None:
            return None
        rows = rows_of(chunk.spans)
        if row is None or row not in rows:
            db.execute(update(chunks).where(held).values(state="waiting", **UNLEASED))
            return Crash(chunk.batch_id, 0)
        add_waiting(db, chunk.batch_id, [other for other in rows if other != row], chunk.options)
        crashes = chunk.crashes + 1
        alone = holding([row]) if chunk.size > 1 else {}
        requeue = update(chunks).where(held).values(state="waiting", **UNLEASED, **alone)
        db.execute(requeue.values(crashes=crashes))
        if crashes < MAX_CRASHES:
            _note_attempts(db, chunk, [row], "crashed", counted=True, detail=f"its process {how}")
        else:
            drop_job(db, chunk.batch_id, row)
            tried = count_attempts(db, chunk.batch_id, [row]).get(row, 0) + 1
            reason = f"its process crashed {crashes} times, and the last one {how}"
            failed = [failure(row, tried, reason)]
            store_results(db, chunk.batch_id, failed, lease.worker, chunk.now)
        return Crash(chunk.batch_id, crashes)


def settle_overrun(database: Database, lease: Lease, row: int, reason: str, seconds: float) -> None:
    """Record that a job's time ran out in a process that had to be killed, and queue the rest."""
    held = (chunks.c.id == lease.chunk_id) & (chunks.c.token == lease.token)
    with database.controlling() as db:
        if (chunk := db.execute(select(chunks, Now().label("now")).where(held)).first()) is None:
            return
        db.execute(delete(chunks).where(held))
        others = [other for other in rows_of(chunk.spans) if other != row]
        add_waiting(db, chunk.batch_id, others, chunk.options)
        [job] = read_page(db, chunk.batch_id, range(row, row + 1), JobFilter())
        tried = count_attempts(db, chunk.batch_id, [row]).get(row, 0) + 1
        job = Job(row, None, job.kind, job.puzzle, job.expected, {}, "done", "limit")._replace(
            reason=reason, algorithm=job.kind, seconds=round(seconds, 6), attempts=tried
        )
        store_results(db, chunk.batch_id, [job], lease.worker, chunk.now, chunk.crashes)


def requeue_unclaimed(database: Database, seconds: float) -> int:
    """Queue again the chunks that no idle slot took within `seconds`, and return how many."""
    unclaimed = (chunks.c.state == "published") & (chunks.c.since < Now() - seconds)
    with database.reading() as db:
        if db.execute(select(chunks.c.id).where(unclaimed)).first() is None:
            return 0
    with database.controlling() as db:
        return db.execute(update(chunks).where(unclaimed).values(state="waiting")).rowcount


def _note_attempts(
    db: Connection,
    chunk: Any,
    rows: Sequence[int],
    cause: str,
    counted: bool,
    detail: str | None = None,
) -> None:
    shared = {"batch_id": chunk.batch_id, "worker": chunk.worker, "ended_at": chunk.now}
    shared |= {"cause": cause, "detail": detail, "counted": counted}
    insert_rows(db, attempts, shared, ("row",), [(row,) for row in rows])
