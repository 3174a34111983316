"""Keeping a lease alive from a thread, which runs on while a kernel holds the main one."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from puzzleq.models.errors import Unreachable
from puzzleq.models.progress import Activity
from puzzleq.models.store import leases
from puzzleq.models.store.database import Database
from puzzleq.models.store.dispatch import Outlook
from puzzleq.models.store.leases import Lease

# How long a search runs before it is asked to hand over: about what a crash can lose of it, and
# how long another batch may have to wait for its slot.
TURN_SECONDS = 1.0
_LOOK_SECONDS = 0.34  # How soon a cancel or a pause is noticed.

log = logging.getLogger("puzzleq")


class Heartbeat:
    """Inside its `with` block, renews a lease and checks whether the slot should stop or yield."""

    def __init__(self, database: Database, lease: Lease, look_out: Callable[[], Outlook]) -> None:
        self.activity: Activity | None = None  # Passed on for users to see.
        self.is_void = self.must_stop = False
        self.outlook: Outlook | None = None  # Set once a turn is over, and anew after each.
        self._database = database
        self._lease = lease
        self._look_out = look_out
        self._ended = threading.Event()

    def __enter__(self) -> None:
        threading.Thread(target=self._beat, daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self._ended.set()

    def _beat(self) -> None:
        renew_every = min(self._database.lease_seconds / 4, TURN_SECONDS)
        renewed_at = looked_at = time.monotonic()
        told: Activity | None = None
        while not self.is_void and not self._ended.wait(min(_LOOK_SECONDS, renew_every)):
            activity, now = self.activity, time.monotonic()
            if activity and (told is None or told.what != activity.what):
                log.info("Busy %s.", activity.what)
            with suppress(Unreachable):
                if activity != told or now >= renewed_at + renew_every:
                    told, renewed_at = activity, now
                    leases.renew(self._database, self._lease, activity)
                must_stop = leases.must_stop(self._database, self._lease)
                self.is_void, self.must_stop = must_stop is None, bool(must_stop)
                if now >= looked_at + TURN_SECONDS:
                    self.outlook, looked_at = self._look_out(), now
