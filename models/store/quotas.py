"""How much each owner has stored, and may store. A batch with no owner counts for nobody."""

from sqlalchemy import Connection, delete, func, insert, select, update

from puzzleq.models.errors import OverLimit, UsageError
from puzzleq.models.messages import option
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import batches, owner_limits, tokens
from puzzleq.models.store.tokens import lock_token
from puzzleq.models.tokens import MB, Quota

BATCH_BYTES = 4_000  # What a batch or a retry costs beside its rows.
ATTEMPT_BYTES = 100  # A retry keeps each job's earlier attempt.

_LARGEST = 2**62
_COUNTS = (batches.c.state == "ready") | (
    (batches.c.state == "submitting") & (batches.c.lease_until > Now())
)


def set_limits(database: Database, owner: str, rows: int | None, mb: int | None) -> Quota:
    """Change the limits that are given. They outlast the owner's token, as its batches do."""
    for name, value in (("rows", rows), ("mb", mb)):
        if value is not None and not (isinstance(value, int) and 0 <= value <= _LARGEST):
            raise UsageError(
                f"{option(name)} is {value!r}. Give a whole number of 0 or more, up to 2^62."
            )
    given = {"max_rows": rows, "max_mb": mb}
    with database.writing() as db:
        lock_token(db, owner)
        limits = _limits(db, owner) | {name: n for name, n in given.items() if n is not None}
        db.execute(delete(owner_limits).where(owner_limits.c.owner == owner))
        db.execute(insert(owner_limits).values(owner=owner, **limits))
        return _quota(db, owner)


def reserve(database: Database, owner: str, batch_id: int, rows: int, size: int) -> None:
    """Count rows against the owner's limits before they are written, or refuse their submit."""
    with database.writing() as db:
        # This lock serialises the uploads of one owner.
        db.execute(select(tokens.c.name).where(tokens.c.name == owner).with_for_update())
        quota = _quota(db, owner)
        if quota.has_room(rows, size):
            _add(db, batch_id, rows, size)
            return
        this = update(batches).where(batches.c.id == batch_id)
        db.execute(this.values(stored_rows=0, stored_bytes=0))  # Free its share for other uploads.
    raise _over_limit(owner, quota, rows)


def require_room_to_retry(database: Database, owner: str) -> None:
    with database.reading() as db:
        quota = _quota(db, owner)
    if quota.bytes >= quota.max_mb * MB:
        raise _over_limit(owner, quota, None)


def count_retry(database: Database, batch_id: int, jobs: int) -> None:
    with database.writing() as db:
        _add(db, batch_id, 0, BATCH_BYTES + jobs * ATTEMPT_BYTES)


def _add(db: Connection, batch_id: int, rows: int, size: int) -> None:
    more = {
        "stored_rows": batches.c.stored_rows + rows,
        "stored_bytes": batches.c.stored_bytes + size,
    }
    db.execute(update(batches).where(batches.c.id == batch_id).values(more))


def _limits(db: Connection, owner: str) -> dict[str, int]:
    """Those that an admin has set."""
    query = select(*owner_limits.c["max_rows", "max_mb"]).where(owner_limits.c.owner == owner)
    found = db.execute(query).mappings().first()
    return {name: limit for name, limit in (found or {}).items() if limit is not None}


def _quota(db: Connection, owner: str) -> Quota:
    sums = select(func.sum(batches.c.stored_rows), func.sum(batches.c.stored_bytes))
    rows, size = db.execute(sums.where(batches.c.owner == owner, _COUNTS)).one()
    return Quota(int(rows or 0), int(size or 0), **_limits(db, owner))


def _over_limit(owner: str, quota: Quota, more_rows: int | None) -> OverLimit:
    if more_rows and quota.rows + more_rows > quota.max_rows:
        limit, flag = f"{quota.max_rows:,} rows", "--rows"
    else:
        limit, flag = f"{quota.max_mb:,} MB", "--mb"
    return OverLimit(
        f"This would take {owner} past the limit of {limit} on this server, so nothing was stored. "
        f"Delete a batch, or ask an admin to run `puzzleq token limit {owner} {flag} N`."
    )
