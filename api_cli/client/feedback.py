"""How a call tells of its progress and its doubts. By default it prints nothing."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext

from puzzleq.api_cli.input.hints import Warn
from puzzleq.api_cli.output.phrases import duration
from puzzleq.models.messages import Message, option
from puzzleq.models.options import Options
from puzzleq.models.progress import OnProgress, Progress
from puzzleq.models.records import Batch, Job, NewJob

_REPORT_EVERY_ROWS = 20_000
_BETWEEN = ("puzzleq.", "httpx.", "httpcore.")  # An upload reads its rows from within httpx.


_QUICK_CELLS = 16  # A sliding board of up to this many is proved in a blink.
_WORTH_SAYING_SECONDS = 600


def listener(progress: bool | OnProgress) -> AbstractContextManager[OnProgress]:
    """What hears each `Progress`, for the argument `progress` of a call."""
    if callable(progress):
        return nullcontext(progress)
    if not progress:
        return nullcontext(_ignore)
    from puzzleq.api_cli.output.progress_bar import ProgressBar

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


def with_messages(on_warning: Warn) -> Warn:
    """Give a caller's function each warning as a `Message`, which it can spell in its own way."""
    return lambda text: on_warning(Message(text))


def warn(message: str) -> None:
    """Issue a Python warning that points to the caller's line, not to ours."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(_BETWEEN):
        level, frame = level + 1, frame.f_back
    warnings.warn(str(Message(message)), stacklevel=level)


def with_time_warning(new_jobs: Iterable[NewJob], options: Options, warn: Warn) -> Iterator[NewJob]:
    """`new_jobs`, and then a warning if many of them may each use up the default time limit."""
    big = 0
    for job in new_jobs:
        if job.kind == "sliding" and job.puzzle and len(job.puzzle) > 2 * _QUICK_CELLS:
            big += len(job.puzzle.partition("|")[0].replace("/", " ").split()) > _QUICK_CELLS
        yield job
    total = big * options.time_limit
    is_default = options.time_limit == Options.time_limit and options.node_limit is None
    if is_default and total >= _WORTH_SAYING_SECONDS:
        warn(
            f"{big:,} boards have over {_QUICK_CELLS} cells, and each that is not proved sooner "
            f"uses its whole {options.time_limit:g} s: up to {duration(total)} of CPU time. "
            f"{option('time_limit', 1)} gives solutions that are only a few percent longer."
        )
