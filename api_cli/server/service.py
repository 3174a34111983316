"""What the requests to one server share. All that lasts is in the database."""

import hmac
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from puzzleq.api_cli.client.local_backend import LocalBackend
from puzzleq.api_cli.server.limits import TRANSFERS, Limits
from puzzleq.api_cli.server.problems import Refusal
from puzzleq.models.settings import Settings
from puzzleq.models.store.schema import read_salt


class Room:
    """Holds so many slow requests of one sort, and turns the next away at once."""

    def __init__(self, size: int, what: str) -> None:
        self._places = threading.Semaphore(size)
        self._full = f"The server is at its limit of {size:,} {what}. Try again in a moment."

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise Refusal(429, self._full, {"Retry-After": "1"})
        try:
            yield
        finally:
            self._places.release()


class Service:
    def __init__(self, settings: Settings, limits: Limits) -> None:
        self.backend = LocalBackend(settings, limits.max_time_limit)
        self.database = self.backend.database
        self.home = settings.home
        self.limits = limits
        self.waiting = Room(limits.max_waiting, "waiting requests")
        self.uploads = Room(TRANSFERS, "uploads")
        self.downloads = Room(TRANSFERS, "downloads")
        self.stopping = threading.Event()
        self._salt = read_salt(self.database).encode()

    def salted_digest(self, text: str) -> str:
        """The same on each server of the database, and no help in guessing `text`."""
        return hmac.new(self._salt, text.encode(errors="replace"), "sha256").hexdigest()[:12]

    def close(self) -> None:
        self.backend.close()
