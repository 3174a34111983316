"""The migrations give the schema in `models`, and opening a database never harms it."""

import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, inspect, select, text

from puzzleq.models.store import tables
from puzzleq.models.store.database import Database
from puzzleq.models.store.schema import MIGRATIONS, REVISIONS, VERSION_TABLE
from tests.released.record import restore
from tests.shared import ROOT


def defaults_differ(context, found, column, found_default, default, rendered):
    """PostgreSQL can't compare JSON values. None leaves any other type to Alembic."""
    if isinstance(column.type, JSON):
        return (found_default or "").strip("'").removesuffix("'::json") != (rendered or "").strip(
            "'"
        )
    return None


def test_the_migrations_give_the_tables_in_models(deployment):
    with deployment.database.reading() as db:
        context = MigrationContext.configure(
            db, opts={"compare_server_default": defaults_differ, "version_table": VERSION_TABLE}
        )
        assert compare_metadata(context, tables.metadata) == []
        for name, table in tables.metadata.tables.items():  # Alembic doesn't compare these.
            key = inspect(db).get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_the_migrations_give_sqlites_table_options_too(default):
    with default.database.reading() as db:
        made = dict(db.execute(text("SELECT name, sql FROM sqlite_master")).all())
    for name, table in tables.metadata.tables.items():
        options = table.dialect_options["sqlite"]
        assert ("AUTOINCREMENT" in made[name]) == options["autoincrement"]
        assert ("WITHOUT ROWID" in made[name]) != options["with_rowid"]


def test_the_list_of_revisions_is_alembics():
    newest_first = [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]
    assert list(REVISIONS) == newest_first[::-1]


def test_many_processes_can_be_the_first_to_use_a_database(deployment):
    file = deployment.write("in.csv", [{"secret": "12", "guess": "21"}])
    racers = [deployment.spawn("submit", file) for _ in range(5)]
    assert [racer.finish() for racer in racers] == [0] * 5
    assert len(deployment.client.batches()) == 5
    with deployment.database.reading() as db:
        assert len(db.execute(select(tables.queue)).all()) == 1


def test_a_database_from_a_newer_release_is_refused(deployment):
    with deployment.database.writing() as db:
        db.execute(text("UPDATE puzzleq_version SET version_num = '9999'"))
    for command in ("batches", "worker"):
        assert "newer release" in deployment.cli(command, code=2).stderr
    with deployment.database.reading() as db:
        assert db.scalar(text("SELECT version_num FROM puzzleq_version")) == "9999"


def test_a_refused_file_keeps_every_byte(default):
    default.home.mkdir()
    file = default.home / "puzzleq.db"
    for script, complaint in [
        ("CREATE TABLE jobs (title)", "another program's table 'jobs'"),
        ("CREATE TABLE puzzleq_version AS SELECT '9999' AS version_num", "newer release"),
    ]:
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(script)
        before = file.read_bytes()
        assert complaint in default.cli("status", code=2).stderr
        assert file.read_bytes() == before
    file.write_text("not a database" * 100)
    assert "not a database" in default.cli("status", code=3).stderr
    assert file.read_text() == "not a database" * 100


@pytest.mark.parametrize("is_released", [False, True])
def test_alembics_own_table_is_left_alone(deployment, is_released):
    stored = restore(deployment, ROOT / "tests/released/a3f8d9a") if is_released else {}
    database = Database(deployment.settings)
    with database.writing() as db:
        db.execute(text("DROP TABLE IF EXISTS alembic_version"))
        db.execute(text("CREATE TABLE alembic_version AS SELECT '0001' AS version_num"))
    assert len(deployment.client.batches()) == len(stored)
    with database.reading() as db:
        assert db.scalars(text("SELECT version_num FROM alembic_version")).all() == ["0001"]
    database.close()
