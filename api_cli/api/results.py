"""From a stream of jobs to an export or a report."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from puzzleq.api_cli import exporters
from puzzleq.api_cli.common.notations import notations_named, respelled
from puzzleq.api_cli.common.output_files import Out, as_target
from puzzleq.models.job_blocks import blocks
from puzzleq.models.puzzles import all_kinds
from puzzleq.models.records import Batch, Job, JobFilter

if TYPE_CHECKING:
    from puzzleq.api_cli.api.report import Report

Export: TypeAlias = Callable[[Batch, Iterable[Job]], int]


def plan_export(
    out: Out, format: str | None, wanted: JobFilter | None = None, notation: str | None = None
) -> Export:
    """What writes jobs to `out` and counts them. A bad `out` is refused now, before any work."""
    target = as_target(out)
    chosen = exporters.choose_format(target, format)
    filters = wanted.as_flags() if wanted else ""
    notations = notations_named(notation, (kind.name for kind in all_kinds()))
    return lambda batch, jobs: exporters.export(
        batch, respelled(jobs, notations), target, chosen, filters
    )


def report(
    batch: Batch, jobs: Iterable[Job], format: str = "text", export: Export | None = None
) -> "Report":
    """The summary of `jobs`, which `export` gets too as they pass."""
    from puzzleq.api_cli import reports
    from puzzleq.api_cli.api.report import Report
    from puzzleq.api_cli.reports.summariser import Summariser

    if export is None:
        return Report(reports.summarise(batch, jobs), reports.__name__, format)
    summariser = Summariser(batch)

    def counted() -> Iterator[Job]:
        for block in blocks(jobs):
            summariser.add(block)
            yield from block

    export(batch, counted())
    return Report(summariser.summary(), reports.__name__, format)
