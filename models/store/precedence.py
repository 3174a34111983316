"""Changing a batch's place in the queue: its pause and its priority."""

from typing import Any

from sqlalchemy import or_, update

from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import batches, chunks


def set_paused(database: Database, batch_id: int, paused: bool) -> None:
    """The slots that work on a paused batch notice, and hand their chunks back."""
    _reorder(database, batch_id, paused=paused)


def set_priority(database: Database, batch_id: int, priority: int) -> None:
    _reorder(database, batch_id, priority=priority)


def _reorder(database: Database, batch_id: int, **values: Any) -> None:
    """After a change the batch starts level with those that it now shares with."""
    changes = or_(*(batches.c[name] != value for name, value in values.items()))
    change = update(batches).where(batches.c.id == batch_id, changes)
    published = (chunks.c.state == "published") & (chunks.c.batch_id == batch_id)
    with database.controlling() as db:
        if db.execute(change.values(**values, spent=0, pace_since=Now(), pace_jobs=0)).rowcount:
            db.execute(update(chunks).where(published).values(state="waiting"))
