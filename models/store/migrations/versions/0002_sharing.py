"""Shares and priorities, long searches in pieces, and what a worker tells of itself."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_findings()
    _add_shares()


def _add_shares() -> None:
    op.drop_column("batches", "turn")
    for table, column in [
        ("batches", sa.Column("worked_at", sa.Double)),
        ("batches", sa.Column("priority", sa.Integer, nullable=False, server_default="0")),
        ("batches", sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false())),
        ("batches", sa.Column("owner", sa.Text)),
        ("batches", sa.Column("order_key", sa.Text)),
        ("batches", sa.Column("needs", sa.JSON, nullable=False, server_default="[]")),
        ("batches", sa.Column("setups", sa.JSON, nullable=False, server_default="[]")),
        ("batches", sa.Column("lane", sa.Text)),
        ("batches", sa.Column("spent", sa.Double, nullable=False, server_default="0")),
        ("chunks", sa.Column("turn", sa.JSON)),
        ("chunks", sa.Column("piece", sa.JSON)),
        ("chunks", sa.Column("profile", sa.Text)),
        ("chunks", sa.Column("charged_at", sa.Double)),
        ("workers", sa.Column("abilities", sa.JSON, nullable=False, server_default="[]")),
        ("workers", sa.Column("profile", sa.Text)),
    ]:
        op.add_column(table, column)
    batches = sa.table(
        "batches",
        sa.column("id"),
        sa.column("lane"),
        *(sa.column(n, sa.JSON) for n in ("kinds", "needs")),
    )
    for batch_id, kinds in op.get_bind().execute(sa.select(batches.c.id, batches.c.kinds)).all():
        values = {"needs": sorted(kinds), "lane": json.dumps([None, sorted(kinds)])}
        op.execute(batches.update().where(batches.c.id == batch_id).values(values))
    op.execute("UPDATE chunks SET state = 'waiting' WHERE state = 'published'")
    op.create_index("batches_by_key", "batches", ["order_key"], unique=True)
    is_open = sa.text(
        "state = 'ready' AND NOT paused AND total > done + failed + cancelled + invalid"
    )
    lanes = ["priority", "lane", "spent", "id"]
    op.create_index(
        "open_batches", "batches", lanes, sqlite_where=is_open, postgresql_where=is_open
    )
    op.create_table(
        "shares",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("spent", sa.Double, nullable=False),
        sa.Column("clock", sa.Double, nullable=False),
    )


def _add_findings() -> None:
    op.add_column("results", sa.Column("solution_cost", sa.BigInteger))
    op.add_column("chunks", sa.Column("share", sa.Double))
    op.add_column("workers", sa.Column("obstacle", sa.Text))
    op.add_column(
        "batches", sa.Column("crashes", sa.BigInteger, nullable=False, server_default="0")
    )
    op.execute(
        "UPDATE batches SET crashes = (SELECT count(*) FROM attempts AS a"
        " WHERE a.batch_id = batches.id AND a.cause = 'crashed' AND 'done' ="
        " (SELECT status FROM results AS r WHERE r.batch_id = a.batch_id AND r.row = a.row))"
    )
    op.create_table(
        "findings",
        sa.Column("batch_id", sa.BigInteger, primary_key=True),
        sa.Column("row", sa.BigInteger, primary_key=True),
        sa.Column("answer", sa.Text),
        sa.Column("solution", sa.Text),
        sa.Column("solution_cost", sa.BigInteger),
        sa.Column("lower_bound", sa.BigInteger),
        sqlite_with_rowid=False,
    )
