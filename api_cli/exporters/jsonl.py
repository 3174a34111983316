"""JSON Lines: one object for each row, with every column as a key."""

import json
from typing import Any, BinaryIO

import orjson

from api_cli.exporters.table import Table


def write(table: Table, file: BinaryIO) -> None:
    for block in table.blocks():
        rows = zip(*table.values(block), strict=True)
        file.write(b"".join([_line(dict(zip(table.header, row, strict=True))) for row in rows]))


def _line(row: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError:  # orjson takes no integer beyond 64 bits, and no lone surrogate.
        return json.dumps(row, separators=(",", ":")).encode() + b"\n"
