"""Whose work goes next: the highest priority's, and within that whoever has had the least time.

Owners share a priority, and an owner's batches share the owner's time, by the same rule. Each has
`spent` some slot time, and the group has a `clock`: the least that any of its waiting members has
spent, not counting those behind the clock. Such a member is new or back from a pause, and is put on
it. So nobody has credit for the past, or owes for it.

A *lane* is the open batches with one priority, owner and set of needs. An index keeps each lane
in order, so a choice reads a few batches of each lane, however many there are.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BigInteger, Connection, bindparam, func, insert, select, update

from puzzleq.models.options import MAX_PRIORITY
from puzzleq.models.store.database import Now
from puzzleq.models.store.tables import IS_OPEN, UNFINISHED, batches, chunks, shares

K = TypeVar("K")

# A slot that is held counts as this much time. So slots stay with their batches while the shares
# are about even, and slots that fall free together go to different ones.
_HELD_SECONDS = 1.0
_HEADS = 8
_ROUNDING_SECONDS = 1e-4

# Of a batch whose cancel waits for the slots to save.
IS_STOPPING = func.coalesce(batches.c.stopping_until, 0) > Now()

_IS_HELD = chunks.c.state.in_(["published", "running"])
_OWN_CHUNK = chunks.c.batch_id == batches.c.id
_NEXT_CHUNK = (
    select(chunks.c.id)
    .where(chunks.c.state == "waiting", _OWN_CHUNK)
    .order_by(chunks.c.first_row)
    .limit(1)
    .scalar_subquery()
)
_STANDING = select(
    *batches.c["id", "priority", "owner", "spent", "job_seconds"],
    UNFINISHED.label("unfinished"),
    select(func.count()).where(_IS_HELD, _OWN_CHUNK).scalar_subquery().label("held"),
    _NEXT_CHUNK.label("chunk_id"),
)
_PRIORITY = batches.c.priority == bindparam("priority")
_PRIORITY_BELOW = (
    select(batches.c.priority)
    .where(IS_OPEN, batches.c.priority < bindparam("priority", type_=BigInteger))
    .order_by(batches.c.priority.desc())
    .limit(1)
)
_LANE_AFTER = (
    select(batches.c.lane)
    .where(IS_OPEN, _PRIORITY, batches.c.lane > bindparam("lane"))
    .order_by(batches.c.lane)
    .limit(1)
)
_LANE_HEADS = (
    _STANDING.where(_PRIORITY, batches.c.lane == bindparam("lane"))
    .where(IS_OPEN, ~IS_STOPPING, _NEXT_CHUNK.is_not(None))
    .order_by(batches.c.spent, batches.c.id)
    .limit(_HEADS)
)
_HOLDER = select(batches.c.owner).where(_OWN_CHUNK).scalar_subquery()
_HOLDERS = select(_HOLDER).select_from(chunks).where(_IS_HELD)
_SHARES = select(shares).where(shares.c.name.in_(bindparam("names", expanding=True)))
_SET_SHARE = update(shares).where(shares.c.name == bindparam("share"))
_ADVANCE = _SET_SHARE.values(spent=shares.c.spent + bindparam("seconds"))
_CHARGE = (
    update(batches)
    .where(batches.c.id == bindparam("batch"))
    .values(spent=batches.c.spent + bindparam("seconds"), worked_at=Now())
    .returning(batches.c.priority, batches.c.owner)
)


class Choice(NamedTuple):
    batch: Any  # A row of `_STANDING`.
    is_alone: bool  # Whether no other batch of its priority waits.
    owners_clock: float
    batches_clock: float
    accounts: Mapping[str, Any]  # The rows of `shares` that it was made from.


def lane_of(owner: str | None, needs: Iterable[str]) -> str:
    return json.dumps([owner, sorted(needs)])


def choose(db: Connection, abilities: Collection[str], leaving: int | None = None) -> Choice | None:
    """The batch that a free slot with `abilities` is owed to. Nothing is changed.

    With `leaving`, the slot is still in a search of that batch, which it may as well go on with.
    """
    heads = _heads(db, set(abilities))
    if leaving is not None and heads:
        heads += db.execute(_STANDING.where(batches.c.id == leaving))
    if not heads:
        return None
    priority = max(head.priority for head in heads)
    by_id = {head.id: head for head in heads if head.priority == priority}
    names = {head.owner: _account(priority, head.owner) for head in by_id.values()}
    accounts = {
        row.name: row for row in db.execute(_SHARES, {"names": [str(priority), *names.values()]})
    }

    def recorded(name: str, column: str) -> float:
        return getattr(accounts.get(name), column, 0.0)

    holders = db.scalars(_HOLDERS).all() if len(names) > 1 else []
    freed = [by_id[leaving].owner] if leaving in by_id else []
    owners = {
        owner: (recorded(name, "spent"), holders.count(owner) - freed.count(owner))
        for owner, name in names.items()
    }
    owner, owners_clock = _least_served(owners, recorded(str(priority), "clock"))
    own = {b.id: (b.spent, b.held - (b.id == leaving)) for b in by_id.values() if b.owner == owner}
    batch_id, batches_clock = _least_served(own, recorded(names[owner], "clock"))
    return Choice(by_id[batch_id], len(by_id) == 1, owners_clock, batches_clock, accounts)


def commit_to(db: Connection, choice: Choice) -> None:
    """Move the clocks on, and put the batch and its owner on them if they are behind."""
    batch, name = choice.batch, _account(choice.batch.priority, choice.batch.owner)
    if batch.spent < choice.batches_clock:
        db.execute(_CHARGE, {"batch": batch.id, "seconds": choice.batches_clock - batch.spent})
    for share, clock, level in [
        (name, choice.batches_clock, choice.owners_clock),
        (str(batch.priority), choice.owners_clock, 0.0),
    ]:
        if (before := choice.accounts.get(share)) is None:
            db.execute(insert(shares).values(name=share, spent=level, clock=clock))
        elif (behind := max(level - before.spent, 0.0)) or clock != before.clock:
            db.execute(_ADVANCE, {"share": share, "seconds": behind, "clock": clock})


def charge(db: Connection, batch_id: int, seconds: float) -> None:
    """Count slot time against a batch and its owner. Call it last: every slot needs these rows."""
    priority, owner = db.execute(_CHARGE, {"batch": batch_id, "seconds": seconds}).one()
    db.execute(_ADVANCE, {"share": _account(priority, owner), "seconds": seconds})


def _heads(db: Connection, abilities: set[str]) -> list[Any]:
    """The first waiting batches of each lane that can be done, at the highest such priority."""
    heads: list[Any] = []
    priority = MAX_PRIORITY + 1
    while (
        not heads and (priority := db.scalar(_PRIORITY_BELOW, {"priority": priority})) is not None
    ):
        lane = ""
        while lane := db.scalar(_LANE_AFTER, {"priority": priority, "lane": lane}):
            if abilities.issuperset(json.loads(lane)[1]):
                heads += db.execute(_LANE_HEADS, {"priority": priority, "lane": lane})
    return heads


def _least_served(members: Mapping[K, tuple[float, int]], clock: float) -> tuple[K, float]:
    """Given each member's time and held slots: the one that goes next, and the new clock."""
    level = [spent for spent, _ in members.values() if spent > clock - _ROUNDING_SECONDS]
    clock = max(min(level, default=clock), clock, 1.0)  # So whoever has spent nothing is behind.

    def standing(member: K) -> tuple[float, float]:
        spent, held = members[member]
        return max(spent, clock) + held * _HELD_SECONDS, spent

    return min(members, key=standing), clock


def _account(priority: int, owner: str | None) -> str:
    return f"{priority}/{owner or ''}"
