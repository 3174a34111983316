"""Batches and jobs as `--json` prints them, and as the server gives them."""

from typing import Any

from puzzleq.models.records import RESULT_COLUMNS, Batch, Job
from puzzleq.models.search import STATUSES

BATCH_KEYS = (
    *("id", "name", "total", *STATUSES, "limits", "mismatches", "finished", "kinds"),
    *("submitted_at", "jobs_per_second", "seconds_left", "priority", "paused", "owner"),
)


def batch_as_json(batch: Batch) -> dict[str, Any]:
    return {name: getattr(batch, name) for name in BATCH_KEYS}


def job_as_json(job: Job) -> dict[str, Any]:
    own = {"row": job.row, "id": job.id, "kind": job.kind}
    return own | job.input | {name: getattr(job, name) for name in RESULT_COLUMNS}
