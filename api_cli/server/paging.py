"""Batches and jobs, a page at a time. Each page comes with the cursor of the next, or None."""

from itertools import islice

from puzzleq.api_cli.server.access import Caller
from puzzleq.api_cli.server.parameters import JobPaging, Paging
from puzzleq.models.records import Batch, Job, blocks


def batch_page(caller: Caller, paging: Paging) -> tuple[list[Batch], int | None]:
    """Newest first."""
    found = caller.view.newest_batches(paging.cursor or None, paging.limit + 1)
    page = found[: paging.limit]
    return page, page[-1].id if found[paging.limit :] else None


def job_page(caller: Caller, batch: Batch, paging: JobPaging) -> tuple[list[Job], int | None]:
    """In input order. A page of very long rows is shorter than its limit."""
    jobs = caller.view.jobs(batch.id, paging.wanted(), paging.cursor)
    page: list[Job] = next(blocks(islice(jobs, paging.limit)), [])
    has_more = bool(page) and any(jobs)
    return page, page[-1].row if has_more else None
