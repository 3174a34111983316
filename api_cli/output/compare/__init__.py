"""Runs side by side. The module with the name of a format renders a `Comparison` in it."""

from puzzleq.api_cli.output.compare.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
