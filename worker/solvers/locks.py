"""Taking turns at slow preparations, among a machine's processes and a process's threads."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from puzzleq.models.progress import Activity
from puzzleq.models.settings import cache_folder

# Held while importing or compiling a solver. A fork waits for it, or the child would inherit
# Python's and Numba's own locks from a thread that it does not have.
no_fork = threading.RLock()
os.register_at_fork(
    before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
)


@contextmanager
def exclusively(
    name: str, activity: Activity, notify: Callable[[Activity], object]
) -> Iterator[None]:
    """Hold the machine's lock `name`, and say `activity` while waiting for it and once held."""
    lock = FileLock(cache_folder() / "locks" / name)
    while True:
        notify(activity)
        try:
            lock.acquire(timeout=0.1, poll_interval=0.02)
            break
        except Timeout:
            continue
    try:
        yield
    finally:
        lock.release()
