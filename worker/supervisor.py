"""A worker's main process: it keeps the pool full, says that it is alive, and rescues jobs."""

import logging
import os
import signal
import socket
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from types import FrameType

from puzzleq.models.errors import Unreachable, UsageError
from puzzleq.models.records import Worker
from puzzleq.models.settings import Settings, cache_folder
from puzzleq.models.store import rescue, workers
from puzzleq.models.store.deletion import clear_away
from puzzleq.models.store.dispatch import dispatch, is_due
from puzzleq.models.store.schema import open_database, queue_name
from puzzleq.worker.broker import Broker
from puzzleq.worker.cores import usable_cores
from puzzleq.worker.outage import Outage
from puzzleq.worker.outfit import Outfit
from puzzleq.worker.pool import Death, Pool
from puzzleq.worker.slot import STOP_SIGNALS

_ROUND_SECONDS = 0.25
_UNCLAIMED_SECONDS = 2.0  # Each message is for an idle slot, so one this old has been lost.
_GRACE_SECONDS = 2.0  # After an outage, how long slots get to renew leases that ran out in it.
_SOLVERS_SECONDS = 1.0  # How often the outside solvers' files are looked at.
_EXIT_SECONDS = 2.5  # From a stop signal to the end, whatever hangs.

log = logging.getLogger("puzzleq")


def run_worker(settings: Settings, slots: int | None = None, parent: int | None = None) -> None:
    """Work until SIGTERM or SIGINT comes or, if given, the process `parent` ends."""
    _require_writable_cache()
    handlers = {number: signal.getsignal(number) for number in (*STOP_SIGNALS, signal.SIGALRM)}
    try:
        Supervisor(settings, slots or usable_cores(), parent).run()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _require_writable_cache() -> None:
    """A filled cache may be read-only, but an empty read-only cache is a mistake."""
    folder = cache_folder()
    if os.access(folder / "compiled", os.R_OK):
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(
            f"Can't write to {folder}: {error.strerror}. Set PUZZLEQ_CACHE to another folder."
        ) from error


class Supervisor:
    """Has one thread and solves nothing, so it can fork safely and no puzzle can crash it."""

    def __init__(self, settings: Settings, slots: int, parent: int | None) -> None:
        host = socket.gethostname()
        self._name = f"{host}-{os.getpid()}"
        self._settings = settings
        outfit = self._outfit = Outfit(settings.home)
        self._reported = Worker(
            self._name, host, os.getpid(), slots, time.time(), (), None, outfit.abilities
        )
        self._slots = slots
        self._parent = parent
        self._database = open_database(settings)
        self._queue = queue_name(self._database)
        self._broker = Broker(settings, self._queue, outfit.profile)
        self._pool = Pool(self._database, self._broker, outfit, self._name, slots)
        self._database_outage, self._broker_outage = Outage("database"), Outage("broker")
        self._publish_outage, self._pool_outage = Outage("queue"), Outage("pool of slots")
        self._deaths: list[Death] = []  # Kept until they are recorded in the database.
        self._is_stopping = False
        self._reported_at = self._published_at = self._rescue_from = 0.0
        self._outfitted_at = time.monotonic()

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
        self._follow_solvers()
        with self._broker_outage.tolerated():
            self._broker.check()
        if self._broker_outage.cause:  # An idle slot could wait for ever on a dead connection.
            self._pool.ask_to_stop(only_idle=True)
            self._pool.forget_false_starts()
        elif not self._is_stopping:
            self._pool.fill()
        self._pool_outage.set(self._pool.fault)
        with self._database_outage.tolerated():
            self._report_alive()
            self._requeue_after_deaths()
            self._pool.watch()
            self._requeue_expired()
            if self._reported.slots:
                self._publish()
            clear_away(self._database)

    def _follow_solvers(self) -> None:
        """A solver is run from its files, so the worker must offer what they define now."""
        if time.monotonic() < self._outfitted_at + _SOLVERS_SECONDS:
            return
        outfit, self._outfitted_at = Outfit(self._settings.home), time.monotonic()
        if outfit.solvers.faults != self._outfit.solvers.faults:
            for warning in outfit.solvers.warnings():
                log.warning("%s", warning)
        elif outfit.abilities == self._outfit.abilities:
            return
        log.info("The outside solvers have changed. Each slot is replaced once it is idle.")
        self._broker.close()
        self._outfit, self._broker = outfit, Broker(self._settings, self._queue, outfit.profile)
        self._pool.change_outfit(self._broker, outfit)

    def _report_alive(self) -> None:
        silence_allowed = workers.silence_allowed(self._database)
        fault = self._broker_outage.cause or self._pool_outage.cause
        obstacle = fault or self._publish_outage.cause or next(iter(self._pool.obstacles()), None)
        slots, abilities = 0 if fault else self._slots, self._outfit.abilities
        state = replace(self._reported, slots=slots, obstacle=obstacle, abilities=abilities)
        if state == self._reported and time.monotonic() < self._reported_at + silence_allowed / 4:
            return
        workers.report_alive(self._database, state)
        self._reported, now = state, time.monotonic()
        if self._reported_at and now > self._reported_at + silence_allowed * 0.75:
            self._rescue_from = now + _GRACE_SECONDS
        self._reported_at = now
        with self._database.reading() as db:
            if ended := self._database.driver.end_frozen_clients(db):
                log.warning("Disconnected %d frozen process(es) from the database.", ended)

    def _requeue_after_deaths(self) -> None:
        while self._deaths:
            how, lease, row, overrun = self._deaths[0]
            if overrun:
                rescue.settle_overrun(self._database, *overrun)
                log.warning("Killed a slot that was stuck on row %d: %s.", *overrun[1:3])
            if row and not self._is_stopping:
                how = how or "exited"
            else:
                row = None
            crash = lease and rescue.requeue_crashed(self._database, lease, row, how or "")
            self._deaths.pop(0)
            if crash and crash.crashes:
                fate = "failed" if crash.crashes >= rescue.MAX_CRASHES else "is queued again alone"
                log.warning("A slot %s on row %d of batch %d, which %s.", how, row, crash[0], fate)
            elif how and not self._is_stopping and not self._pool.fault:
                log.warning("A slot %s between jobs. Another takes its place.", how)

    def _requeue_expired(self) -> None:
        if time.monotonic() >= self._rescue_from:
            for batch_id, worker, size in rescue.requeue_expired(self._database):
                message = "The lease of %s ran out. Queued %d job(s) of batch %d again."
                log.warning(message, worker, size, batch_id)

    def _publish(self) -> None:
        if lost := rescue.requeue_unclaimed(self._database, _UNCLAIMED_SECONDS):
            log.info("Queued %d unclaimed chunk(s) again.", lost)
        abilities = self._reported.abilities
        if is_due(self._database, abilities) and (messages := dispatch(self._database, abilities)):
            with self._publish_outage.tolerated():
                self._broker.publish(messages)
            self._published_at = time.monotonic()
        elif time.monotonic() > self._published_at + 2 * _UNCLAIMED_SECONDS:
            self._publish_outage.set(None)  # There is nothing left to send, so it can't fail.

    def _begin_to_stop(self, number: int = 0, frame: FrameType | None = None) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            signal.signal(signal.SIGALRM, self._give_up)
            signal.setitimer(signal.ITIMER_REAL, _EXIT_SECONDS)
            self._pool.ask_to_stop()

    def _finish_stopping(self) -> None:
        self._deaths += self._pool.stop()
        with suppress(Unreachable):  # If the database is down, the leases expire instead.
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
