"""The report of one batch. `summary.py` gathers the figures, and each format has a module."""

from importlib import import_module
from typing import Any

from puzzleq.api_cli.output.report.summary import Summary

__all__ = ["Summary", "render"]


def render(summary: Summary, format: str) -> Any:
    """Only the format's own module is imported, as the libraries of the HTML are slow to load."""
    return import_module(f"{__name__}.{format}").render(summary)
