"""Storing a batch: in parts, so that others can write meanwhile, and hidden until it is whole."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any

import orjson
from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from puzzleq.models import __version__
from puzzleq.models.abilities import needs_of, require_algorithm
from puzzleq.models.errors import Unreachable, UsageError
from puzzleq.models.kinds import kind_names
from puzzleq.models.messages import option
from puzzleq.models.records import NewJob, Order
from puzzleq.models.store.bulk import insert_rows
from puzzleq.models.store.chunks import PART_BYTES, PART_ROWS, add_waiting
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.deletion import clear_away, delete_batch
from puzzleq.models.store.quotas import BATCH_BYTES, reserve
from puzzleq.models.store.repeats import earlier_batch, order_key, stored_rows
from puzzleq.models.store.shares import lane_of
from puzzleq.models.store.tables import JOB_COLUMNS, batches, jobs, results
from puzzleq.models.tokens import login_name

MAX_NAME_LENGTH = 200


@dataclass
class _Part:
    jobs: list[tuple[Any, ...]] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class _Tally:
    """What the parts so far hold. The dicts serve as sets that keep their order."""

    total: int = 0
    invalid: int = 0
    page_rows: int = PART_ROWS
    kinds: dict[str | None, None] = field(default_factory=dict)
    columns: dict[str, Any] = field(default_factory=dict)


def store_batch(
    database: Database,
    new_jobs: Iterable[NewJob],
    order: Order,
    known: Collection[str] = (),
    on_progress: Callable[[int], object] = lambda stored: None,
) -> int:
    """Store and queue `new_jobs` and return the batch's id, or raise and leave nothing behind.

    `known` are the abilities that any worker may have.
    """
    options, name = order.options, order.name
    tally = _Tally()
    parts = _cut_into_parts(new_jobs, tally)
    is_taken = name is not None and _is_taken(database, name)  # Perhaps by this very order.
    if earlier := earlier_batch(database, order, (job for part in parts for job in part.jobs)):
        return earlier
    require_algorithm(options.algorithm, kind_names(), known)  # Fail before the upload.
    if is_taken:
        raise _name_taken(name)
    while clear_away(database):  # What a killed submit left, in case no worker runs.
        pass
    first_part = next(parts, None)  # Most bad input ends here, before anything is written.
    if first_part is None:
        raise UsageError("There are no puzzles to submit.")
    batch_id = _begin(database, order)
    try:
        with _renewing(database, batch_id), ThreadPoolExecutor(1) as writer:
            storing = writer.submit(_store_part, database, batch_id, first_part, order)
            for part in parts:  # Each is read while the database takes the one before.
                storing.result()
                storing = writer.submit(_store_part, database, batch_id, part, order)
                on_progress(tally.total)
            storing.result()
        kinds = [kind for kind in tally.kinds if kind]
        require_algorithm(options.algorithm, kinds, known)
        needs = needs_of(kinds, options.algorithm, known)
        try:
            _reveal(database, batch_id, order, kinds, needs, tally)
        except IntegrityError:  # Another submit took the key or the name meanwhile.
            rows = stored_rows(database, batch_id, tally.page_rows)
            if not (earlier := earlier_batch(database, order, rows)):
                raise _name_taken(name) from None
            delete_batch(database, batch_id)
            return earlier
    except Unreachable:
        raise  # The lease runs out, and then the rows are cleared away.
    except BaseException:
        with suppress(Unreachable):
            delete_batch(database, batch_id)
        raise
    return batch_id


def _is_taken(database: Database, name: str) -> bool:
    """Whether a batch has this name. A name that is not valid raises an error."""
    if name.isdecimal() or name.lower() == "last":
        raise UsageError(
            f"A batch can't be named {name!r}, as that means an id or the last batch. Add a letter."
        )
    if not name.strip() or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
        raise UsageError(f"A batch's name must have 1 to {MAX_NAME_LENGTH} printable characters.")
    with database.reading() as db:
        return bool(db.scalar(select(batches.c.id).where(batches.c.name == name)))


def _name_taken(name: str | None) -> UsageError:
    return UsageError(
        f"A batch is already named {name!r}. Choose another {option('name')}, or delete it."
    )


def _cut_into_parts(new_jobs: Iterable[NewJob], tally: _Tally) -> Iterator[_Part]:
    part, size = _Part(), 0
    kinds, note_columns, dumps = tally.kinds, tally.columns.update, orjson.dumps
    for row, (label, kind, puzzle, expected, cells, problem) in enumerate(new_jobs, 1):
        text = dumps(cells).decode()
        part.jobs.append((row, label, kind, puzzle, expected, text))
        note_columns(cells)
        kinds[kind] = None
        if problem is not None:
            part.problems.append((row, problem))
            tally.invalid += 1
            size += len(problem)
        size += len(text) + len(label or "") + len(puzzle or "")
        if size >= PART_BYTES or len(part.jobs) == PART_ROWS:
            tally.total, tally.page_rows = row, min(tally.page_rows, len(part.jobs))
            yield part
            part, size = _Part(), 0
    if part.jobs:
        tally.total += len(part.jobs)
        yield part


def _begin(database: Database, order: Order) -> int:
    batch = insert(batches).values(
        state="submitting",
        lease_until=Now() + database.lease_seconds,
        source=order.source,
        priority=order.priority,
        order_priority=order.priority,
        owner=order.owner,
        login=None if order.owner else login_name(),
        version=__version__,
        options=asdict(order.options),
        retries=[],
        kinds=[],
        input_columns=[],
        page_rows=PART_ROWS,
        submitted_at=Now(),
    )
    with database.writing() as db:
        return int(db.execute(batch.returning(batches.c.id)).scalar_one())


def _update_unless_cleared(db: Connection, batch_id: int, **values: Any) -> None:
    mine = update(batches).where(batches.c.id == batch_id, batches.c.state == "submitting")
    if db.execute(mine.values(values)).rowcount == 0:
        raise Unreachable(
            "The submit could not reach the database for longer than a lease, "
            "so its rows were deleted. Submit again."
        )


@contextmanager
def _renewing(database: Database, batch_id: int) -> Iterator[None]:
    """Keep the submit's lease, however slowly the input comes."""
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(database.lease_seconds / 3):
            with suppress(Unreachable), database.writing() as db:
                _update_unless_cleared(db, batch_id, lease_until=Now() + database.lease_seconds)

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
    thread.join()


def _store_part(database: Database, batch_id: int, part: _Part, order: Order) -> None:
    if order.owner:
        size = len(orjson.dumps([part.jobs, part.problems])) + BATCH_BYTES
        reserve(database, order.owner, batch_id, len(part.jobs), size)
    invalid = {"batch_id": batch_id, "status": "invalid", "attempts": 0}
    bad_rows = {row for row, _ in part.problems}
    rows = range(part.jobs[0][0], part.jobs[-1][0] + 1)
    queued = [row for row in rows if row not in bad_rows] if bad_rows else rows
    with database.writing() as db:
        insert_rows(db, jobs, {"batch_id": batch_id}, JOB_COLUMNS, part.jobs)
        insert_rows(db, results, invalid, ("row", "reason"), part.problems)
        add_waiting(db, batch_id, queued, asdict(order.options))
        # This comes last, so that the lease can be renewed while the rows cross a slow link.
        _update_unless_cleared(db, batch_id, lease_until=Now() + database.lease_seconds)


def _reveal(
    database: Database,
    batch_id: int,
    order: Order,
    kinds: list[str],
    needs: list[str],
    tally: _Tally,
) -> None:
    with database.writing() as db:
        _update_unless_cleared(
            db,
            batch_id,
            state="ready",
            lease_until=None,
            name=order.name,
            order_key=order_key(order),
            kinds=kinds,
            needs=needs,
            lane=lane_of(order.owner, needs),
            input_columns=list(tally.columns),
            page_rows=tally.page_rows,
            total=tally.total,
            invalid=tally.invalid,
        )
