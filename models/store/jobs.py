"""Reading jobs with their results, a page at a time."""

from collections.abc import Iterator
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, and_, select

from puzzleq.models.errors import NotFound
from puzzleq.models.findings import with_cost
from puzzleq.models.puzzles import kind_named
from puzzleq.models.records import Attempt, Job, JobFilter
from puzzleq.models.results import Status
from puzzleq.models.store.batches import find_batch
from puzzleq.models.store.chunks import rows_of
from puzzleq.models.store.database import Database
from puzzleq.models.store.tables import JOB_COLUMNS, attempts, chunks, jobs, results

_INPUT, _STATUS, _ANSWER = map(Job._fields.index, ("input", "status", "answer"))


def read_jobs(database: Database, batch_id: int, wanted: JobFilter) -> Iterator[Job]:
    """The jobs in row order. No transaction stays open while the caller works."""
    with database.reading() as db:
        batch = find_batch(db, batch_id)
    for first in range(1, batch.total + 1, batch.page_rows):
        with database.reading() as db:
            page = _read_page(db, batch_id, first, first + batch.page_rows - 1, wanted)
        yield from page


def read_job(database: Database, batch_id: int, row: int) -> Job:
    with database.reading() as db:
        total = find_batch(db, batch_id).total
        if not 1 <= row <= total:
            raise NotFound(f"Batch {batch_id} has no row {row}. Its rows are 1 to {total}.")
        return _read_page(db, batch_id, row, row, JobFilter())[0]


def read_attempts(database: Database, batch_id: int, row: int) -> list[Attempt]:
    """A job's attempts, oldest first. The last one gave its result, if it has one."""
    job = read_job(database, batch_id, row)
    earlier = (
        select(attempts.c.worker, attempts.c.ended_at, attempts.c.cause, attempts.c.detail)
        .where(attempts.c.batch_id == batch_id, attempts.c.row == row)
        .order_by(attempts.c.id)
    )
    with database.reading() as db:
        found = [Attempt(*attempt) for attempt in db.execute(earlier)]
    if job.worker and job.finished_at:
        found.append(Attempt(job.worker, job.finished_at, job.outcome or job.status, job.reason))
    return found


def _read_page(
    db: Connection, batch_id: int, first: int, last: int, wanted: JobFilter
) -> list[Job]:
    kinds = find_batch(db, batch_id).kinds  # This raises if the batch was deleted meanwhile.
    numeric_kinds = {name for name in kinds if kind_named(name).answer_type is int}
    unfinished = _running_or_cancelled(db, batch_id, first, last)
    # The range is given for both tables, as PostgreSQL carries only equalities across a join.
    in_page = and_(results.c.batch_id == batch_id, results.c.row.between(first, last))
    query = (
        select(*jobs.c[JOB_COLUMNS], *results.c[Job._fields[_STATUS:]])
        .outerjoin(results, in_page & (results.c.row == jobs.c.row))
        .where(jobs.c.batch_id == batch_id, jobs.c.row.between(first, last), *_conditions(wanted))
        .order_by(jobs.c.row)
    )
    page = []
    for found in db.execute(query).all():
        values: list[Any] = list(found)
        values[_INPUT] = orjson.loads(values[_INPUT])
        if values[_STATUS] is None:
            status = unfinished.get(values[0], "queued")
            if wanted.status in (None, status):
                page.append(Job(*values[:_STATUS], status))  # type: ignore[call-arg]
            continue
        if values[_ANSWER] is not None and values[2] in numeric_kinds:
            values[_ANSWER] = int(values[_ANSWER])
        page.append(with_cost(Job._make(values)))
    return page


def _conditions(wanted: JobFilter) -> Iterator[ColumnElement[bool]]:
    if wanted.status in ("queued", "running", "cancelled"):
        yield results.c.status.is_(None)
    elif wanted.status:
        yield results.c.status == wanted.status
    if wanted.outcome:
        yield results.c.outcome == wanted.outcome
    if wanted.kind:
        yield jobs.c.kind == wanted.kind
    if wanted.mismatches:
        yield ~results.c.matches


def _running_or_cancelled(
    db: Connection, batch_id: int, first: int, last: int
) -> dict[int, Status]:
    overlapping = select(chunks.c.state, chunks.c.spans).where(
        chunks.c.state.in_(["running", "cancelled"]),
        chunks.c.batch_id == batch_id,
        chunks.c.first_row <= last,
        chunks.c.last_row >= first,
    )
    return {row: state for state, spans in db.execute(overlapping) for row in rows_of(spans)}
