"""A comparison as one page that needs nothing but itself."""

from puzzleq.api_cli.reports.compare import conclusions
from puzzleq.api_cli.reports.compare.comparison import Comparison
from puzzleq.api_cli.reports.page import fill


def render(comparison: Comparison) -> str:
    return fill("comparison.html", comparison=comparison, compared=conclusions)
