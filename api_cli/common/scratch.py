"""Temporary folders that even a killed process does not leave behind for good."""

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = ".puzzleq-{}.part"
_UNLOCKED_DRAFT_SECONDS = 3600


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder in `parent`. It is locked while in use, and any that is not is removed first."""
    for path in parent.glob(_NAME.format("?" * 12)):
        with suppress(OSError), _locked(path):
            _remove(path)
    while True:
        folder = parent / _NAME.format(secrets.token_hex(6))
        folder.mkdir(0o700)
        descriptor = None
        try:
            with suppress(OSError):  # If the file system has no locks, nobody clears it away.
                descriptor = os.open(folder, os.O_RDONLY)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            if folder.exists():  # Or else another process took it for a leftover just now.
                yield folder
                return
        finally:
            _remove(folder)
            if descriptor is not None:
                os.close(descriptor)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    """The first release has plain files for drafts, and does not lock them."""
    if path.is_file() and time.time() > path.stat().st_mtime + _UNLOCKED_DRAFT_SECONDS:
        path.unlink()
    shutil.rmtree(path, ignore_errors=True)
