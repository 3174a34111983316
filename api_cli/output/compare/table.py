"""The table of a comparison, in the words that its formats share."""

from collections.abc import Callable
from typing import NamedTuple

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.standing import COUNTS, Standing
from puzzleq.api_cli.output.phrases import plural, printable
from puzzleq.api_cli.output.report import wording


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]  # A run's name, and then its numbers.
    caption: str


def table(comparison: Comparison, for_paper: bool = False) -> Table:
    """For a paper, the numbers of a column have one unit and the costs two decimals."""
    runs = comparison.runs
    counts = [c for c in COUNTS if c != "unsolvable" or any(run.counts[c] for run in runs)]
    header = ["run", *(name.replace("_", " ") for name in counts), comparison.unit]
    header += ["time (s)" if for_paper else "time", "nodes"]
    time, nodes = (_digits, _digits) if for_paper else (wording.seconds, wording.amount)
    rows = [
        [
            printable(run.name),
            *(f"{run.counts[name]:,}" for name in counts),
            _cell(run.mean_cost, "{:,.2f}".format),
            _cell(run.seconds, time),
            _cell(run.nodes, nodes),
        ]
        for run in runs
    ]
    if any(run.left_out for run in runs):
        _add_column(header, rows, "left out", [f"{run.left_out:,}" for run in runs])
    if any(run.is_mixed for run in runs):
        _add_column(header, rows, "found by", [", ".join(run.finders) or "-" for run in runs])
    return Table(header, rows, _caption(comparison))


def provenance(run: Standing) -> str:
    """What a reader needs to repeat the run."""
    batch = run.batch
    state = "" if batch.finished else ", unfinished"
    facts = [f"batch {batch.id}{state}", *method(run), *wording.setups(batch)]
    return printable("; ".join(facts))


def method(run: Standing) -> list[str]:
    """The run's options, and whose its results are where those leave it open."""
    facts = [wording.search(run.batch)]
    if run.is_mixed and run.found_by:
        finders = (f"{name} ({count:,})" for name, count in run.found_by.most_common())
        facts.append(f"results by {', '.join(finders)}")
    if run.left_out:
        facts.append(f"left out: {plural(run.left_out, 'job')} that auto ran in its place")
    return facts


def _add_column(header: list[str], rows: list[list[str]], name: str, cells: list[str]) -> None:
    for row, cell in zip((header, *rows), (name, *cells), strict=True):
        row.append(cell)


def _caption(comparison: Comparison) -> str:
    if not comparison.common:
        return "There are no means, as no puzzle has a solution in every run."
    return (
        f"Mean {comparison.unit}, and geometric means of CPU time and nodes generated, over the "
        f"{plural(comparison.common, 'puzzle')} that every run has a solution for."
    )


def _cell(value: float | None, spell: Callable[[float], str]) -> str:
    return "-" if value is None else spell(value)


def _digits(value: float) -> str:
    """At least three significant digits, with no exponent."""
    exponent = int(f"{value:.2e}".partition("e")[2])
    return f"{value:,.{max(2 - exponent, 0)}f}"
