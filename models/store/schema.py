"""Opening a database: migrated on first use, and refused if it is newer than this release."""

import secrets
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from puzzleq.models import __version__
from puzzleq.models.errors import UsageError
from puzzleq.models.settings import Settings
from puzzleq.models.store.database import Database
from puzzleq.models.store.tables import metadata, queue

# Oldest first. Listed here so that opening an up-to-date database needn't import Alembic.
REVISIONS = ("0001", "0002")
MIGRATIONS = Path(__file__).with_name("migrations")


def open_database(settings: Settings) -> Database:
    """A database with this release's tables. Any number of processes may call this at once."""
    database = Database(settings)
    try:
        with database.reading() as db:
            is_current = _is_current(db, database.name)
        if not is_current:
            database.use_write_ahead_log()
            with database.controlling() as db:
                if not _is_current(db, database.name):
                    _upgrade(db)
    except BaseException:
        database.close()
        raise
    return database


def queue_name(database: Database) -> str:
    """The name of the broker's queue for this database."""
    with database.reading() as db:
        return str(db.scalar(select(queue.c.name)))


def _is_current(db: Connection, name: str) -> bool:
    present = set(inspect(db).get_table_names())
    if "alembic_version" not in present:
        if clashes := sorted(present & set(metadata.tables)):
            raise UsageError(
                f"The database {name} has another program's table {clashes[0]!r}. "
                "Give puzzleq a database of its own."
            )
        return False
    revision = db.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in REVISIONS:
        raise UsageError(
            f"The database {name} is in format {revision}, from a newer release of puzzleq or from "
            f"another program. Release {__version__} has left it untouched. Upgrade puzzleq."
        )
    return bool(revision == REVISIONS[-1])


def _upgrade(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    if db.scalar(select(queue.c.name)) is None:
        db.execute(insert(queue).values(name=f"puzzleq-{secrets.token_hex(8)}"))
