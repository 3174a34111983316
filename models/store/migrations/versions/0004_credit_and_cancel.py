"""The algorithm behind a kept solution, a cancel under way, and numbers that were kept as bytes."""

import sys

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("findings", sa.Column("algorithm", sa.Text))
    op.add_column("batches", sa.Column("stopping_until", sa.Double))
    if op.get_bind().dialect.name == "sqlite":
        _read_bytes_as_numbers()


def _read_bytes_as_numbers() -> None:
    """SQLite stored a NumPy integer from a plug-in's `check` as the bytes of its memory.

    It also took a text for a cost, which is no cost at all.
    """
    db = op.get_bind()
    for table in ("results", "findings"):
        for column in ("solution_cost", "lower_bound"):
            db.exec_driver_sql(
                f"UPDATE {table} SET {column} = NULL WHERE typeof({column}) = 'text'"
            )
            found = f"SELECT batch_id, row, {column} FROM {table} WHERE typeof({column}) = 'blob'"
            for batch_id, row, data in db.exec_driver_sql(found).all():
                db.exec_driver_sql(
                    f"UPDATE {table} SET {column} = ? WHERE batch_id = ? AND row = ?",
                    (int.from_bytes(data[:8], sys.byteorder, signed=len(data) >= 8), batch_id, row),
                )
