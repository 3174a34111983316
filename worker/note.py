"""What a slot is doing, in memory that its parent can still read once it has died."""

import mmap
import secrets

from puzzleq.models.store.leases import Lease

_NUMBERS_BYTES = 24
_OBSTACLE_BYTES = 1000


class Note:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        memory = memoryview(mmap.mmap(-1, _NUMBERS_BYTES + _OBSTACLE_BYTES))
        numbers, self._text = memory[:_NUMBERS_BYTES].cast("q"), memory[_NUMBERS_BYTES:]
        self._chunk_and_token = numbers[:2]
        self.row = numbers[2:]  # Its one item tells who is to blame for a crash.

    def start(self, chunk_id: int) -> Lease:
        """Note a fresh lease. This comes before the claim, so that no claim goes unnoted."""
        lease = Lease(chunk_id, secrets.randbits(63), self._worker)
        self._chunk_and_token[1], self._chunk_and_token[0] = lease.token, lease.chunk_id
        return lease

    def clear(self) -> None:
        self._chunk_and_token[0] = 0
        self.obstacle = None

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
