"""What a slot that is deep in a search should know of the rest of the queue."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select

from puzzleq.models.store import shares
from puzzleq.models.store.chunks import of_job
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import count_slots
from puzzleq.models.store.tables import UNFINISHED, batches

_PIECES_PER_SLOT = 3  # Some wait, so that a slot whose piece ends early finds another.


class Outlook(NamedTuple):
    is_owed: bool  # Whether another batch is owed the slot.
    spread: int  # How many pieces the search may leave.


def look_out(database: Database, abilities: Collection[str], batch_id: int, row: int) -> Outlook:
    """A search spreads only while its batch has too few jobs for the slots. This takes no lock."""
    unfinished = select(UNFINISHED).where(batches.c.id == batch_id)
    held = select(func.count()).where(of_job(batch_id, row, "waiting", "published", "running"))
    with database.reading() as db:
        slots, idle = count_slots(db, abilities)
        choice = None if idle else shares.choose(db, abilities, leaving=batch_id)
        jobs = db.scalar(unfinished) or 1
        wanted = _PIECES_PER_SLOT * slots // jobs if jobs < slots else 1
        other_pieces = db.execute(held).scalar_one() - 1
    return Outlook(
        choice is not None and choice.batch.id != batch_id, max(wanted - other_pieces, 1)
    )
