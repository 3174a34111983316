"""A slot: one process of a worker's pool, running a Celery worker that takes one task at a time."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from puzzleq.models.errors import DatabaseGone, Unreachable
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import dispatch
from puzzleq.models.store.leases import Lease
from puzzleq.worker.broker import TASK_NAME, Broker
from puzzleq.worker.chunk import ChunkRun
from puzzleq.worker.note import Note
from puzzleq.worker.outfit import Outfit
from puzzleq.worker.watchdog import end_children

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
STOP_SECONDS = 1.5  # How long a slot gets to save before it is killed.

log = logging.getLogger("puzzleq")


class _CeleryErrors(logging.Handler):
    """Catches Celery's errors, which it logs instead of raising. Its other lines are dropped."""

    def __init__(self, on_error: Callable[[object], object]) -> None:
        super().__init__(logging.ERROR)
        self._on_error = on_error

    def emit(self, record: logging.LogRecord) -> None:
        self._on_error(record.exc_info[1] if record.exc_info else record.getMessage())


class Slot:
    """Runs until it is told to stop, it retires, its parent dies, or it loses the broker."""

    def __init__(self, database: Database, broker: Broker, outfit: Outfit, note: Note) -> None:
        self._database = database
        self._broker = broker
        self._outfit = outfit
        self._note = note
        self._parent = os.getpid()
        self._run: ChunkRun | None = None
        self._is_fresh = True

    def main(self) -> NoReturn:
        """The life of the forked process. It starts with `STOP_SIGNALS` blocked."""
        for number in STOP_SIGNALS:
            signal.signal(number, self._stop)
        threading.Thread(target=self._end_with_parent, daemon=True).start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        for name in ("celery", "kombu", "py.warnings"):
            logging.getLogger(name).handlers = [_CeleryErrors(self._note_broker_error)]
            logging.getLogger(name).propagate = False
        logging.captureWarnings(True)
        if inherited := self._note.lease:
            self._solve_chunk(inherited)
        app = self._broker.app

        def solve_chunk(chunk_id: int) -> None:
            self._solve_chunk(self._note.start(chunk_id))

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

    def _solve_chunk(self, lease: Lease) -> None:
        run = self._run = ChunkRun(
            self._database, self._outfit, lease, self._note, self._publish_more, self._is_fresh
        )
        try:
            run.run()
            if not run.wants_fresh_process:
                self._note.clear()
            if self._note.is_retiring:
                end_children(os.getpid())
                os._exit(0)
            if not run.is_stopping:
                self._publish_more()
        except DatabaseGone:
            os._exit(0)  # The supervisor reports this, and exits too.
        except BaseException as error:
            log.exception("A slot failed with an unexpected error.")
            self._note.obstacle = f"Its slots fail with {error!r}. Its log has the traceback."
            os._exit(1)  # The parent queues the chunk again.
        self._run, self._is_fresh = None, run.is_fresh
        if run.is_stopping:
            os._exit(0)

    def _note_broker_error(self, error: object) -> None:
        self._note.obstacle = str(self._broker.unreachable(error))

    def _publish_more(self) -> None:
        with suppress(Unreachable):  # The supervisor reports the outage, and publishes later.
            self._broker.publish(dispatch(self._database, self._outfit.abilities))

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
