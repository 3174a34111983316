"""Idempotency keys. A repeated submit gets the first batch, if its rows and options match."""

import json
from collections.abc import Iterable, Iterator
from itertools import count, zip_longest
from typing import Any

from sqlalchemy import select

from puzzleq.models.errors import KeyReused, UsageError
from puzzleq.models.options import Options
from puzzleq.models.records import Order
from puzzleq.models.store.database import Database
from puzzleq.models.store.tables import JOB_COLUMNS, batches, jobs

_MAX_KEY_LENGTH = 255


def order_key(order: Order) -> str | None:
    if order.key and not (order.key.isprintable() and len(order.key) <= _MAX_KEY_LENGTH):
        raise UsageError(f"An Idempotency-Key has up to {_MAX_KEY_LENGTH} printable characters.")
    return None if order.key is None else json.dumps([order.owner, order.key])


def earlier_batch(database: Database, order: Order, rows: Iterable[tuple[Any, ...]]) -> int | None:
    """The batch that has the order's key, if any. Only then are `rows` read, to compare them."""
    if order.key is None:
        return None
    with database.reading() as db:
        batch = db.execute(select(batches).where(batches.c.order_key == order_key(order))).first()
    if batch is None:
        return None
    is_same = (batch.name, Options(**batch.options)) == (order.name, order.options)
    if not is_same or batch.order_priority not in (None, order.priority):
        raise _reused(batch.id, "options")
    pairs = zip_longest(rows, stored_rows(database, batch.id, batch.page_rows))
    if any(new != old for new, old in pairs):
        raise _reused(batch.id, "rows")
    return int(batch.id)


def stored_rows(database: Database, batch_id: int, page_rows: int) -> Iterator[tuple[Any, ...]]:
    """The `JOB_COLUMNS` of a batch, which need not be visible yet."""
    rows = select(*jobs.c[JOB_COLUMNS]).where(jobs.c.batch_id == batch_id).order_by(jobs.c.row)
    for first in count(1, page_rows):
        with database.reading() as db:
            page = db.execute(rows.where(jobs.c.row.between(first, first + page_rows - 1))).all()
        if not page:
            return
        yield from map(tuple, page)


def _reused(batch_id: int, what: str) -> KeyReused:
    return KeyReused(
        f"This Idempotency-Key belongs to batch {batch_id}, which has other {what}, "
        "so nothing was stored. Send a new key with each new batch."
    )
