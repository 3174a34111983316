"""Connections, transactions and the clock, alike on SQLite and PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, Double, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

from puzzleq.models.errors import Unreachable, UsageError
from puzzleq.models.settings import Settings, without_password

CONNECT_SECONDS = 4
BUSY_SECONDS = 30

# The keys of PostgreSQL's advisory locks.
_QUEUE_LOCK = 0x70757A7A_0001
_DISPATCH_LOCK = 0x70757A7A_0002


class Now(FunctionElement[float]):
    """The Unix time by the database's clock, so that workers' clocks need not agree."""

    type = Double()
    inherit_cache = True


@compiles(Now)
def _compile_now(element: Now, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400.0)"
    return "date_part('epoch', clock_timestamp())"


class Database:
    """Hands out transactions, and turns every outage into `Unreachable`.

    SQLite has one writer at a time, so the four ways to write are the same there. On PostgreSQL
    they take locks that give the same guarantees, while workers still save side by side.
    """

    def __init__(self, settings: Settings) -> None:
        self.lease_seconds = settings.lease_seconds
        self.is_sqlite = settings.database_url.startswith("sqlite")
        # Less than a lease, so that a frozen process has lost its locks when its lease runs out.
        self._frozen_seconds = max(settings.lease_seconds / 2, 1)
        if self.is_sqlite:
            self.name = settings.database_url.removeprefix("sqlite:///")
            url = URL.create("sqlite", database=self.name)  # Parsed, a path could lose its ? or %.
            _make_folder(Path(self.name).parent)
            arguments: dict[str, Any] = {"isolation_level": None, "timeout": BUSY_SECONDS}
        else:
            self.name = without_password(settings.database_url).replace("+psycopg", "", 1)
            url = self._parse(settings.database_url)
            arguments = {
                "application_name": "puzzleq",
                "client_encoding": "utf8",
                "connect_timeout": CONNECT_SECONDS,
                "keepalives_idle": 10,
                "tcp_user_timeout": 30_000,
            }
        self._pid = os.getpid()
        self.engine = create_engine(url, connect_args=arguments, pool_pre_ping=not self.is_sqlite)
        if not self.is_sqlite:
            event.listen(self.engine, "connect", self._set_timeouts)

    def close(self) -> None:
        """Close every connection, as is needed before a fork. Later use connects again."""
        self.engine.dispose(close=self._pid == os.getpid())  # After one, they are the parent's.
        self._pid = os.getpid()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one moment, and blocks nobody."""
        with self._connection() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db
            db.commit()  # A rollback would drop psycopg's prepared statements.

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that moves no job: a heartbeat, or rows that nobody sees yet."""
        with self._connection() as db, db.begin():
            if self.is_sqlite:
                _begin_immediate(cast(sqlite3.Connection, db.connection.driver_connection))
            yield db

    @contextmanager
    def working(self) -> Iterator[Connection]:
        """A transaction that moves the jobs of one chunk. No lease is voided while it lasts."""
        with self._locking(func.pg_advisory_xact_lock_shared(_QUEUE_LOCK)) as db:
            yield db

    @contextmanager
    def dispatching(self) -> Iterator[Connection]:
        """Like `working`, but one at a time."""
        shared = func.pg_advisory_xact_lock_shared(_QUEUE_LOCK)
        with self._locking(shared, func.pg_advisory_xact_lock(_DISPATCH_LOCK)) as db:
            yield db

    @contextmanager
    def controlling(self) -> Iterator[Connection]:
        """A transaction that may void leases. Nobody else moves a job while it lasts."""
        with self._locking(func.pg_advisory_xact_lock(_QUEUE_LOCK)) as db:
            yield db

    def use_write_ahead_log(self) -> None:
        """Let SQLite read while it writes. The file keeps the setting."""
        if self.is_sqlite:
            with self._connection() as db:
                driver = cast(sqlite3.Connection, db.connection.driver_connection)
                _execute_when_free(driver, "PRAGMA journal_mode=WAL")

    def end_frozen_transactions(self) -> int:
        """Disconnect clients that fell silent inside a statement, and return how many.

        A process frozen in the middle of a COPY holds its locks, and no timeout of PostgreSQL's
        applies to it.
        """
        if self.is_sqlite:
            return 0
        frozen = text(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE application_name = 'puzzleq' AND datname = current_database()"
            " AND usename = current_user AND state = 'active' AND wait_event_type = 'Client'"
            " AND state_change < clock_timestamp() - make_interval(secs => :seconds)"
        )
        with self.writing() as db:
            return len(db.execute(frozen, {"seconds": self._frozen_seconds}).all())

    def _parse(self, text: str) -> URL:
        from psycopg import ProgrammingError
        from psycopg.conninfo import make_conninfo

        with suppress(ArgumentError, ProgrammingError, ValueError):
            url = make_url(text)
            make_conninfo("", **dict.fromkeys(url.query, ""))  # It refuses an unknown option.
            if "@" not in (url.host or ""):
                return url
        raise UsageError(
            f"PUZZLEQ_DATABASE_URL is {self.name}, which can't be read. "
            "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with %40 for @ in a password."
        )

    @contextmanager
    def _locking(self, *locks: FunctionElement[Any]) -> Iterator[Connection]:
        with self.writing() as db:
            if not self.is_sqlite:
                db.execute(select(*locks))
            yield db

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        driver = self.engine.dialect.loaded_dbapi
        if self._pid != os.getpid():
            self.close()
        try:
            with self.engine.connect() as db:
                yield db
        except (DBAPIError, driver.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            is_outage = (
                isinstance(cause, driver.OperationalError | driver.InterfaceError)
                or type(cause) is sqlite3.DatabaseError  # The file is damaged, or no database.
                or getattr(cause, "sqlstate", None) in ("25P03", "25006", "42501")
            )  # The codes: idle for too long in a transaction, read-only, and no privilege.
            if not is_outage:
                raise
            detail = str(cause).strip().partition("\n")[0].rpartition("failed: ")[2].rstrip(".")
            raise Unreachable(f"Can't use the database {self.name}: {detail}.") from error

    def _set_timeouts(self, connection: Any, record: object) -> None:
        """Nobody holds a lock for ever, and nobody waits for one for ever."""
        connection.execute(
            f"SET idle_in_transaction_session_timeout = {self._frozen_seconds * 1000:.0f};"
            f"SET lock_timeout = {(self._frozen_seconds + CONNECT_SECONDS) * 1000:.0f}"
        )
        connection.commit()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unreachable(
            f"Can't make the folder {folder}: {error.strerror}. Set PUZZLEQ_HOME to another."
        ) from error


def _begin_immediate(connection: sqlite3.Connection) -> None:
    """Take the write lock first: a transaction that has read can't wait for it."""
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        _execute_when_free(connection, "BEGIN IMMEDIATE")
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


def _execute_when_free(connection: sqlite3.Connection, statement: str) -> None:
    """Poll here, as SQLite's own wait sleeps up to 100 ms at a time and holds back signals."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.002)
