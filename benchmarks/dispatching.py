"""How many claims a second the store serves on PostgreSQL, with 1,000 slots that solve nothing.

    .venv/bin/python -m benchmarks.dispatching

Two processes play 500 slots each. Every slot holds a chunk, and they take turns to do what a real
one does between two chunks: save, dispatch and claim.
"""

import itertools
import multiprocessing
import statistics
import time
from collections import deque
from dataclasses import replace

from puzzleq.models.abilities import profile_of
from puzzleq.models.records import Job
from puzzleq.models.settings import Settings
from puzzleq.models.store import leases, tables, workers
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import dispatch
from puzzleq.models.store.leases import Lease
from puzzleq.models.store.schema import open_database
from tests.servers import Postgres
from tests.simulation import Slots, submit

PROCESSES, SLOTS, SECONDS = 2, 1_000, 15
JOBS = 200_000  # In all batches together. Each chunk takes one.


def fill(database: Database, count: int) -> None:
    """Store one batch, and copy its rows in SQL for the others."""
    submit(database, JOBS // count)
    with database.writing() as db:
        db.exec_driver_sql("UPDATE batches SET job_seconds = 1")
        for table, key in (
            (tables.batches, "id"),
            (tables.jobs, "batch_id"),
            (tables.chunks, "batch_id"),
        ):
            others = ", ".join(f'"{c.name}"' for c in table.c if c.name not in ("id", key))
            db.exec_driver_sql(
                f"INSERT INTO {table.name} ({key}, {others})"
                f" SELECT copy, {others} FROM {table.name}, generate_series(2, {count}) AS copy"
            )


def play(url: str, number: int) -> tuple[float, list[list[float]]]:
    """This process's claims a second, and the seconds of its saves, dispatches and claims."""
    database = open_database(Settings.load(None, url, "redis://unused"))
    slots, tokens = Slots(database, SLOTS // PROCESSES), itertools.count(number << 40)
    slots.worker = replace(slots.worker, name=f"worker-{number}")
    held: deque[tuple[Lease, leases.Claim]] = deque()
    steps: list[list[float]] = [[], [], []]
    reported = started = 0.0
    while not started or time.perf_counter() < started + SECONDS:
        if (began := time.perf_counter()) > reported + 2:
            workers.report_alive(database, slots.worker)
            began = reported = time.perf_counter()
        if len(held) == slots.worker.slots:
            started = started or began
            lease, work = held.popleft()
            leases.save(
                database, lease, work, [Job(work.jobs[0][0], *[None] * 5, "done", "solved")], 1
            )
        saved = time.perf_counter()
        for message in dispatch(database, slots.abilities, most=1):
            dispatched, lease = (
                time.perf_counter(),
                Lease(message.chunk_id, next(tokens), slots.worker.name),
            )
            held.append((lease, leases.claim(database, lease, profile_of(slots.abilities))))
            if started:
                times = began, saved, dispatched, time.perf_counter()
                for step, (before, after) in zip(steps, itertools.pairwise(times), strict=True):
                    step.append(after - before)
    return len(steps[0]) / SECONDS, steps


def main() -> None:
    print(
        "| Batches | Claims a second | Save, ms | Dispatch, ms | Claim, ms |\n"
        + "| ---: " * 5
        + "|"
    )
    with Postgres(durable=True) as postgres:
        for count in (20, 10_000):
            url = postgres.new_database()
            database = open_database(Settings.load(None, url, "redis://unused"))
            fill(database, count)
            database.close()
            with multiprocessing.get_context("fork").Pool(PROCESSES) as pool:
                played = pool.starmap(play, [(url, number) for number in range(1, PROCESSES + 1)])
            medians = [f"{statistics.median(step) * 1000:.1f}" for step in played[0][1]]
            print(f"| {count:,} | {sum(rate for rate, _ in played):.0f} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()
