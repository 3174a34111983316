"""A comparison as one page that needs nothing but itself."""

from puzzleq.api_cli.output.compare import conclusions
from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.table import method, table
from puzzleq.api_cli.output.report.page import fill


def render(comparison: Comparison) -> str:
    template = "two_runs.html" if len(comparison.runs) == 2 else "many_runs.html"
    values = {"compared": conclusions, "method": method, "table": table(comparison)}
    return fill(template, comparison=comparison, **values)
