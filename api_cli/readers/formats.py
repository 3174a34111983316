"""Telling a file's format by its content, and handing it to that format's reader."""

from itertools import chain

from api_cli.readers.decoding import decode
from api_cli.readers.delimited import find_table, read_table
from api_cli.readers.json_rows import read_json, read_json_lines
from api_cli.readers.limits import Unreadable
from api_cli.readers.options import ReadOptions, Warn
from api_cli.readers.rows import Rows, garbled
from api_cli.readers.sources import Source, chunks_of


def rows_of(source: Source, options: ReadOptions, warn: Warn) -> Rows:
    blocks = decode(chunks_of(source), options.encoding, lambda t: warn(f"{source.name} {t}"))
    head = next(blocks, "")
    blocks = chain([head], blocks)
    if head.lstrip().startswith(("[", "{")):
        read = read_json_lines if source.suffix == ".jsonl" else read_json
        yield from read(blocks, lambda line, text: garbled(line, "give an object", text))
    elif table := find_table(head):
        yield from read_table(blocks, table)
    else:
        raise Unreadable("it has no header that names a puzzle's columns")
