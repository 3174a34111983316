"""Counting results by outcome, for a server's metrics."""

from sqlalchemy import func, select

from puzzleq.models.store.database import Database
from puzzleq.models.store.tables import results


def count_outcomes(database: Database, batch_id: int) -> dict[str, int]:
    """It reads every result of the batch."""
    counts = (
        select(results.c.outcome, func.count())
        .where(results.c.batch_id == batch_id, results.c.status == "done")
        .group_by(results.c.outcome)
    )
    with database.reading() as db:
        return {outcome: count for outcome, count in db.execute(counts)}  # noqa: C416
