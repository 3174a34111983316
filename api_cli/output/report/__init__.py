"""The summary of a batch. The modules `text`, `json` and `html` each render it."""

from puzzleq.api_cli.output.report.summariser import summarise
from puzzleq.api_cli.output.report.summary import Summary

__all__ = ["Summary", "summarise"]
