"""The cactus plot of a comparison, as a PDF file."""

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.report.charts import cactus_file


def render(comparison: Comparison) -> bytes:
    return cactus_file(comparison.curves(), "pdf")
