"""Keeping a lease alive from a thread, which runs on while a kernel holds the main one."""

import logging
import threading
import time
from contextlib import suppress

from puzzleq.models.errors import Unreachable
from puzzleq.models.progress import Activity
from puzzleq.models.store import leases
from puzzleq.models.store.database import Database
from puzzleq.models.store.leases import Lease

_LOOK_SECONDS = 0.4  # How soon a cancel is noticed.

log = logging.getLogger("puzzleq")


class Heartbeat:
    """While entered, renews a lease and looks out for its being voided."""

    def __init__(self, database: Database, lease: Lease) -> None:
        self.activity: Activity | None = None  # Passed on for users to see.
        self.is_void = False
        self._database = database
        self._lease = lease
        self._ended = threading.Event()

    def __enter__(self) -> None:
        threading.Thread(target=self._beat, daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self._ended.set()

    def _beat(self) -> None:
        renew_every = self._database.lease_seconds / 4
        renewed_at = time.monotonic()
        told: Activity | None = None
        while not self.is_void and not self._ended.wait(min(_LOOK_SECONDS, renew_every)):
            activity, now = self.activity, time.monotonic()
            if activity and (told is None or told.what != activity.what):
                log.info("Busy %s.", activity.what)
            with suppress(Unreachable):
                if activity != told or now >= renewed_at + renew_every:
                    told = activity
                    self.is_void = not leases.renew(self._database, self._lease, activity)
                    renewed_at = now
                else:
                    self.is_void = not leases.is_held(self._database, self._lease)
