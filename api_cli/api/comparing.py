"""From the jobs of some batches to their comparison."""

from collections.abc import Iterable, Sequence

from puzzleq.api_cli.api.report import Report
from puzzleq.api_cli.common.comparison_formats import COMPARISON_EXTENSIONS
from puzzleq.api_cli.common.output_files import Out, as_target, format_for
from puzzleq.api_cli.reports import compare as comparisons
from puzzleq.models.records import Batch, Job


def choose_format(out: Out | None, format: str | None) -> str:
    """The format to write. A bad `out` is refused now, before any work."""
    return format_for(as_target("-" if out is None else out), format, COMPARISON_EXTENSIONS)


def compare(runs: Sequence[tuple[Batch, Iterable[Job]]], format: str) -> Report:
    return Report(comparisons.compare(runs), comparisons.__name__, format, COMPARISON_EXTENSIONS)
