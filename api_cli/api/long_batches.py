"""Saying at once when a batch would take far longer than its user may think."""

from collections.abc import Iterable, Iterator

from puzzleq.api_cli.common.phrases import duration
from puzzleq.api_cli.readers.options import Warn
from puzzleq.models.records import NewJob
from puzzleq.models.results import Options

_QUICK_CELLS = 16  # A sliding board of up to this many is proved in a blink.
_WORTH_SAYING_SECONDS = 600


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
            "--time-limit 1 gives solutions that are only a few percent longer."
        )
