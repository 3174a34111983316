"""Publishing chunks: one for each slot that is idle, sized by what its batch's jobs cost.

Nothing waits in the broker for a busy slot, so each choice is made when it takes effect.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, or_, select, update

from puzzleq.models.abilities import profile_of
from puzzleq.models.store import shares
from puzzleq.models.store.chunks import add_waiting, holding, of_job, rows_of
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import UNFINISHED, batches, chunks, workers

# A chunk should take about this long: enough to dwarf its overhead, and short enough for a small
# batch to get its turn soon.
CHUNK_SECONDS = 0.25
_LAST_CHUNK_SECONDS = 0.04
# For a batch of unknown cost: few enough to leave some for the other slots, and enough for a small
# batch to need one turn. If they prove slow, the chunk hands back those that it doesn't start.
FIRST_CHUNK_JOBS = 32

_ALIVE = (workers.c.alive_until > Now()) & (workers.c.profile == bindparam("profile"))
_TAKEN = select(func.count()).where(
    chunks.c.state.in_(["published", "running"]),
    chunks.c.profile == bindparam("profile"),
    or_(chunks.c.worker.is_(None), chunks.c.worker.in_(select(workers.c.name).where(_ALIVE))),
)
_SLOTS = select(func.coalesce(func.sum(workers.c.slots), 0), _TAKEN.scalar_subquery()).where(_ALIVE)
_CHUNK = chunks.c.id == bindparam("chunk")
_WAITING = select(chunks.c.spans, chunks.c.options, chunks.c.size).where(_CHUNK)
_PUBLISH = update(chunks).where(_CHUNK).values(state="published", since=Now())


_PIECES_PER_SLOT = 3  # Some wait, so that a slot whose piece ends early finds another.


class Message(NamedTuple):
    chunk_id: int
    profile: str  # The profile of the workers that may take it.


def count_slots(db: Connection, abilities: Collection[str]) -> tuple[int, int]:
    """The live slots with just these abilities, and how many of them have nothing to do."""
    slots, taken = db.execute(_SLOTS, {"profile": profile_of(abilities)}).one()
    return slots, max(slots - taken, 0)


def is_due(database: Database, abilities: Collection[str]) -> bool:
    """Whether `dispatch` has anything to do. This takes no lock."""
    with database.reading() as db:
        return count_slots(db, abilities)[1] > 0 and shares.choose(db, abilities) is not None


def dispatch(database: Database, abilities: Collection[str], most: int = 64) -> list[Message]:
    """Mark chunks as published for the idle slots with these abilities. The caller sends them."""
    messages: list[Message] = []
    idle = 1
    while idle and len(messages) < most:
        with database.dispatching() as db:  # One for each chunk, so that locks keep their order.
            slots, idle = count_slots(db, abilities)
            choice = shares.choose(db, abilities) if idle else None
            if choice is None:
                break
            message = Message(choice.batch.chunk_id, profile_of(abilities))
            _cut_chunk(db, choice.batch.id, message, _jobs_per_chunk(choice, slots))
            shares.commit_to(db, choice)
        messages.append(message)
        idle -= 1
    return messages


def _jobs_per_chunk(choice: shares.Choice, slots: int) -> int:
    batch = choice.batch
    if batch.job_seconds is None:
        return FIRST_CHUNK_JOBS
    seconds = CHUNK_SECONDS
    if choice.is_alone:  # Chunks shrink towards the end, so that slots end together.
        share = batch.unfinished * batch.job_seconds / (4 * slots)
        seconds = min(max(share, _LAST_CHUNK_SECONDS), CHUNK_SECONDS)
    return max(1, int(seconds / max(batch.job_seconds, 1e-6)))


def _cut_chunk(db: Connection, batch_id: int, message: Message, size: int) -> None:
    values = {"chunk": message.chunk_id, "profile": message.profile}
    chunk = db.execute(_WAITING, values).first()  # A piece is gone if its job has just ended.
    if chunk and chunk.size > size:
        rows = rows_of(chunk.spans)
        values |= holding(rows[:size])
        add_waiting(db, batch_id, rows[size:], chunk.options)
    db.execute(_PUBLISH, values)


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
