"""A report as one page that needs nothing but itself."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzleq.api_cli.output.report.page import fill
from puzzleq.api_cli.output.report.summary import KindSummary, Summary, state_of
from puzzleq.models.kinds import frames_of
from puzzleq.models.kinds.kind import Cell, Frame
from puzzleq.models.records import Job

_MAX_SIDE = 24  # Of a drawing, in cells.
_CUT = Cell("…", "faint")


class Drawing(NamedTuple):
    job: Job
    caption: str
    rows: list[Sequence[Cell]]
    columns: int


def render(summary: Summary) -> str:
    return fill("report.html", summary=summary, draw_hardest=_draw_hardest, state_of=state_of)


def _draw_hardest(summary: KindSummary) -> list[Drawing]:
    return [_draw(job) for job in summary.hardest]


def _draw(job: Job) -> Drawing:
    """The puzzle as it stands before the first move."""
    solution = job.solution if job.outcome == "solved" else None
    frame = next(frames_of(str(job.kind), str(job.puzzle), solution), Frame("", []))
    rows = [[*row[:_MAX_SIDE], _CUT] if row[_MAX_SIDE:] else row for row in frame.rows]
    if rows[_MAX_SIDE:]:
        rows[_MAX_SIDE:] = [[_CUT]]
    return Drawing(job, frame.caption, rows, max(map(len, rows), default=1))
