"""Submitting, following and controlling batches."""

import time
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Header, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from puzzleq.api_cli.client.wire import API
from puzzleq.api_cli.output.json import batch_as_json
from puzzleq.api_cli.server import schemas
from puzzleq.api_cli.server.access import Caller, Who
from puzzleq.api_cli.server.limits import WAIT_SECONDS
from puzzleq.api_cli.server.paging import batch_page
from puzzleq.api_cli.server.parameters import Change, Paging, Retry, Submission
from puzzleq.api_cli.server.schemas import gives
from puzzleq.api_cli.server.streams import Body, Upload
from puzzleq.models.errors import UsageError
from puzzleq.models.records import Batch

router = APIRouter(prefix="/batches", tags=["batches"])

_A_FILE = {"requestBody": {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}
_LONGEST_POLL_SECONDS = 0.25


@router.post("", openapi_extra=_A_FILE, **gives(schemas.NewBatch, 201))
def submit(
    caller: Who,
    request: Request,
    response: Response,
    options: Annotated[Submission, Query()],
    idempotency_key: Annotated[str | None, Header(description="A repeat stores nothing.")] = None,
) -> dict[str, Any]:
    """Store and queue the puzzles in the body, which is a file in any input format."""
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise UsageError("Send the file itself as the body, as `curl --data-binary @FILE` does.")
    warnings: list[str] = []
    with caller.service.uploads.place():
        file = Upload(Body(request, caller), options.filename)
        from_stored = options.from_batch is not None and not file.peek(1)
        batch = caller.status(
            options.submit(caller, None if from_stored else file, warnings.append)
        )
    response.headers["Location"] = f"{API}/batches/{batch.id}"
    return batch_as_json(batch) | ({"warnings": warnings} if warnings else {})


@router.get("", **gives(schemas.BatchPage))
def batches(caller: Who, paging: Annotated[Paging, Query()]) -> dict[str, Any]:
    """The batches, newest first."""
    page, cursor = batch_page(caller, paging)
    return {"batches": list(map(batch_as_json, page)), "next_cursor": cursor}


@router.get("/{batch}", **gives(schemas.Batch))
async def status(
    caller: Who,
    request: Request,
    batch: str,
    wait: Annotated[float, Query(ge=0, le=WAIT_SECONDS)] = 0,
) -> dict[str, Any]:
    """One batch, as soon as it is finished or `wait` seconds have passed."""
    found, started = await run_in_threadpool(caller.status, batch), time.monotonic()
    if wait and not found.finished:
        with caller.service.waiting.place():
            while not found.finished and (waited := time.monotonic() - started) < wait:
                await anyio.sleep(min(0.005 + waited / 10, _LONGEST_POLL_SECONDS, wait - waited))
                if caller.service.stopping.is_set() or await request.is_disconnected():
                    break
                found = await run_in_threadpool(_look_again, caller, found)
    return batch_as_json(found)


def _look_again(caller: Caller, batch: Batch) -> Batch:
    caller.confirm()
    return caller.status(batch)


@router.post("/{batch}/cancel", **gives(schemas.ChangedBatch))
def cancel(caller: Who, batch: str) -> dict[str, Any]:
    """Cancel the unfinished jobs. Gives the batch, with their number as `jobs`."""
    found = caller.status(batch)
    return {"jobs": caller.cancel(found)} | batch_as_json(caller.status(found))


@router.post("/{batch}/retry", **gives(schemas.ChangedBatch))
def retry(
    caller: Who, batch: str, query: Annotated[Retry, Query()], body: Retry | None = None
) -> dict[str, Any]:
    """Queue jobs again. Gives the batch, with their number as `jobs`."""
    options = query.model_dump() | (body.model_dump(exclude_unset=True) if body else {})
    found = caller.status(batch)
    return {"jobs": caller.retry(found, **options)} | batch_as_json(caller.status(found))


@router.post("/{batch}/pause", **gives(schemas.Batch))
def pause(caller: Who, batch: str) -> dict[str, Any]:
    """Hold the batch, and free its slots."""
    return batch_as_json(caller.pause(batch))


@router.post("/{batch}/resume", **gives(schemas.Batch))
def resume(caller: Who, batch: str) -> dict[str, Any]:
    """Lift a pause."""
    return batch_as_json(caller.resume(batch))


@router.patch("/{batch}", **gives(schemas.Batch))
def change(
    caller: Who, batch: str, priority: int | None = None, body: Change | None = None
) -> dict[str, Any]:
    """Set the priority, which is in the query or the body."""
    if (chosen := body.priority if body else priority) is None:
        raise UsageError('Give the new priority: ?priority=1, or the body {"priority": 1}.')
    return batch_as_json(caller.priority(batch, chosen))


@router.delete("/{batch}", status_code=204)
def delete(caller: Who, batch: str) -> None:
    """Stop the batch, and remove it with its results."""
    caller.delete(batch)
