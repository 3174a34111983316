"""One batch: its report, its jobs and its controls."""

from importlib.util import find_spec
from typing import Literal

from fastapi import APIRouter, Request, Response

from puzzleq.api_cli.common.formats import EXPORT_FORMATS
from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.options import Change, JobPaging, Retry
from puzzleq.api_cli.server.pages.forms import Posted, checked, typed
from puzzleq.api_cli.server.pages.rendering import go_to, page
from puzzleq.api_cli.server.paging import job_page
from puzzleq.models.results import OUTCOMES, STATUSES

router = APIRouter(prefix="/batches/{batch}")

_JOBS_A_PAGE = "50"
_FORMATS = [name for name in EXPORT_FORMATS if name != "parquet" or find_spec("pyarrow")]


@router.get("")
def report(caller: Who, request: Request, batch: str, retried: int | None = None) -> Response:
    progress = caller.progress(batch)
    return page(request, "batch.html", progress=progress, formats=_FORMATS, retried=retried)


@router.get("/jobs")
def jobs(caller: Who, request: Request, batch: str) -> Response:
    asked = {name: text for name, text in request.query_params.items() if text}
    paging = checked(JobPaging, {"limit": _JOBS_A_PAGE} | asked)
    progress = caller.progress(batch)
    assert progress.batch is not None
    found, following = job_page(caller, progress.batch, paging)
    return page(
        request,
        "jobs.html",
        progress=progress,
        formats=_FORMATS,
        jobs=found,
        filters=paging.model_dump(exclude={"cursor", "limit"}),
        choices={"status": STATUSES, "outcome": OUTCOMES, "kind": progress.batch.kinds},
        cursor=paging.cursor,
        next_cursor=following,
    )


@router.get("/delete")
def ask_first(caller: Who, request: Request, batch: str) -> Response:
    return page(request, "delete.html", batch=caller.controlled(batch))


@router.post("/delete")
def delete(caller: Who, batch: str, form: Posted) -> Response:
    caller.delete(batch)
    return go_to("/")


@router.post("/{action}")
def control(
    caller: Who,
    batch: str,
    action: Literal["pause", "resume", "cancel", "retry", "priority"],
    form: Posted,
) -> Response:
    found = caller.status(batch)
    if action == "retry":
        count = caller.retry(found, **checked(Retry, typed(form)).model_dump())
        return go_to(f"/batches/{found.id}?retried={count}")
    if action == "priority":
        caller.priority(found, checked(Change, typed(form)).priority)
    else:
        {"pause": caller.pause, "resume": caller.resume, "cancel": caller.cancel}[action](found)
    return go_to(f"/batches/{found.id}")
