"""What a slot is doing, in memory that its parent can still read once it has died or is stuck."""

import mmap
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

from puzzleq.models.store.leases import Lease

_NUMBERS_BYTES = 32
_TIMES_BYTES = 16
_OBSTACLE_BYTES = 1000


class Note:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        memory = memoryview(mmap.mmap(-1, _NUMBERS_BYTES + _TIMES_BYTES + _OBSTACLE_BYTES))
        numbers, memory = memory[:_NUMBERS_BYTES].cast("q"), memory[_NUMBERS_BYTES:]
        times, self._text = memory[:_TIMES_BYTES].cast("d"), memory[_TIMES_BYTES:]
        self._chunk_and_token, self._is_retiring = numbers[:2], numbers[3:]
        # Each of these has one item. They are set for every job, where a property costs too much.
        self.row = numbers[2:3]  # The job under way, which a crash is counted against.
        self.heard_at = times[:1]  # When the slot last went into a plug-in's code, or 0 outside it.
        self.time_limit = times[1:]

    def start(self, chunk_id: int, token: int | None = None) -> Lease:
        """Note a lease. This comes before the claim, so the parent knows of every claim."""
        lease = Lease(chunk_id, secrets.randbits(63) if token is None else token, self._worker)
        self._chunk_and_token[1], self._chunk_and_token[0] = lease.token, lease.chunk_id
        return lease

    def clear(self) -> None:
        self._chunk_and_token[0] = 0
        self.obstacle = None

    @contextmanager
    def in_our_code(self) -> Iterator[None]:
        """The slot is not stuck in a plug-in meanwhile, however long a server keeps it waiting."""
        was_watched, self.heard_at[0] = self.heard_at[0], 0.0
        try:
            yield
        finally:
            self.heard_at[0] = was_watched and time.monotonic()

    def retire(self) -> None:
        """The slot is to end after its chunk. Its successor takes over any lease that it leaves."""
        self._is_retiring[0] = 1

    @property
    def is_retiring(self) -> bool:
        return bool(self._is_retiring[0])

    @property
    def lease(self) -> Lease | None:
        chunk_id, token = self._chunk_and_token
        return Lease(chunk_id, token, self._worker) if chunk_id else None

    @property
    def obstacle(self) -> str | None:
        """What stops the slot's work, or what ended it, with the fix."""
        return bytes(self._text).partition(b"\0")[0].decode(errors="ignore") or None

    @obstacle.setter
    def obstacle(self, text: str | None) -> None:
        data = (text or "").encode(errors="replace")
        self._text[:] = data[:_OBSTACLE_BYTES].ljust(_OBSTACLE_BYTES, b"\0")
