"""A comparison as one page that needs nothing but itself."""

from api_cli.reports.compare import wording
from api_cli.reports.compare.comparison import Comparison
from api_cli.reports.page import fill


def render(comparison: Comparison) -> str:
    return fill("comparison.html", comparison=comparison, compared=wording)
