"""Summaries of one batch and comparisons of two, and their text, JSON and HTML.

The modules `text`, `json` and `html` each have `render` and `render_comparison`.
"""

from api_cli.reports.summariser import summarise
from api_cli.reports.summary import Summary

__all__ = ["Summary", "summarise"]
