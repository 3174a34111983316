"""The queue as a tutorial would write it: one Celery task, one session and one commit a puzzle."""

import multiprocessing
import os
import secrets
import time
import warnings
from collections.abc import Sequence
from multiprocessing.synchronize import Event

from celery import Celery, signals
from sqlalchemy import create_engine, func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from puzzleq.models.kinds import kind_named
from puzzleq.models.options import Options
from puzzleq.worker.runner import Runner

PATIENCE_SECONDS = 300


class Base(DeclarativeBase):
    pass


class Solved(Base):
    __tablename__ = "solved"

    id: Mapped[int] = mapped_column(primary_key=True)
    puzzle: Mapped[str]
    answer: Mapped[str]
    solution: Mapped[str | None]


def puzzles_per_second(broker: str, database: str, kind: str, puzzles: Sequence[str]) -> float:
    """Time from the first task sent to the last row saved, with two processes already warm."""
    engine = create_engine(database)
    if engine.dialect.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    Base.metadata.drop_all(engine)
    Base.metadata.create_all(engine)
    queue = f"textbook-{secrets.token_hex(4)}"
    app = _app(broker, queue)

    def send_and_wait(some: Sequence[str], rows_after: int) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        for puzzle in some:
            app.send_task("solve", [kind, puzzle], ignore_result=True)
        while time.monotonic() < deadline:
            with engine.connect() as connection:
                if connection.scalar(select(func.count(Solved.id))) >= rows_after:
                    return
            time.sleep(0.05)
        raise TimeoutError("the textbook queue stalled")

    context = multiprocessing.get_context("spawn")
    ready = context.Event()
    worker = context.Process(target=_work, args=(broker, database, queue, ready))
    worker.start()
    try:
        ready.wait(PATIENCE_SECONDS)
        warm_up = puzzles[:200]
        send_and_wait(warm_up, len(warm_up))
        started = time.perf_counter()
        send_and_wait(puzzles, len(warm_up) + len(puzzles))
        return len(puzzles) / (time.perf_counter() - started)
    finally:
        worker.terminate()
        worker.join()
        engine.dispose()


def _app(broker: str, queue: str) -> Celery:
    app = Celery(broker=broker)
    app.conf.update(task_default_queue=queue, task_ignore_result=True)
    return app


def _work(broker: str, database: str, queue: str, ready: Event) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Celery says goodbye on standard output.
    warnings.simplefilter("ignore")
    app = _app(broker, queue)
    engine = create_engine(database)
    runner = Runner(Options())  # puzzleq's own solver, so that only the queues differ.

    @app.task(name="solve")
    def solve(kind_name: str, puzzle: str) -> None:
        kind = kind_named(kind_name)
        result, *_ = runner.solve(kind, kind.decode(puzzle))
        with Session(engine) as session:
            session.add(Solved(puzzle=puzzle, answer=str(result.answer), solution=result.solution))
            session.commit()

    signals.worker_ready.connect(lambda **_: ready.set(), weak=False)
    app.worker_main(["--quiet", "worker", "--concurrency=2", "--loglevel=critical"])
