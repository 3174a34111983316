"""One job, with its solution played step by step."""

from fastapi import APIRouter, Request, Response

from puzzleq.api_cli.output.export.table import as_text
from puzzleq.api_cli.server.access import Who
from puzzleq.api_cli.server.pages.rendering import page
from puzzleq.models.kinds import frames_of
from puzzleq.models.kinds.kind import Frame
from puzzleq.models.records import Job

router = APIRouter()

_MOST_CELLS = 60_000  # Of all frames together. It keeps a page to a few megabytes.


@router.get("/batches/{batch}/jobs/{row}")
def job(caller: Who, request: Request, batch: str, row: int) -> Response:
    found = caller.status(batch)
    shown = caller.job(found, row)
    frames, is_cut = _frames(shown)
    return page(
        request,
        "job.html",
        batch=found,
        job=shown,
        cells={name: as_text(value) for name, value in shown.input.items()},
        attempts=caller.attempts(found, row),
        frames=frames,
        is_cut=is_cut,
        columns=max((len(cells) for frame in frames for cells in frame.rows), default=1),
    )


def _frames(job: Job) -> tuple[list[Frame], bool]:
    """As many frames as fit, and whether any are left out."""
    if job.kind is None or job.puzzle is None:
        return [], False
    frames: list[Frame] = []
    cells = 0
    for frame in frames_of(job.kind, job.puzzle, job.solution):
        cells += 1 + sum(map(len, frame.rows))
        if cells > _MOST_CELLS:
            return frames, True
        frames.append(frame)
    return frames, False
