"""Which workers are alive, by their heartbeats."""

from sqlalchemy import delete, insert, select, update

from puzzleq.models.records import RunningChunk, Worker
from puzzleq.models.store.database import Database, Now
from puzzleq.models.store.tables import chunks, workers

_MAX_SILENCE_SECONDS = 8


def silence_allowed(database: Database) -> float:
    """How long after its last heartbeat a worker counts as dead."""
    return min(database.lease_seconds, _MAX_SILENCE_SECONDS)


def report_alive(database: Database, name: str, host: str, pid: int, slots: int) -> None:
    alive = {"alive_until": Now() + silence_allowed(database), "slots": slots}
    with database.writing() as db:
        if db.execute(update(workers).where(workers.c.name == name).values(alive)).rowcount == 0:
            db.execute(delete(workers).where(workers.c.alive_until < Now() - 3600))
            new = {"name": name, "host": host, "pid": pid, "started_at": Now()}
            db.execute(insert(workers).values(new | alive))


def report_gone(database: Database, name: str) -> None:
    with database.writing() as db:
        db.execute(delete(workers).where(workers.c.name == name))


def list_workers(database: Database) -> list[Worker]:
    """The live workers, each with the chunks that it holds."""
    alive = select(workers).where(workers.c.alive_until > Now()).order_by(workers.c.name)
    held = select(chunks, (Now() - chunks.c.since).label("seconds")).where(
        chunks.c.state == "running"
    )
    doing: dict[str, list[RunningChunk]] = {}
    with database.reading() as db:
        for chunk in db.execute(held.order_by(chunks.c.id)):
            doing.setdefault(chunk.worker, []).append(
                RunningChunk(
                    chunk.batch_id,
                    chunk.first_row,
                    chunk.size,
                    round(chunk.seconds, 3),
                    chunk.activity,
                    chunk.share,
                )
            )
        return [
            Worker(w.name, w.host, w.pid, w.slots, w.started_at, tuple(doing.get(w.name, ())))
            for w in db.execute(alive)
        ]
