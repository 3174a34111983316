"""A slot: one process of a worker's pool, running a Celery worker that takes one task at a time."""

import logging
import mmap
import os
import secrets
import signal
import threading
import time
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from puzzleq.models.errors import Unreachable
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import dispatch
from puzzleq.models.store.leases import Lease
from puzzleq.worker.broker import TASK_NAME, Broker
from puzzleq.worker.chunk import ChunkRun

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
STOP_SECONDS = 1.5  # How long a slot gets to save before it is killed.

log = logging.getLogger("puzzleq")


class Note:
    """What a slot is doing, in memory that its parent can still read once it has died."""

    def __init__(self, worker: str) -> None:
        self._worker = worker
        numbers = memoryview(mmap.mmap(-1, 24)).cast("q")
        self._chunk_and_token, self.row = numbers[:2], numbers[2:]

    def start(self, chunk_id: int) -> Lease:
        """Note a fresh lease. This comes before the claim, so that no claim goes unnoted."""
        lease = Lease(chunk_id, secrets.randbits(63), self._worker)
        self._chunk_and_token[1], self._chunk_and_token[0] = lease.token, lease.chunk_id
        return lease

    def clear(self) -> None:
        self._chunk_and_token[0] = 0

    @property
    def lease(self) -> Lease | None:
        chunk_id, token = self._chunk_and_token
        return Lease(chunk_id, token, self._worker) if chunk_id else None


class Slot:
    """Runs until it is told to stop, its parent dies, or it loses the broker."""

    def __init__(self, database: Database, broker: Broker, note: Note) -> None:
        self._database = database
        self._broker = broker
        self._note = note
        self._parent = os.getpid()
        self._run: ChunkRun | None = None

    def main(self) -> NoReturn:
        """The life of the forked process. It starts with `STOP_SIGNALS` blocked."""
        for number in STOP_SIGNALS:
            signal.signal(number, self._stop)
        threading.Thread(target=self._end_with_parent, daemon=True).start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        # Celery's own lines are one for each task, or repeat an outage that is logged here once.
        for name in ("celery", "kombu", "py.warnings"):
            logging.getLogger(name).handlers = [logging.NullHandler()]
            logging.getLogger(name).propagate = False
        logging.captureWarnings(True)
        app = self._broker.app

        def solve_chunk(chunk_id: int) -> None:
            self._solve_chunk(chunk_id)

        app.task(name=TASK_NAME)(solve_chunk)
        app.set_current()
        app.set_default()
        app.WorkController(
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()
        os._exit(0)

    def _solve_chunk(self, chunk_id: int) -> None:
        lease = self._note.start(chunk_id)
        run = self._run = ChunkRun(self._database, lease, self._note.row, self._publish_more)
        try:
            run.run()
            self._note.clear()
            if not run.is_stopping:
                self._publish_more()
        except BaseException:
            log.exception("A slot broke.")
            os._exit(1)  # The parent queues the chunk again.
        self._run = None
        if run.is_stopping:
            os._exit(0)

    def _publish_more(self) -> None:
        with suppress(Unreachable):  # The parent reports the outage, and makes up for this.
            self._broker.publish(dispatch(self._database))

    def _stop(self, number: int, frame: FrameType | None) -> None:
        if self._run is None:
            os._exit(0)
        self._run.is_stopping = True

    def _end_with_parent(self) -> None:
        while os.getppid() == self._parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)
