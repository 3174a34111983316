"""A file beside an SQLite database that holds some of the disk back, for when it is full.

Even a deletion must write before it frees anything. The file's first block is never given up: a
worker that can't write to the database leaves its note there.
"""

import json
import mmap
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from puzzleq.models.private_files import make_file

_BYTES = 16 << 20
_NOTE_BYTES = 4096


class Reserve:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._path = database.with_name(f"{database.name}-reserve")

    def fill(self) -> None:
        """Take the space, if none is held and the disk can spare it."""
        with suppress(OSError):
            if self._size() <= _NOTE_BYTES:
                size = min(_BYTES, shutil.disk_usage(self._path.parent).free // 4)
                make_file(self._path, self._database.stat().st_mode)
                with self._path.open("ab") as file:
                    if hasattr(os, "posix_fallocate"):
                        os.posix_fallocate(file.fileno(), 0, max(size, _NOTE_BYTES))
                    else:
                        file.write(bytes(max(size, _NOTE_BYTES)))

    def give_up(self, size: int = _BYTES) -> None:
        with suppress(OSError):
            if self._size() > _NOTE_BYTES:
                os.truncate(self._path, max(self._size() - size, _NOTE_BYTES))

    def write_note(self, note: dict[str, Any] | None) -> None:
        text = json.dumps(note).encode()[:_NOTE_BYTES].ljust(_NOTE_BYTES, b"\0")
        with suppress(OSError, ValueError), self._path.open("r+b", buffering=0) as file:
            if os.statvfs(file.fileno()).f_bavail == 0:
                file.write(text)  # Where blocks are copied on writing, a mapping would crash.
            else:
                with mmap.mmap(
                    file.fileno(), _NOTE_BYTES
                ) as block:  # A file-size limit allows this.
                    block[:] = text

    def read_note(self) -> dict[str, Any] | None:
        with suppress(OSError, ValueError), self._path.open("rb") as file:
            note: dict[str, Any] | None = json.loads(file.read(_NOTE_BYTES).rstrip(b"\0"))
            return note
        return None

    def _size(self) -> int:
        return self._path.stat().st_size if self._path.exists() else 0
