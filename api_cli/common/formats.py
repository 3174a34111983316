"""The names of the file formats. The first of each sort of output is its default."""

INPUT_FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx", "xls", "ods", "parquet", "text")
EXPORT_FORMATS = ("csv", "jsonl", "xlsx", "parquet")
REPORT_FORMATS = ("text", "json", "html")

EXPORT_EXTENSIONS = {f".{name}": name for name in EXPORT_FORMATS} | {".ndjson": "jsonl"}
REPORT_EXTENSIONS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}
