"""The cactus plot of a comparison, as a PDF file."""

from puzzleq.api_cli.reports.charts import cactus_file
from puzzleq.api_cli.reports.compare.comparison import Comparison


def render(comparison: Comparison) -> bytes:
    return cactus_file(comparison.curves(), "pdf")
