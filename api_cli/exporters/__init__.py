"""Writing a batch's rows as CSV, JSON Lines, an Excel workbook or Parquet."""

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from api_cli.destination import format_for, is_terminal, writing
from api_cli.exporters.table import Table
from api_cli.terminal import printable
from models.errors import UsageError
from models.records import Batch, Job

# Each format is a module of this package with `write(table, file)`. The first is the default.
FORMATS = ("csv", "jsonl", "xlsx", "parquet")
_BINARY = ("xlsx", "parquet")
_EXTENSIONS = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl"}


def choose_format(out: Path | None, format: str | None) -> str:
    """The format to export in. Raises `UsageError` if the export could not be written."""
    chosen = format_for(out, format, _EXTENSIONS)
    if chosen in _BINARY and is_terminal(out):
        raise UsageError(f"A terminal can't show {chosen}. Add `-o results.{chosen}`.")
    if chosen == "parquet" and find_spec("pyarrow") is None:
        raise UsageError(
            'Parquet needs the extra `parquet`. Run `pip install ".[parquet]"` in a clone.'
        )
    return chosen


def export(
    batch: Batch, jobs: Iterable[Job], out: Path | None, format: str, filters: str = ""
) -> int:
    """Write `jobs` to `out`, or to standard output for None, and return how many there were.

    `filters` says, as options, how the jobs were picked, if they are not the whole batch.
    """
    table = Table(batch, jobs, filters)
    exporter = import_module(f"{__name__}.{format}")
    with writing(out) as file:
        exporter.write(table, _Terminal() if is_terminal(out) else file)
    return table.rows_read


class _Terminal:
    """Stands in for the file when a person is watching, and spells out control codes."""

    def write(self, lines: bytes) -> None:
        print(*map(printable, lines.decode().split("\n")), sep="\n", end="")
