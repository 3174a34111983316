"""The summary of a batch. The modules `text`, `json` and `html` each render it."""

from api_cli.reports.summariser import summarise
from api_cli.reports.summary import Summary

__all__ = ["Summary", "summarise"]
