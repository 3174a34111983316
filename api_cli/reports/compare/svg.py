"""The cactus plot of a comparison, as an SVG file."""

from puzzleq.api_cli.reports.charts import cactus_file
from puzzleq.api_cli.reports.compare.comparison import Comparison


def render(comparison: Comparison) -> str:
    return cactus_file(comparison.curves(), "svg").decode().removesuffix("\n")
