"""SQLite: one file, which has one writer at a time."""

import os
import shutil
import sqlite3
import stat
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, create_engine

from puzzleq.models.errors import DatabaseGone, PuzzleqError, Unreachable, UsageError
from puzzleq.models.private_files import make_file, make_folder
from puzzleq.models.store.drivers.driver import FREE_SPACE, Driver, Mode
from puzzleq.models.store.drivers.reserve import Reserve

OLDEST_VERSION = (3, 35)  # The first with RETURNING.
BUSY_SECONDS = 30
_BYTES_TO_OPEN = 256 << 10  # Even a read must create the index of the write-ahead log.
_PAGES_PER_STEP = 256
_FOR_A_GROUP = stat.S_ISGID | stat.S_IWGRP
_MAKING = (
    threading.Lock()
)  # Closing the new file would drop any lock that another thread has on it.


class SQLite(Driver):
    def __init__(self, url: str) -> None:
        if sqlite3.sqlite_version_info < OLDEST_VERSION:
            raise UsageError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and puzzleq needs 3.35 or "
                "later. Use a newer Python, or set PUZZLEQ_DATABASE_URL to a PostgreSQL database."
            )
        self.name = url.removeprefix("sqlite:///")
        self._path = Path(self.name)
        self._reserve = Reserve(self._path)
        self._inode: int | None = None
        try:
            make_folder(self._path.parent)
        except OSError as error:
            raise Unreachable(
                f"Can't make the folder {self._path.parent}: {error.strerror}. "
                "Set PUZZLEQ_HOME to another."
            ) from error
        self._make_file()
        self.engine = create_engine(
            URL.create("sqlite", database=self.name),  # Parsing could drop a ? or % in it.
            connect_args={"isolation_level": None, "timeout": BUSY_SECONDS},
            max_overflow=-1,
        )

    def open(self, first_use: Callable[[], object]) -> None:
        try:
            first_use()
        except Unreachable:
            if not self._is_disk_full():
                raise
            self._reserve.give_up(_BYTES_TO_OPEN)
            first_use()
        self._inode = self._path.stat().st_ino
        self._reserve.fill()

    def prepare(self, db: Connection, is_new: bool) -> None:
        """Turn on incremental vacuuming and write-ahead logging. The file stores both settings."""
        if is_new:
            _execute_when_free(db, "PRAGMA auto_vacuum = INCREMENTAL")
        _execute_when_free(db, "PRAGMA journal_mode = WAL")

    def identity(self, db: Connection) -> str:
        return str(self._inode)

    def require_same_database(self) -> None:
        """An open connection would go on in the deleted file, where nobody else sees it."""
        if self._inode is not None:
            with suppress(OSError):
                if self._path.stat().st_ino == self._inode:
                    return
            raise DatabaseGone(
                f"The database {self.name} was deleted or replaced while in use, and its batches "
                "with it. Start the worker again, and submit them again."
            )

    def begin(self, db: Connection, mode: Mode) -> None:
        """A writer takes the lock first: a transaction that has read can't wait for it."""
        connection = _raw(db)
        if mode == "reading":
            connection.execute("BEGIN")
            return
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            _execute_when_free(db, "BEGIN IMMEDIATE")
        finally:
            connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def explain(self, cause: Any) -> PuzzleqError | None:
        code = getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return self.unreachable(cause, "Resume or end the stopped process that holds it.")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return self.unreachable(cause, "Restore a backup, or set PUZZLEQ_HOME to a new folder.")
        if code == sqlite3.SQLITE_ERROR or not isinstance(cause, sqlite3.OperationalError):
            return None
        if code == sqlite3.SQLITE_FULL or self._is_disk_full():
            return self.unreachable("the disk is full", FREE_SPACE)
        return self.unreachable(cause, "Check its permissions, and that no disk or quota is full.")

    def make_room(self) -> None:
        self._reserve.give_up()

    def shrink(self, db: Connection, is_last_step: bool) -> None:
        connection = _raw(db)

        def ask(pragma: str) -> int:
            return int(connection.execute(f"PRAGMA {pragma}").fetchone()[0])

        # If there is no room even for this, later rows fill the free pages.
        with suppress(sqlite3.OperationalError):
            while ask("auto_vacuum") and ask("freelist_count"):
                connection.executescript(f"PRAGMA incremental_vacuum({_PAGES_PER_STEP})")
                with suppress(sqlite3.OperationalError):
                    ask("wal_checkpoint(PASSIVE)")
            if is_last_step and 4 * ask("freelist_count") > ask("page_count"):
                # A file of format 0001 must be written anew once, before it can shrink in steps.
                connection.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
        with suppress(sqlite3.OperationalError):
            ask(f"wal_checkpoint({'TRUNCATE' if is_last_step else 'PASSIVE'})")
        if is_last_step:
            self._reserve.fill()

    def leave_note(self, note: dict[str, Any] | None) -> None:
        self._reserve.write_note(note)

    def read_note(self) -> dict[str, Any] | None:
        return self._reserve.read_note()

    def _make_file(self) -> None:
        """Create the file first, as SQLite would let everyone read it. Side files copy its mode."""
        with _MAKING, suppress(OSError):  # SQLite then fails too, and that is explained.
            path = Path(os.path.realpath(self._path))
            is_for_a_group = path.parent.stat().st_mode & _FOR_A_GROUP == _FOR_A_GROUP
            make_file(path, 0o660 if is_for_a_group else 0o600)

    def _is_disk_full(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self._path.parent).free < _BYTES_TO_OPEN
        return False


def _raw(db: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, db.connection.driver_connection)


def _execute_when_free(db: Connection, statement: str) -> None:
    """Poll here, as SQLite's own wait sleeps up to 100 ms at a time and delays signals.

    Importing tenacity for this would add 78 ms to every command that writes.
    """
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            _raw(db).execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.002)
