"""What the owner of a chunk does: claim it, renew the lease, and save.

Each step may be repeated, as a worker that loses the database can't know whether it committed.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, delete, func, or_, select, update

from puzzleq.models.options import Options
from puzzleq.models.progress import Activity
from puzzleq.models.records import Job
from puzzleq.models.search import Handover, Turn
from puzzleq.models.store.chunks import UNLEASED, add_waiting, holding, rows_of
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.results import store_results
from puzzleq.models.store.shares import IS_STOPPING, charge
from puzzleq.models.store.tables import attempts, batches, chunks, jobs
from puzzleq.models.store.turns import end_turn, lock_search, read_turns

IDLE_SECONDS = 5  # After this long with no slot on a batch, its rate is measured afresh.


@dataclass(frozen=True)
class Lease:
    """One worker's right to a chunk, for as long as the chunk holds this token."""

    chunk_id: int
    token: int
    worker: str


@dataclass(frozen=True)
class Claim:
    """The work that came with a lease."""

    batch_id: int
    options: Options
    jobs: Sequence[Row[int, str, str, str | None]]  # Row, kind, puzzle and expected, in row order.
    earlier_attempts: dict[int, int]  # By row, where there were any.
    turns: dict[int, Turn]  # By row, where a search does not start from nothing.
    crashes: int = 0  # Of a job on its own.


_CHUNK = chunks.c.id == bindparam("chunk")
_TOKEN = chunks.c.token == bindparam("mine")
_BATCH = batches.c.id == bindparam("batch")
_LEASE_END = Now() + bindparam("lease_seconds")

_IS_FOR_US = (chunks.c.state == "published") & (chunks.c.profile == bindparam("our_profile"))
_CLAIM = (
    update(chunks)
    .where(_CHUNK, or_(_IS_FOR_US, _TOKEN))
    .values(state="running", token=bindparam("mine"), lease_until=_LEASE_END)
    .values(since=Now(), charged_at=Now())
    .returning(*chunks.c["batch_id", "spans", "options", "turn", "piece", "crashes"])
)
_NEW_PACE = update(batches).where(_BATCH).values(pace_since=Now(), pace_jobs=0)
_WAS_IDLE = batches.c.started_at.is_(None) | (
    func.coalesce(batches.c.worked_at, 0) < Now() - IDLE_SECONDS
)
_START = _NEW_PACE.where(_WAS_IDLE).values(
    started_at=func.coalesce(batches.c.started_at, Now()), worked_at=Now()
)
_HELD = select(chunks, Now().label("now")).where(_CHUNK, _TOKEN)
_MUST_STOP = select(
    select(batches.c.paused | IS_STOPPING)
    .where(batches.c.id == chunks.c.batch_id)
    .scalar_subquery()
).where(_CHUNK, _TOKEN)
_CHANGE = update(chunks).where(_CHUNK)
_RENEW = _CHANGE.where(_TOKEN).values(lease_until=_LEASE_END)


def claim(database: Database, lease: Lease, profile: str) -> Claim | None:
    """Take a published chunk. None means that the message was a repeat, late or void."""
    values = {
        "worker": lease.worker,
        "our_profile": profile,
        "lease_seconds": database.lease_seconds,
    }
    with database.working() as db:
        chunk = db.execute(_CLAIM, _named(lease) | values).first()
        if chunk is None:
            return None
        db.execute(_START, {"batch": chunk.batch_id})
    rows = rows_of(chunk.spans)
    wanted = [jobs.c.row.between(rows[0], rows[-1])]
    if not isinstance(rows, range):
        wanted.append(jobs.c.row.in_(rows))
    puzzles = select(jobs.c.row, jobs.c.kind, jobs.c.puzzle, jobs.c.expected).order_by(jobs.c.row)
    with database.reading() as db:
        return Claim(
            chunk.batch_id,
            Options(**chunk.options),
            db.execute(puzzles.where(jobs.c.batch_id == chunk.batch_id, *wanted)).all(),
            count_attempts(db, chunk.batch_id, rows),
            read_turns(db, chunk, rows),
            chunk.crashes,
        )


def count_attempts(db: Connection, batch_id: int, rows: Sequence[int]) -> dict[int, int]:
    """How often each of `rows` has been tried, where it has."""
    among = and_(attempts.c.batch_id == batch_id, attempts.c.row.between(rows[0], rows[-1]))
    counts = select(attempts.c.row, func.count()).where(among, attempts.c.counted)
    return {row: count for row, count in db.execute(counts.group_by(attempts.c.row))}  # noqa: C416


def must_stop(database: Database, lease: Lease) -> bool | None:
    """Whether the batch is paused or being cancelled, or None if the lease is void. No lock."""
    with database.reading() as db:
        is_held: bool | None = db.scalar(_MUST_STOP, _named(lease))
        return is_held


def renew(database: Database, lease: Lease, activity: Activity | None = None) -> bool:
    """Extend the lease, charge for it and note what it waits for. Return False if it is void."""
    what, share = activity[:2] if activity else (None, None)
    values = {"activity": what, "share": share, "lease_seconds": database.lease_seconds}
    with database.working() as db:
        held = db.execute(_HELD, _named(lease)).first()
        if not (
            held and db.execute(_RENEW, _named(lease) | values | {"charged_at": held.now}).rowcount
        ):
            return False
        if what or held.activity:  # Building a table says nothing of how long the jobs will take.
            db.execute(_NEW_PACE, {"batch": held.batch_id})
        charge(db, held.batch_id, held.now - held.charged_at)
    return True


def save(
    database: Database,
    lease: Lease,
    work: Claim,
    finished: Sequence[Job],
    seconds: float,
    keep_next: bool = False,
    handover: Handover | None = None,
) -> bool:
    """Save the first jobs of `work`, which took `seconds`, and queue the others again.

    That ends the lease, unless `keep_next` holds on to the one job under way. With `handover`, the
    one job of `work` has only had a turn. Return False, and change nothing, if the lease is void.
    """
    unfinished = [job[0] for job in work.jobs[len(finished) :]]
    this = {"chunk": lease.chunk_id}
    with database.working() as db:
        turn = work.turns.get(work.jobs[0][0])
        split = lock_search(db, work.batch_id, work.jobs[0][0]) if turn and turn.piece else None
        held = db.execute(_HELD, _named(lease)).first()
        if held is None:
            return False
        if max(held.size, 1) != len(work.jobs):  # This is a repeat of a save that kept a job.
            return True
        if keep_next:
            db.execute(_CHANGE, this | holding(unfinished[:1]) | {"charged_at": held.now})
            add_waiting(db, work.batch_id, unfinished[1:], asdict(work.options))
        elif not finished:
            db.execute(_CHANGE, this | UNLEASED | {"state": "waiting"})
        elif handover or split or held.turn:
            finished = end_turn(db, held, split or held, finished[0], handover)
            seconds = finished[0].seconds or seconds if finished else seconds
        else:
            db.execute(delete(chunks).where(_CHUNK), this)
            add_waiting(db, work.batch_id, unfinished, asdict(work.options))
        if finished:
            cost = {"job_seconds": seconds / len(finished)}
            store_results(db, work.batch_id, finished, lease.worker, held.now, held.crashes, **cost)
        charge(db, work.batch_id, held.now - held.charged_at)
    return True


def _named(lease: Lease) -> dict[str, Any]:
    return {"chunk": lease.chunk_id, "mine": lease.token}
