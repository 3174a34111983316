"""Workbooks: the cells of their sheets, and the tables in those."""

import pickle
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeAlias, cast
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from puzzleq.api_cli.input import headers, limits
from puzzleq.api_cli.input.guesses import Guesser
from puzzleq.api_cli.input.hints import Warn
from puzzleq.api_cli.input.limits import CHUNK_BYTES, MAX_COLUMNS, MAX_IN_MEMORY, Unreadable
from puzzleq.api_cli.input.rows import Garbled, Header, Rows, storable, typed_row
from puzzleq.api_cli.input.text.reader import headless_rows

Sheet: TypeAlias = Iterator[list[Any]]  # Each row, up to its last filled cell.

_ZERO_PADDED = re.compile(r"0{2,}")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_EXACT_DIGITS = 10**15  # Excel rounds longer numbers.
_MOST_ROWS = 1 << 20
_MOST_TAGS = 200_000  # In one row, which openpyxl holds whole.


def read_workbook(file: IO[bytes], format_: str, guesser: Guesser) -> Rows:
    """The table on each visible sheet. A workbook that has no header is read as lines of text."""
    tables: list[tuple[str, Sheet, int, Header]] = []
    others: list[tuple[str, Sheet]] = []
    column, warn = guesser.options.column, guesser.warn
    try:
        sheets = _xlsx_sheets(file, warn) if format_ == "xlsx" else _other_sheets(file)
        for title, sheet in sheets.items():
            if title.lower() == "summary" and any(headers.is_export(t[3]) for t in tables):
                continue
            top = list(islice(sheet, headers.HEADER_WITHIN))
            if (at := headers.find_header(list(map(_texts, top)), column)) is not None:
                header = headers.checked_header(_texts(top[at]), at + 1)
                tables.append((title, chain(top[at + 1 :], sheet), at + 1, header))
            elif any(top):
                others.append((title, chain(top, sheet)))
        if not tables and others:
            yield from headless_rows(map("\t".join, map(_texts, others.pop(0)[1])), guesser)
        for title, _ in others:
            warn(f"has a sheet {title!r} with no header that names a puzzle; it was skipped.")
        for title, sheet, line, header in tables:
            prefix = f"{title}!" if len(tables) > 1 else None
            yield from _table_rows(sheet, line, header, prefix, _puzzle_places(header, column))
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise.
        detail = storable(f"{type(error).__name__}: {error}"[:100])
        raise Unreadable(f"it is damaged or not a valid .{format_} workbook ({detail})") from None


def _puzzle_places(header: Header, column: Mapping[str, str]) -> set[int]:
    """The columns that must refuse a number which Excel may have rounded."""
    runs = headers.runs_of(header, column)
    named = {at for name, run in runs.items() if name not in ("id", "_") for at in run}
    return named | {
        at for at, name in enumerate(header) if headers.meaning(name) not in (None, "id")
    }


def _table_rows(
    sheet: Sheet, above: int, header: Header, prefix: str | None, puzzle_places: set[int]
) -> Rows:
    for number, cells in enumerate(sheet, above + 1):
        spare = len(cells) - len(header)  # Any that are over are notes beside the table.
        names = headers.checked_header(header + ("",) * spare, number) if spare > 0 else header
        cells = [_exact(cell) if at in puzzle_places else cell for at, cell in enumerate(cells)]
        cells += [None] * -spare
        row = typed_row(f"{prefix}{number}" if prefix else number, names, cells)
        if isinstance(row, Garbled) or ("".join(row[2]).strip() and tuple(row[2]) != header):
            yield row


def _exact(value: Any) -> Any:
    return f"{value:.14E}" if type(value) in (int, float) and abs(value) >= _EXACT_DIGITS else value


def _texts(cells: Iterable[Any]) -> list[str]:
    return ["" if cell is None else storable(str(_exact(cell))) for cell in cells]


def _other_sheets(file: IO[bytes]) -> dict[str, Sheet]:
    program = [sys.executable, "-P", str(Path(__file__).with_name("calamine.py"))]
    done = subprocess.run(program, stdin=file, capture_output=True)
    if done.returncode:
        cause = "it is damaged, has a password, or has a stray cell far from the rest of a sheet"
        raise Unreadable(f"{cause}; repair it, or save it as .xlsx without a password")
    return {title: iter(rows) for title, rows in pickle.loads(done.stdout).items()}


class _XlsxReader(ExcelReader):
    package: Any

    def read_strings(self) -> None:
        """As they are written. openpyxl undoes one escape, which then looks like another."""
        self.shared_strings = []
        if part := self.package.find(SHARED_STRINGS):
            for _, node in iterparse(self.archive.open(part.PartName[1:])):
                if node.tag.endswith("}si"):
                    self.shared_strings.append(cast(Any, Text).from_tree(node).content)
                    node.clear()


def _xlsx_sheets(file: IO[bytes], warn: Warn) -> dict[str, Sheet]:
    """Calamine would lose the number formats, and hold each sheet whole."""
    _survey(ZipFile(file), warn)
    with warnings.catch_warnings(action="ignore"):  # About styles, which we don't read.
        reader = _XlsxReader(file, read_only=True, data_only=True, keep_links=False)
        reader.read()
    return {s.title: _cells(s, warn) for s in reader.wb.worksheets if s.sheet_state == "visible"}


def _survey(archive: ZipFile, warn: Warn) -> None:
    """Refuse what would take too much memory, and notice formulas that have no value yet."""
    parts = archive.infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise Unreadable(
            "it is a ZIP archive but not an .xlsx workbook; unpack it, or save it as one"
        )
    packed, unpacked = sum(p.compress_size for p in parts), sum(p.file_size for p in parts)
    limits.require_sane_unpacking(packed, unpacked)
    if sum(p.file_size for p in parts if "worksheets/" not in p.filename) > MAX_IN_MEMORY:
        raise Unreadable(f"its shared parts pass the limit of {MAX_IN_MEMORY >> 20} MB; use CSV")
    is_stale = has_formulas = False
    for name in (p.filename for p in parts if p.filename.startswith("xl/work")):
        stream, tags, rows = archive.open(name), 0, 0
        while chunk := stream.read(CHUNK_BYTES):
            is_stale |= b'fullCalcOnLoad="1"' in chunk  # A library that writes formulas asks this.
            has_formulas |= b"</f>" in chunk
            *ended, rest = _ROW_END.split(chunk)
            tags, rows = rest.count(b"<") + (0 if ended else tags), rows + len(ended)
            if tags > _MOST_TAGS or rows > _MOST_ROWS:
                raise Unreadable("a sheet has more cells than a spreadsheet holds; save it as CSV")
    if is_stale and has_formulas:
        what = "formulas that no spreadsheet has calculated, so they were read as empty or 0"
        warn(f"has {what}. Open the workbook and save it.")


def _cells(sheet: Any, warn: Warn) -> Sheet:
    def filled(stored: list[dict[str, Any]], *_: object) -> list[Any]:
        cells: list[Any] = []
        for cell in (cell for cell in stored if cell["value"] is not None):
            if (column := cell["column"]) > MAX_COLUMNS:
                place = f"column {get_column_letter(column)} of {sheet.title!r}"
                warn(f"has a cell in {place}, past the limit of {MAX_COLUMNS:,}; it was skipped.")
            else:
                cells += [None] * (column - len(cells))
                cells[column - 1] = _shown(ReadOnlyCell(sheet, **cell))
        return cells

    sheet.reset_dimensions()  # Some programs state them wrongly.
    sheet._get_row = filled  # Its own pads a row up to the last cell that has a style.
    rows = islice(sheet.iter_rows(), _MOST_ROWS)
    while True:
        with warnings.catch_warnings(action="ignore"):
            some = list(map(list, islice(rows, 64)))
        if not some:
            return
        yield from some


def _shown(cell: Any) -> Any:
    if type(value := cell.value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format)) if abs(value) < _EXACT_DIGITS else value
    return unescape(value) if type(value) is str and "_x" in value else value
