"""The cactus plot of a comparison, as an SVG file."""

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.report.charts import cactus_file


def render(comparison: Comparison) -> str:
    return cactus_file(comparison.curves(), "svg").decode().removesuffix("\n")
