"""How a call tells of its progress and its doubts. By default it prints nothing."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext

from puzzleq.models.progress import OnProgress, Progress
from puzzleq.models.records import Batch, Job

_REPORT_EVERY_ROWS = 20_000
_BETWEEN = ("puzzleq.", "httpx.", "httpcore.")  # An upload reads its rows from within httpx.


def listener(progress: bool | OnProgress) -> AbstractContextManager[OnProgress]:
    """What hears each `Progress`, for the argument `progress` of a call."""
    if callable(progress):
        return nullcontext(progress)
    if not progress:
        return nullcontext(_ignore)
    from puzzleq.api_cli.terminal.progress_bar import ProgressBar

    return ProgressBar()


def _ignore(progress: Progress) -> None:
    pass


def reading(batch: Batch, jobs: Iterable[Job], tell: OnProgress) -> Iterator[Job]:
    """`jobs`, while `tell` hears how far through a large batch they are."""
    for count, job in enumerate(jobs, 1):
        if count % _REPORT_EVERY_ROWS == 0:
            tell(Progress("reading", job.row, batch.total, batch=batch))
        yield job
    tell(Progress("finished", batch.total, batch.total, batch=batch))


def warn(message: str) -> None:
    """Issue a Python warning that points to the caller's line, not to ours."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(_BETWEEN):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)
