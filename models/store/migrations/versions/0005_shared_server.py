"""Browsers' sessions, owners' limits, and who submitted, paused or ranked a batch."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "browser_sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("token_digest", sa.Text, nullable=False),
        sa.Column("ends_at", sa.Double, nullable=False),
    )
    op.create_table(
        "owner_limits",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("max_rows", sa.BigInteger),
        sa.Column("max_mb", sa.BigInteger),
    )
    op.add_column("queue", sa.Column("salt", sa.Text))
    op.execute(sa.text("UPDATE queue SET salt = :salt").bindparams(salt=secrets.token_hex(32)))
    for name in ("login", "paused_by", "priority_by"):
        op.add_column("batches", sa.Column(name, sa.Text))
    op.add_column("batches", sa.Column("order_priority", sa.Integer))
    for name in ("stored_rows", "stored_bytes"):
        op.add_column("batches", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    op.create_index("batches_by_owner", "batches", ["owner", "id"])
    op.execute("UPDATE batches SET priority_by = 'an admin' WHERE priority > 0")
    op.execute(
        "UPDATE batches SET stored_rows = total, stored_bytes = (SELECT coalesce(sum("
        " length(input) + coalesce(length(label), 0) + coalesce(length(puzzle), 0)), 0)"
        " FROM jobs WHERE batch_id = batches.id) WHERE owner IS NOT NULL"
    )
