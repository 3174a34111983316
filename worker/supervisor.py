"""A worker's main process: it keeps the pool full, says that it is alive, and rescues jobs."""

import logging
import os
import signal
import socket
import tempfile
import time
from contextlib import suppress
from types import FrameType

from puzzleq.models.errors import Unreachable, UsageError
from puzzleq.models.settings import Settings, cache_folder
from puzzleq.models.store import rescue, workers
from puzzleq.models.store.deletion import clear_away
from puzzleq.models.store.dispatch import dispatch, is_due
from puzzleq.models.store.schema import open_database, queue_name
from puzzleq.worker.broker import Broker
from puzzleq.worker.outage import Outage
from puzzleq.worker.pool import Death, Pool
from puzzleq.worker.slot import STOP_SIGNALS

_ROUND_SECONDS = 0.25
_UNCLAIMED_SECONDS = 2.0  # A message this old is lost, if a slot stands idle meanwhile.
_GRACE_SECONDS = 2.0  # After an outage, how long slots get to renew leases that ran out in it.
_EXIT_SECONDS = 2.5  # From a stop signal to the end, whatever hangs.

log = logging.getLogger("puzzleq")


def run_worker(settings: Settings, slots: int | None = None, parent: int | None = None) -> None:
    """Work until SIGTERM or SIGINT comes or, if given, the process `parent` ends."""
    _require_writable_cache()
    handlers = {number: signal.getsignal(number) for number in (*STOP_SIGNALS, signal.SIGALRM)}
    try:
        Supervisor(settings, slots or _usable_cores(), parent).run()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _require_writable_cache() -> None:
    """Without one, this worker would fail every job that it took."""
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"Can't write to {folder}: {error.strerror}. Set PUZZLEQ_CACHE to another folder."
        ) from error


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Supervisor:
    """It has one thread and solves nothing, so it can fork safely and no puzzle can crash it."""

    def __init__(self, settings: Settings, slots: int, parent: int | None) -> None:
        self._host = socket.gethostname()
        self._name = f"{self._host}-{os.getpid()}"
        self._slots = slots
        self._parent = parent
        self._database = open_database(settings)
        self._broker = Broker(settings, queue_name(self._database))
        self._pool = Pool(self._database, self._broker, self._name, slots)
        self._database_outage, self._broker_outage = Outage("database"), Outage("broker")
        self._deaths: list[Death] = []  # Kept until the database has heard of them.
        self._is_stopping = False
        self._reported_at = self._rescue_from = 0.0

    def run(self) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, self._begin_to_stop)
        log.info(
            "Worker %s started with %d slot(s). Database: %s. Broker: %s.",
            *(self._name, self._slots, self._database.name, self._broker.name),
        )
        try:
            while not self._is_stopping and self._parent in (None, os.getppid()):
                self._round()
                time.sleep(_ROUND_SECONDS)
        finally:
            self._begin_to_stop()
            self._finish_stopping()

    def _round(self) -> None:
        self._deaths += self._pool.reap()
        with self._broker_outage.tolerated():
            self._broker.check()
        if not self._broker_outage.is_on and not self._is_stopping:
            self._pool.fill()
        with self._database_outage.tolerated():
            self._report_alive()
            self._requeue_after_deaths()
            self._requeue_expired()
            if not self._broker_outage.is_on:
                self._publish()
            clear_away(self._database)

    def _report_alive(self) -> None:
        silence_allowed = workers.silence_allowed(self._database)
        if time.monotonic() < self._reported_at + silence_allowed / 4:
            return
        slots = 0 if self._broker_outage.is_on else self._slots
        workers.report_alive(self._database, self._name, self._host, os.getpid(), slots)
        now = time.monotonic()
        if self._reported_at and now > self._reported_at + silence_allowed * 0.75:
            self._rescue_from = now + _GRACE_SECONDS
        self._reported_at = now
        if ended := self._database.end_frozen_transactions():
            log.warning("Disconnected %d frozen process(es) from the database.", ended)

    def _requeue_after_deaths(self) -> None:
        while self._deaths:
            how, lease, row = self._deaths[0]
            if row and not self._is_stopping:
                how = how or "exited"
            else:
                row = None
            crash = lease and rescue.requeue_crashed(self._database, lease, row, how or "")
            self._deaths.pop(0)
            if crash and crash.crashes:
                fate = "failed" if crash.crashes >= rescue.MAX_CRASHES else "is queued again alone"
                log.warning("A slot %s on row %d of batch %d, which %s.", how, row, crash[0], fate)
            elif how and not self._is_stopping:
                log.warning("A slot %s between jobs. Another takes its place.", how)

    def _requeue_expired(self) -> None:
        if time.monotonic() >= self._rescue_from:
            for batch_id, worker, size in rescue.requeue_expired(self._database):
                message = "The lease of %s ran out. Queued %d job(s) of batch %d again."
                log.warning(message, worker, size, batch_id)

    def _publish(self) -> None:
        chunk_ids = dispatch(self._database) if is_due(self._database) else []
        has_idle_slot = self._pool.has_idle_slot()
        if lost := rescue.take_unclaimed(self._database, _UNCLAIMED_SECONDS, has_idle_slot):
            log.info("Publishing %d unclaimed chunk(s) again.", len(lost))
            chunk_ids += lost
        if chunk_ids:
            with self._broker_outage.tolerated():
                self._broker.publish(chunk_ids)

    def _begin_to_stop(self, number: int = 0, frame: FrameType | None = None) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            signal.signal(signal.SIGALRM, self._give_up)
            signal.setitimer(signal.ITIMER_REAL, _EXIT_SECONDS)
            self._pool.ask_to_stop()

    def _finish_stopping(self) -> None:
        self._deaths += self._pool.stop()
        with suppress(Unreachable):  # Then the leases run out instead.
            self._requeue_after_deaths()
            workers.report_gone(self._database, self._name)
        self._database.close()
        self._broker.close()
        signal.setitimer(signal.ITIMER_REAL, 0)
        log.info("Worker %s stopped.", self._name)

    def _give_up(self, number: int, frame: FrameType | None) -> None:
        self._pool.kill()
        log.warning("Worker %s stopped while waiting for a server.", self._name)
        os._exit(0)
