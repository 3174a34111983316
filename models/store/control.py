"""What a user does to a batch under way: cancel it, or try some of its jobs again."""

import time
from dataclasses import asdict

from sqlalchemy import Connection, delete, func, insert, literal, or_, select, update

from puzzleq.models.results import Options
from puzzleq.models.store.batches import find_batch
from puzzleq.models.store.chunks import UNLEASED, add_waiting
from puzzleq.models.store.database import Database
from puzzleq.models.store.tables import attempts, batches, chunks, results


def cancel(database: Database, batch_id: int) -> int:
    """Cancel the queued and running jobs, and return how many there were."""
    open_chunks = (chunks.c.batch_id == batch_id) & (chunks.c.state != "cancelled")
    stop = update(chunks).where(open_chunks).values(state="cancelled", **UNLEASED)
    with database.controlling() as db:
        count: int = sum(db.scalars(stop.returning(chunks.c.size)))
        _add_to_counts(db, batch_id, cancelled=count)
    return count


def retry(database: Database, batch_id: int, options: Options) -> int:
    """Queue the cancelled, failed and `limit` jobs under `options`, and return how many."""
    with database.reading() as db:
        batch = find_batch(db, batch_id)
    if batch.cancelled + batch.failed + batch.limits == 0:
        return 0
    count = 0
    with database.controlling() as db:
        retries = [*find_batch(db, batch_id).retries, asdict(options)]
        db.execute(update(batches).where(batches.c.id == batch_id).values(retries=retries))
    if batch.failed + batch.limits:
        # Each page is a transaction of its own, so that heartbeats get through between them.
        for first in range(1, batch.total + 1, batch.page_rows):
            with database.controlling() as db:
                find_batch(db, batch_id)
                count += _retry_page(db, batch_id, first, first + batch.page_rows - 1, options)
            time.sleep(0.003)
    # These come last, or the loop above could meet their new results and retry them twice.
    cancelled = (chunks.c.batch_id == batch_id) & (chunks.c.state == "cancelled")
    resume = update(chunks).where(cancelled).values(state="waiting", options=asdict(options))
    with database.controlling() as db:
        resumed: int = sum(db.scalars(resume.returning(chunks.c.size)))
        _add_to_counts(db, batch_id, cancelled=-resumed)
    return count + resumed


def _retry_page(db: Connection, batch_id: int, first: int, last: int, options: Options) -> int:
    wanted = (
        (results.c.batch_id == batch_id)
        & results.c.row.between(first, last)
        & or_(results.c.status == "failed", results.c.outcome == "limit")
    )
    history = {
        "batch_id": results.c.batch_id,
        "row": results.c.row,
        "worker": results.c.worker,
        "ended_at": results.c.finished_at,
        "cause": func.coalesce(results.c.outcome, results.c.status),
        "detail": results.c.reason,
        "counted": literal(True),
    }
    db.execute(insert(attempts).from_select(list(history), select(*history.values()).where(wanted)))
    dropped = db.execute(
        delete(results).where(wanted).returning(results.c.row, results.c.status)
    ).all()
    failed = sum(status == "failed" for _, status in dropped)
    limits = len(dropped) - failed
    add_waiting(db, batch_id, sorted(row for row, _ in dropped), asdict(options))
    _add_to_counts(db, batch_id, failed=-failed, done=-limits, limits=-limits)
    return len(dropped)


def _add_to_counts(db: Connection, batch_id: int, **changes: int) -> None:
    if any(changes.values()):
        counts = {name: batches.c[name] + change for name, change in changes.items()}
        db.execute(update(batches).where(batches.c.id == batch_id).values(counts))
