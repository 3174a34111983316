"""One batch: its report, its jobs and its controls."""

from importlib.util import find_spec

from fastapi import APIRouter, Request, Response

from puzzleq.api_cli.output.formats import EXPORT_FORMATS
from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.pages.forms import Posted, checked, typed
from puzzleq.api_cli.server.pages.rendering import go_to, page
from puzzleq.api_cli.server.paging import job_page
from puzzleq.api_cli.server.parameters import Change, JobPaging, Retry
from puzzleq.models.search import OUTCOMES, STATUSES

router = APIRouter(prefix="/batches/{batch}")

_JOBS_A_PAGE = "50"
_FORMATS = [name for name in EXPORT_FORMATS if name != "parquet" or find_spec("pyarrow")]


@router.get("")
def report(caller: Who, request: Request, batch: str, retried: int | None = None) -> Response:
    progress = caller.progress(batch)
    shown = {"batch": progress.batch, "progress": progress, "formats": _FORMATS}
    return page(request, "batch.html", 200, retried=retried, **shown)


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
        batch=progress.batch,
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
def delete(caller: Who, batch: str) -> Response:
    caller.delete(batch)
    return go_to("/")


@router.post("/pause")
def pause(caller: Who, batch: str) -> Response:
    return go_to(f"/batches/{caller.pause(batch).id}")


@router.post("/resume")
def resume(caller: Who, batch: str) -> Response:
    return go_to(f"/batches/{caller.resume(batch).id}")


@router.post("/cancel")
def cancel(caller: Who, batch: str) -> Response:
    caller.cancel(found := caller.status(batch))
    return go_to(f"/batches/{found.id}")


@router.post("/retry")
def retry(caller: Who, batch: str, form: Posted) -> Response:
    count = caller.retry(found := caller.status(batch), **checked(Retry, typed(form)).model_dump())
    return go_to(f"/batches/{found.id}?retried={count}")


@router.post("/priority")
def priority(caller: Who, batch: str, form: Posted) -> Response:
    return go_to(f"/batches/{caller.priority(batch, checked(Change, typed(form)).priority).id}")
