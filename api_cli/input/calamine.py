"""A program that reads an .ods or .xls workbook within a limit on its memory.

Calamine holds a sheet as one rectangle, which a stray cell makes huge, and ends its process when
memory runs out.
"""

import os
import pickle
import resource
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _shown(cells: list[Any]) -> list[Any]:
    while cells and cells[-1] == "":
        cells.pop()
    return [int(cell) if _is_whole(cell) else cell for cell in cells]


def _is_whole(cell: Any) -> bool:
    """Past 2^53, `int` would make up the last digits."""
    return type(cell) is float and cell.is_integer() and abs(cell) < 2**53


if __name__ == "__main__":
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, ((250 << 20) + 200 * os.fstat(0).st_size,) * 2)
    book, sheets = CalamineWorkbook.from_filelike(sys.stdin.buffer), {}
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            sheets[about.name] = list(map(_shown, rows))
    pickle.dump(sheets, sys.stdout.buffer)
