"""One job, with its solution played step by step."""

from fastapi import Request, Response

from puzzleq.api_cli.output import drawings
from puzzleq.api_cli.output.export.table import as_text
from puzzleq.api_cli.server.access import READER, Who
from puzzleq.api_cli.server.pages.page import page
from puzzleq.api_cli.server.router import Router

route = Router(include_in_schema=False)

_SCALE = 1.75  # The player draws larger than a file does, where the screen has room.


@route("GET /batches/{batch}/jobs/{row}", READER)
def job(caller: Who, request: Request, batch: str, row: int) -> Response:
    found = caller.status(batch)
    shown = caller.job(found, row)
    frames, is_cut = drawings.first_steps(shown)
    return page(
        request,
        "job.html",
        batch=found,
        job=shown,
        cells={name: as_text(value) for name, value in shown.input.items()},
        attempts=caller.attempts(found, row),
        frames=frames,
        pictures=drawings.pictures(frames, _SCALE),
        is_cut=is_cut,
    )
