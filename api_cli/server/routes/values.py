"""Whole batches and jobs, for `RemoteBackend`. These routes are not public, and may change."""

from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query, Request, Response

from puzzleq.api_cli.client import wire
from puzzleq.api_cli.output.phrases import clip
from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.parameters import LARGEST, Filters, Search
from puzzleq.api_cli.server.parsed_jobs import read_parsed
from puzzleq.api_cli.server.problems import as_problem
from puzzleq.api_cli.server.streams import Body, Download, Upload
from puzzleq.models.errors import PuzzleqError
from puzzleq.models.options import Options
from puzzleq.models.records import Order

router = APIRouter(prefix="/values", include_in_schema=False)

_LONGEST_SOURCE = 1_000


class Parsed(Search):
    source: str = ""


class Stream(Filters):
    after: Annotated[int, Query(ge=0, le=LARGEST)] = 0


def _plain(value: object) -> Response:
    return Response(wire.dumps(value), media_type="application/json")


@router.get("/options")
async def usual_options(caller: Who) -> Response:
    return _plain(caller.view.usual_options())


@router.get("/broker")
def broker(caller: Who) -> Response:
    caller.view.require_broker()
    return _plain(True)


@router.post("/batches")
def store(caller: Who, request: Request, given: Annotated[Parsed, Query()]) -> Response:
    options = Options.take(given.model_dump())
    order = Order(options, given.name, clip(given.source, _LONGEST_SOURCE), given.priority)
    with caller.service.uploads.place():
        batch_id = caller.store(read_parsed(Upload(Body(request, caller), order.source)), order)
    try:
        caller.view.publish()
    except PuzzleqError as error:
        return _plain({"id": batch_id, "warnings": [str(error)]})
    return _plain({"id": batch_id, "warnings": []})


@router.get("/batches")
def batches(caller: Who) -> Response:
    return _plain(caller.batches())


@router.get("/batch")
def batch(caller: Who, key: str) -> Response:
    """The key is in the query, as a name may hold a slash."""
    return _plain(caller.status(key))


@router.get("/batches/{batch}/jobs")
def jobs(caller: Who, batch: str, given: Annotated[Stream, Query()]) -> Response:
    found = caller.view.jobs(caller.status(batch).id, given.wanted(), given.after)

    def write(file: BinaryIO) -> None:
        try:
            file.writelines(wire.as_lines(found))
            file.write(b"[]\n")
        except PuzzleqError as error:
            file.write(wire.dumps(as_problem(error)) + b"\n")

    return Download(caller, write, "application/x-ndjson")


@router.get("/batches/{batch}/jobs/{row}")
def job(caller: Who, batch: str, row: int) -> Response:
    return _plain(caller.job(batch, row))


@router.get("/batches/{batch}/jobs/{row}/attempts")
def attempts(caller: Who, batch: str, row: int) -> Response:
    return _plain(caller.attempts(batch, row))
