"""The slot processes of one worker.

Celery's prefork pool is not used: with no event loop, as on the file transport, its children share
a lock, and one that is killed while idle takes the lock with it and stalls the rest.
"""

import multiprocessing
import signal
import time
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from puzzleq.models.store.database import Database
from puzzleq.models.store.leases import Lease
from puzzleq.worker.broker import Broker
from puzzleq.worker.note import Note
from puzzleq.worker.outfit import Outfit
from puzzleq.worker.slot import STOP_SECONDS, STOP_SIGNALS, Slot
from puzzleq.worker.watchdog import Overrun, Watchdog

_STEADY_SECONDS = 4.0  # A slot that ends sooner, and not on a job, has made a false start.
_FALSE_STARTS_ALLOWED = 2
_LONGEST_PAUSE_SECONDS = 8.0


class Death(NamedTuple):
    how: str | None  # Completes "its process ...". None for an orderly end.
    lease: Lease | None
    row: int | None
    overrun: Overrun | None = None


@dataclass
class _Child:
    process: BaseProcess
    note: Note
    outfit: Outfit
    watchdog: Watchdog
    steady_from: float


class Pool:
    def __init__(
        self, database: Database, broker: Broker, outfit: Outfit, worker: str, size: int
    ) -> None:
        self._database = database
        self._broker = broker
        self._outfit = outfit
        self._worker = worker
        self._size = size
        self._children: list[_Child] = []
        self._left: list[Lease] = []  # Leases that retired slots have left to new ones.
        self.forget_false_starts()

    def change_outfit(self, broker: Broker, outfit: Outfit) -> None:
        """Each slot ends once it is idle, and the new ones have `outfit`."""
        self._broker, self._outfit = broker, outfit
        for child in self._children:
            child.note.retire()
        self.ask_to_stop(only_idle=True)

    def watch(self) -> None:
        for child in self._children:
            child.watchdog.look(self._database)

    def forget_false_starts(self) -> None:
        self._false_starts, self._fill_from = 0, 0.0
        self.fault: str | None = None  # Why slots keep ending, while they do.

    def obstacles(self) -> list[str]:
        """What blocks each slot that has a chunk and can't go on."""
        notes = [child.note for child in self._children if child.note.lease]
        return [obstacle for note in notes if (obstacle := note.obstacle)]

    def fill(self) -> None:
        """Start slots until there are enough. The caller must have no other thread."""
        while len(self._children) < self._size and time.monotonic() >= self._fill_from:
            # A child must inherit no connection. One to SQLite could even corrupt the file.
            self._database.close()
            self._broker.close()
            note = Note(self._worker)
            if self._left:
                lease = self._left.pop()
                note.start(lease.chunk_id, lease.token)
            slot = Slot(self._database, self._broker, self._outfit, note)
            process = multiprocessing.get_context("fork").Process(target=slot.main, daemon=True)
            signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
            try:
                process.start()
                watchdog = Watchdog(process.pid or 0, note)
                steady_from = time.monotonic() + _STEADY_SECONDS
                self._children.append(_Child(process, note, self._outfit, watchdog, steady_from))
            finally:
                signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def reap(self) -> list[Death]:
        """The slots that have ended since the last call."""
        dead = [child for child in self._children if child.process.exitcode is not None]
        self._children = [child for child in self._children if child not in dead]
        self._back_off([child for child in dead if not child.note.is_retiring])
        return [self._death_of(child) for child in dead]

    def _death_of(self, child: _Child) -> Death:
        note, code = child.note, child.process.exitcode
        if not note.is_retiring:
            return Death(_describe(code), note.lease, note.row[0] or None)
        if note.lease and code == 0 and child.outfit is self._outfit:
            self._left.append(note.lease)
            return Death(None, None, None)
        return Death(None, note.lease, None, child.watchdog.overrun)

    def _back_off(self, dead: list[_Child]) -> None:
        now = time.monotonic()
        if young := [child for child in dead if now < child.steady_from and not child.note.row[0]]:
            self._false_starts += 1
            if self._false_starts > _FALSE_STARTS_ALLOWED:
                how = _describe(young[0].process.exitcode) or "exited"
                unknown = (
                    f"Its slots keep ending at start-up. The last one {how}. Check its memory."
                )
                self.fault = young[0].note.obstacle or unknown
                pause = 2 ** min(self._false_starts, 10) / 8
                self._fill_from = now + min(pause, _LONGEST_PAUSE_SECONDS)
        elif len(self._children) == self._size and all(now > c.steady_from for c in self._children):
            self.forget_false_starts()

    def ask_to_stop(self, only_idle: bool = False) -> None:
        for child in self._children:
            if not (only_idle and child.note.lease):
                child.process.terminate()

    def kill(self) -> None:
        for child in self._children:
            child.process.kill()

    def stop(self) -> list[Death]:
        """End every slot, by force if it takes too long."""
        self.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self._children:
            wait([child.process.sentinel], max(deadline - time.monotonic(), 0))
        self.kill()
        for child in self._children:
            child.process.join()
        return self.reap() + [Death(None, lease, None) for lease in self._left]


def _describe(exit_code: int | None) -> str | None:
    if not exit_code:
        return None
    if exit_code > 0:
        return f"exited with code {exit_code}"
    names = {number.value: number.name for number in signal.Signals}
    return f"was killed by {names.get(-exit_code, f'signal {-exit_code}')}"
