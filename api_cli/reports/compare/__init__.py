"""Two batches side by side. The modules `text`, `json` and `html` each render a `Comparison`."""

from puzzleq.api_cli.reports.compare.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
