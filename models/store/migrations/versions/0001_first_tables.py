"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table("queue", sa.Column("name", sa.Text, primary_key=True))
    op.create_table(
        "batches",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("lease_until", sa.Double),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("retries", sa.JSON, nullable=False),
        sa.Column("kinds", sa.JSON, nullable=False),
        sa.Column("input_columns", sa.JSON, nullable=False),
        sa.Column("page_rows", sa.Integer, nullable=False),
        *(
            sa.Column(name, sa.BigInteger, nullable=False, server_default="0")
            for name in ("total", "done", "failed", "cancelled", "invalid", "limits", "mismatches")
        ),
        sa.Column("submitted_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("saved_at", sa.Double),
        sa.Column("turn", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("job_seconds", sa.Double),
        sa.Column("pace_since", sa.Double),
        sa.Column("pace_jobs", sa.BigInteger, nullable=False, server_default="0"),
        sqlite_autoincrement=True,
    )
    op.create_index("batches_by_name", "batches", ["name"], unique=True)
    op.create_index("batches_by_lease", "batches", ["lease_until"])
    op.create_table(
        "jobs",
        sa.Column("batch_id", sa.BigInteger, primary_key=True),
        sa.Column("row", sa.BigInteger, primary_key=True),
        sa.Column("label", sa.Text),
        sa.Column("kind", sa.Text),
        sa.Column("puzzle", sa.Text),
        sa.Column("expected", sa.Text),
        sa.Column("input", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "results",
        sa.Column("batch_id", sa.BigInteger, primary_key=True),
        sa.Column("row", sa.BigInteger, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text),
        sa.Column("answer", sa.Text),
        sa.Column("solution", sa.Text),
        sa.Column("optimal", sa.Boolean),
        sa.Column("lower_bound", sa.BigInteger),
        sa.Column("matches", sa.Boolean),
        sa.Column("reason", sa.Text),
        sa.Column("algorithm", sa.Text),
        sa.Column("nodes_expanded", sa.BigInteger),
        sa.Column("nodes_generated", sa.BigInteger),
        sa.Column("seconds", sa.Double),
        sa.Column("worker", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("finished_at", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "attempts",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("batch_id", sa.BigInteger, nullable=False),
        sa.Column("row", sa.BigInteger, nullable=False),
        sa.Column("worker", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("detail", sa.Text),
        sa.Column("counted", sa.Boolean, nullable=False),
    )
    op.create_index("attempts_by_job", "attempts", ["batch_id", "row"])
    op.create_table(
        "chunks",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("batch_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("spans", sa.Text, nullable=False),
        sa.Column("first_row", sa.BigInteger, nullable=False),
        sa.Column("last_row", sa.BigInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False, server_default="0"),
        sa.Column("since", sa.Double),
        sa.Column("token", sa.BigInteger),
        sa.Column("lease_until", sa.Double),
        sa.Column("worker", sa.Text),
        sa.Column("activity", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("chunks_by_state", "chunks", ["state", "batch_id", "first_row"])
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("slots", sa.Integer, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("alive_until", sa.Double, nullable=False),
    )
