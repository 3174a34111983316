"""What a job keeps between attempts, and what a worker tells of itself."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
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
