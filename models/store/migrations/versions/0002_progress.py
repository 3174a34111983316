"""How far a chunk's activity is, as a number."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("chunks", sa.Column("share", sa.Double))
    op.add_column("results", sa.Column("solution_cost", sa.BigInteger))
