"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.limits import MAX_IN_MEMORY, Unreadable, require_sane_unpacking
from puzzleq.api_cli.readers.options import Warn
from puzzleq.api_cli.readers.rows import Garbled, Rows, storable, typed_row

_ZERO_PADDED = re.compile(r"0{2,}")
_EXACT_DIGITS = 10**15  # Excel rounds longer numbers.
_MOST_ROWS = 1 << 20
_CHUNK_BYTES = 1 << 20


def read_workbook(file: IO[bytes], read_text: Callable[[Iterable[str]], Rows], warn: Warn) -> Rows:
    """The table on each visible sheet. A workbook that has no header is read as lines of text."""
    try:
        with zipfile.ZipFile(file) as archive:
            _require_sane_size(archive.infolist())
            if _has_stale_formulas(archive):
                warn(
                    "has formulas that no spreadsheet has worked out, so they were read as empty "
                    "or 0. Open the workbook and save it."
                )
        with warnings.catch_warnings(action="ignore"):  # About styles, which we don't read.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield from _rows_of_sheets(sheets, read_text, warn)
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise.
        detail = storable(f"{type(error).__name__}: {error}"[:100])
        raise Unreadable(f"it is damaged or no .xlsx workbook ({detail})") from None


def _require_sane_size(parts: Sequence[zipfile.ZipInfo]) -> None:
    if not any(part.filename.startswith("xl/") for part in parts):
        raise Unreadable(
            "it is a ZIP archive but no .xlsx workbook; unpack it, or save it as .xlsx"
        )
    require_sane_unpacking(sum(p.compress_size for p in parts), sum(p.file_size for p in parts))
    if sum(p.file_size for p in parts if "worksheets/" not in p.filename) > MAX_IN_MEMORY:
        raise Unreadable(f"its shared parts pass the limit of {MAX_IN_MEMORY >> 20} MB; use CSV")


def _has_stale_formulas(archive: zipfile.ZipFile) -> bool:
    """A library that writes formulas asks for them to be worked out when the book is opened."""

    def holds(pattern: bytes, prefix: str) -> bool:
        for name in archive.namelist():
            if name.startswith(prefix):
                with archive.open(name) as part:
                    while chunk := part.read(_CHUNK_BYTES):
                        if pattern in chunk:
                            return True
        return False

    return holds(b'fullCalcOnLoad="1"', "xl/workbook") and holds(b"</f>", "xl/worksheets/")


def _rows_of_sheets(
    sheets: Sequence[Any], read_text: Callable[[Iterable[str]], Rows], warn: Warn
) -> Rows:
    tables: list[tuple[Any, int, tuple[str, ...]]] = []
    others = []
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state them wrongly.
        top = [_texts(cells) for cells in islice(_cells(sheet), headers.HEADER_WITHIN)]
        at = headers.find_header(top)
        if at is not None and not _is_summary(sheet, tables):
            tables.append((sheet, at + 1, headers.checked_header(top[at], at + 1)))
        elif any(map(any, top)) and not _is_summary(sheet, tables):
            others.append(sheet)
    if not tables and others:
        yield from read_text("\t".join(_texts(cells)) for cells in _cells(others.pop(0)))
    for sheet in others:
        warn(f"has a sheet {sheet.title!r} with no header that names a puzzle; it was skipped.")
    for sheet, line, header in tables:
        prefix = f"{sheet.title}!" if len(tables) > 1 else None
        yield from _table_rows(sheet, line, header, prefix)


def _is_summary(sheet: Any, tables: Sequence[tuple[Any, int, Sequence[str]]]) -> bool:
    exported = any(headers.is_export(header) for _, _, header in tables)
    return exported and sheet.title.lower() == "summary"


def _table_rows(sheet: Any, above: int, header: tuple[str, ...], prefix: str | None) -> Rows:
    for number, cells in enumerate(islice(_cells(sheet), above, None), above + 1):
        while len(cells) > len(header) and cells[-1] is None:
            cells.pop()
        if len(cells) > len(header):  # A note beside the table.
            header = headers.checked_header([*header, *[""] * (len(cells) - len(header))], number)
        cells += [None] * (len(header) - len(cells))
        row = typed_row(f"{prefix}{number}" if prefix else number, header, cells)
        if isinstance(row, Garbled) or ("".join(row[2]).strip() and tuple(row[2]) != header):
            yield row


def _cells(sheet: Any) -> Iterator[list[Any]]:
    rows = islice(sheet.iter_rows(), _MOST_ROWS)
    while True:
        with warnings.catch_warnings(action="ignore"):
            some = [[_value(cell) for cell in row] for row in islice(rows, 64)]
        if not some:
            return
        yield from some


def _value(cell: Any) -> Any:
    """What a cell shows."""
    value = cell.value
    if type(value) is str:
        return unescape(value) if "_x" in value else value
    if type(value) in (int, float) and abs(value) >= _EXACT_DIGITS:
        return f"{value:.14E}"
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _texts(cells: Iterable[Any]) -> list[str]:
    return ["" if cell is None else storable(str(cell)) for cell in cells]
