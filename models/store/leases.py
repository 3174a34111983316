"""What the owner of a chunk does: claim it, renew the lease, and save.

Each step may be repeated, as a worker that loses the database can't know whether it committed.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, delete, exists, func, or_, select, update

from puzzleq.models.errors import Unreachable
from puzzleq.models.job_blocks import by_field
from puzzleq.models.progress import Activity
from puzzleq.models.records import RESULT_COLUMNS, Job
from puzzleq.models.results import Options
from puzzleq.models.store.bulk import insert_columns
from puzzleq.models.store.chunks import add_waiting, holding, rows_of
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.findings import take_findings
from puzzleq.models.store.tables import attempts, batches, chunks, jobs, results

# After this long with no worker on a batch, its rate is measured afresh.
_PAUSE_SECONDS = 5
_MAX_REASON_LENGTH = 500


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


_CHUNK = chunks.c.id == bindparam("chunk")
_TOKEN = chunks.c.token == bindparam("mine")
_BATCH = batches.c.id == bindparam("batch")
_LEASE_END = Now() + bindparam("lease_seconds")

_CLAIM = (
    update(chunks)
    .where(_CHUNK, or_(chunks.c.state == "published", _TOKEN))
    .values(state="running", token=bindparam("mine"), since=Now(), lease_until=_LEASE_END)
    .returning(chunks.c.batch_id, chunks.c.spans, chunks.c.options)
)
_OTHERS_RUNNING = exists().where(
    chunks.c.state == "running", chunks.c.batch_id == bindparam("batch"), ~_CHUNK
)
_START_PACE = (
    update(batches)
    .where(_BATCH, func.coalesce(batches.c.saved_at, 0) < Now() - _PAUSE_SECONDS, ~_OTHERS_RUNNING)
    .values(started_at=func.coalesce(batches.c.started_at, Now()), pace_since=Now(), pace_jobs=0)
)
_HELD = select(chunks.c.size, Now()).where(_CHUNK, _TOKEN)
_RENEW = update(chunks).where(_CHUNK, _TOKEN).values(lease_until=_LEASE_END)
_COUNT = (
    update(batches)
    .where(_BATCH)
    .values(
        done=batches.c.done + bindparam("more_done"),
        failed=batches.c.failed + bindparam("more_failed"),
        limits=batches.c.limits + bindparam("more_limits"),
        mismatches=batches.c.mismatches + bindparam("more_mismatches"),
        crashes=batches.c.crashes + bindparam("more_crashes"),
        pace_jobs=batches.c.pace_jobs + bindparam("more_jobs"),
    )
)


def claim(database: Database, lease: Lease) -> Claim | None:
    """Take a published chunk. None means that the message was a repeat, late or void."""
    values = _named(lease) | {"worker": lease.worker, "lease_seconds": database.lease_seconds}
    with database.working() as db:
        chunk = db.execute(_CLAIM, values).first()
        if chunk is None:
            return None
        db.execute(_START_PACE, {"batch": chunk.batch_id, "chunk": lease.chunk_id})
    rows = rows_of(chunk.spans)
    wanted = jobs.c.row.between(rows[0], rows[-1])
    if not isinstance(rows, range):
        wanted = jobs.c.row.in_(rows)
    puzzles = select(jobs.c.row, jobs.c.kind, jobs.c.puzzle, jobs.c.expected).order_by(jobs.c.row)
    with database.reading() as db:
        return Claim(
            chunk.batch_id,
            Options(**chunk.options),
            db.execute(puzzles.where(jobs.c.batch_id == chunk.batch_id, wanted)).all(),
            count_attempts(db, chunk.batch_id, rows),
        )


def count_attempts(db: Connection, batch_id: int, rows: Sequence[int]) -> dict[int, int]:
    """How often each of `rows` has been tried, where it has."""
    among = and_(attempts.c.batch_id == batch_id, attempts.c.row.between(rows[0], rows[-1]))
    counts = select(attempts.c.row, func.count()).where(among, attempts.c.counted)
    return {row: count for row, count in db.execute(counts.group_by(attempts.c.row))}  # noqa: C416


def is_held(database: Database, lease: Lease) -> bool:
    """Whether the lease still stands. This takes no lock."""
    with database.reading() as db:
        return db.execute(_HELD, _named(lease)).first() is not None


def renew(database: Database, lease: Lease, activity: Activity | None = None) -> bool:
    """Extend the lease and note what it waits for. Return False if it is void."""
    what, share = activity[:2] if activity else (None, None)
    values = {"activity": what, "share": share, "lease_seconds": database.lease_seconds}
    with database.writing() as db:
        return db.execute(_RENEW, _named(lease) | values).rowcount == 1


def save(
    database: Database,
    lease: Lease,
    work: Claim,
    finished: Sequence[Job],
    seconds: float,
    keep_next: bool = False,
) -> bool:
    """Save the first jobs of `work`, which took `seconds`, and queue the others again.

    That ends the lease, unless `keep_next` holds on to the one job under way.
    Return False, and change nothing, if the lease is void.
    """
    unfinished = [job[0] for job in work.jobs[len(finished) :]]
    with database.working() as db:
        held = db.execute(_HELD, _named(lease)).first()
        if held is None:
            return False
        size, now = held
        if size != len(work.jobs):  # This is a repeat of a save that kept a job.
            return True
        if keep_next:
            kept = holding([unfinished.pop(0)])
            db.execute(update(chunks).where(_CHUNK), {"chunk": lease.chunk_id, **kept})
            crashes = 0
        else:
            ended = delete(chunks).where(_CHUNK).returning(chunks.c.crashes)
            crashes = db.execute(ended, {"chunk": lease.chunk_id}).scalar_one()
        add_waiting(db, work.batch_id, unfinished, asdict(work.options), crashes)
        if finished:
            cost = {"job_seconds": seconds / len(finished)}
            store_results(db, work.batch_id, finished, lease.worker, now, crashes, **cost)
    return True


def unstorable(database: Database, batch_id: int, finished: Sequence[Job]) -> dict[int, Exception]:
    """By row, why the database refuses each result that it does. Nothing is stored."""
    try:
        with database.working() as db:
            store_results(db, batch_id, finished, "", 0)
            db.rollback()
        return {}
    except Unreachable:
        raise
    except Exception as error:
        if len(finished) == 1:
            return {finished[0].row: error}
    half = len(finished) // 2
    first, second = finished[:half], finished[half:]
    return unstorable(database, batch_id, first) | unstorable(database, batch_id, second)


def failure(row: int, attempts: int, reason: str) -> Job:
    """The result of a job that failed, with a reason that any database can store."""
    storable = "".join(c if c.isprintable() else " " for c in reason[:_MAX_REASON_LENGTH])
    return Job(row, None, None, None, None, {}, "failed", reason=storable, attempts=attempts)


def store_results(
    db: Connection,
    batch_id: int,
    finished: Sequence[Job],
    worker: str,
    now: float,
    crashes: int = 0,
    **batch_values: Any,
) -> None:
    """Insert results and count them on their batch. `crashes` are those of a job on its own.

    Call this last in a transaction: it locks the batch's row, which every worker needs.
    """
    shared = {"batch_id": batch_id, "worker": worker, "finished_at": now}
    fields = by_field(take_findings(db, batch_id, finished))
    fields["answer"] = [None if answer is None else str(answer) for answer in fields["answer"]]
    own = {name: fields[name] for name in ("row", *RESULT_COLUMNS) if name not in shared}
    insert_columns(db, results, shared, own)
    outcomes = fields["outcome"]
    failed = outcomes.count(None)
    counts = {
        "more_jobs": len(finished),
        "more_done": len(finished) - failed,
        "more_failed": failed,
        "more_crashes": 0 if failed else crashes,
        "more_limits": outcomes.count("limit"),
        "more_mismatches": fields["matches"].count(False),
    }
    db.execute(_COUNT, {"batch": batch_id, "saved_at": now, **counts, **batch_values})


def _named(lease: Lease) -> dict[str, Any]:
    return {"chunk": lease.chunk_id, "mine": lease.token}
