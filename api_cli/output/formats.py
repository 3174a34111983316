"""The names of the file formats. The first of each sort of output is its default."""

EXPORT_FORMATS = ("csv", "jsonl", "xlsx", "parquet")
REPORT_FORMATS = ("text", "json", "html")

EXPORT_EXTENSIONS = {f".{name}": name for name in EXPORT_FORMATS} | {".ndjson": "jsonl"}
REPORT_EXTENSIONS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}


_FOR_PAPERS = ("csv", "md", "tex", "svg", "pdf")

COMPARISON_FORMATS = (*REPORT_FORMATS, *_FOR_PAPERS)
COMPARISON_EXTENSIONS = REPORT_EXTENSIONS | {f".{name}": name for name in _FOR_PAPERS}
