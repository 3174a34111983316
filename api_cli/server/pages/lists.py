"""The lists of batches and of workers, and the comparison of batches picked there."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from puzzleq.api_cli.client.wait import progress_of
from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.limits import COMPARED_BATCHES
from puzzleq.api_cli.server.pages.rendering import page
from puzzleq.api_cli.server.paging import batch_page
from puzzleq.api_cli.server.parameters import LARGEST, Paging
from puzzleq.models.errors import UsageError

router = APIRouter()

_BATCHES_A_PAGE = 25


@router.get("/")
def batches(
    caller: Who, request: Request, cursor: Annotated[int, Query(ge=0, le=LARGEST)] = 0
) -> Response:
    found, following = batch_page(caller, Paging(cursor=cursor, limit=_BATCHES_A_PAGE))
    alive = caller.workers()
    rows = [progress_of(batch, alive) for batch in found]
    return page(request, "batches.html", rows=rows, cursor=cursor, next_cursor=following)


@router.get("/workers")
def workers(caller: Who, request: Request) -> Response:
    return page(request, "workers.html", workers=caller.workers())


@router.get("/compare")
def compare(
    caller: Who, request: Request, batch: Annotated[list[str] | None, Query()] = None
) -> Response:
    if batch is None or not 2 <= len(batch) <= COMPARED_BATCHES:
        raise UsageError(f"Tick 2 to {COMPARED_BATCHES} batches that hold the same puzzles.")
    picked = sorted(map(caller.status, batch), key=lambda found: found.id)
    return page(request, "compare.html", batches=picked)
