"""The formats of a comparison: those of a report, three for its table and two for its plot."""

from puzzleq.api_cli.common.formats import REPORT_EXTENSIONS, REPORT_FORMATS

_FOR_PAPERS = ("csv", "md", "tex", "svg", "pdf")

COMPARISON_FORMATS = (*REPORT_FORMATS, *_FOR_PAPERS)
COMPARISON_EXTENSIONS = REPORT_EXTENSIONS | {f".{name}": name for name in _FOR_PAPERS}
