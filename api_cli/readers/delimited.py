"""CSV and its kin: tables as text, with any usual separator."""

import re
from collections.abc import Iterator, Mapping
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, NamedTuple

from puzzleq.api_cli.common.formulas import unguard
from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.decoding import lines_of, whole_lines
from puzzleq.api_cli.readers.limits import MAX_COLUMNS, MAX_RECORD, Unreadable
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Garbled, Header, Row, Rows

_SEPARATORS = ",;\t| "
_NO_SEPARATOR = "\0"  # Decoded text never holds it.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;]*\s*', re.IGNORECASE)
_RULE = re.compile(r"[\s:+|]*(?:[-=]{3}|:-|-:)[-=\s:+|]*")
_ROW_COUNT = re.compile(r"\([0-9]+ rows?(?: affected)?\)|[0-9]+ rows? in set.*")  # From a database.
_FILLER_STARTS = frozenset(["", *" \t\xa0#`-=:+(\ufeff"])
_OPEN_QUOTE = "a quote opens here and never closes; close it, or write it twice inside quotes"


def _private_csv_parser() -> Any:
    """A copy of the module behind `csv`, whose limit on a cell's size is the whole program's."""
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(4 * MAX_RECORD)  # `_Feed` stops sooner.
    return parser


_csv = _private_csv_parser()


class Table(NamedTuple):
    """Where a text's table starts, and how it is written."""

    lines_above: int
    separator: str

    @property
    def is_plain(self) -> bool:
        """Whether the first line is a header of several columns."""
        return self.lines_above == 0 and self.separator != _NO_SEPARATOR


def find_table(head: str, column: Mapping[str, str]) -> Table | None:
    """Look for a header at the top of a text."""
    lines = list(islice(lines_of(head), headers.HEADER_WITHIN))
    declared = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    separators = declared[1] if declared and declared[1] not in '"\r' else _SEPARATORS
    splits = [_best_split(line, separators, column) for line in lines]
    index = headers.find_header([cells for _, cells in splits], column)
    if index is None:
        return None
    separator, cells = splits[index]
    return Table(index, separator if len(cells) > 1 else _NO_SEPARATOR)


def cells_of(line: str, separator: str) -> list[str]:
    line = line.rstrip(" \r\n").replace("\r", " ")
    return list(next(_csv.reader([line], delimiter=separator, skipinitialspace=True)))


def _best_split(line: str, separators: str, column: Mapping[str, str]) -> tuple[str, list[str]]:
    splits = []
    for separator in separators:
        cells = cells_of(line, separator)
        is_prose = separator == " " and not (column or all(map(headers.our_name, cells)))
        if not is_prose and not (line.startswith("# ") and len(cells[0].strip()) > 1):
            splits.append((separator, cells[: MAX_COLUMNS + 1]))
    return max(splits, key=lambda split: headers.strength(split[1], column), default=("", []))


class _Feed:
    """The lines for a CSV reader, which would follow an open quote to the end of any file."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self.line = 1  # Where the row being read starts.
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._each_block())

    def _each_block(self) -> Iterator[Iterator[str]]:
        unfinished = 0
        for block in whole_lines(self._blocks):
            line = self.line
            yield lines_of(block)
            unfinished = unfinished + len(block) if self.line == line else 0
            if unfinished > MAX_RECORD:
                raise Unreadable(
                    f"{_OPEN_QUOTE} (a row's limit is {MAX_RECORD:,} characters)", line
                )
        self.ended = True


def read_table(blocks: Iterator[str], table: Table, options: ReadOptions, warn: Warn) -> Rows:
    feed = _Feed(blocks)
    lines = islice(feed, table.lines_above, None)
    above, separator = table
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True)
    feed.line = above + 1
    header = headers.checked_header(next(reader), feed.line)
    above += reader.line_num
    header = tuple(map(unguard, header))
    is_ours = headers.is_export(header)  # Then its spaces and line breaks are there on purpose.
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=not is_ours)
    width, header_text = len(header), "".join(header)
    # Replies are free text, whose lines may look like anything.
    may_swallow = not (
        is_ours or {"solution", "answer"} & {*options.column, *map(headers.our_name, header)}
    )
    feed.line = above = above + 1
    for cells in reader:
        line, feed.line = feed.line, above + reader.line_num
        if feed.ended:
            raise Unreadable(_OPEN_QUOTE, line)
        text = "".join(cells)
        if "\n" in text and may_swallow and _swallows_rows(cells, separator):
            may_swallow = False
            warn(f"has a cell at line {line} that seems to hold rows. Look for a stray quote.")
        if "'" in text:
            cells = list(map(unguard, cells))
        if len(cells) == width and text[:1] not in _FILLER_STARTS:
            if text != header_text:
                yield line, header, cells, cells
        elif not _is_filler(cells, header):
            yield _fitted(line, header, cells, separator)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell has a line with as many separators as a row."""
    inner = [line for cell in cells for line in cell.split("\n")[1:] if "[" not in line]
    return any(line.count(separator) == len(cells) - 1 > 0 for line in inner)


def _is_filler(cells: list[str], header: Header) -> bool:
    """Whether a row is empty, a rule, a comment, a count of rows, or the header once more."""
    text = "".join(cells).strip().removeprefix("\ufeff")
    if text in ("", "".join(header).strip()) or _RULE.fullmatch(text) or _ROW_COUNT.fullmatch(text):
        return True
    alone = len(cells) < len(header) or not "".join(cells[1:])
    return text.startswith(("```", "#") if len(cells) == 1 else "# ") and alone


def _fitted(line: int, header: Header, cells: list[str], separator: str) -> Row | Garbled:
    """The row with as many cells as its header."""
    width = len(header)
    if width < len(cells) <= MAX_COLUMNS:
        cells = _rejoin_lists(cells, separator)
    if "".join(cells[width:]).strip():
        cause = (
            f"the row has {len(cells)} cells and the header {width}; "
            f"put quotes around a value that holds {separator!r}"
        )
        return Garbled(line, cause, separator.join(cells))
    cells = cells[:width] + [""] * (width - len(cells))
    return line, header, cells, cells


def _rejoin_lists(cells: list[str], separator: str) -> list[str]:
    """Mend `[[1,2],[3,0]]` that was typed without quotes."""
    groups: list[list[str]] = []
    depth = 0
    for cell in cells:
        if depth <= 0:
            groups.append([])
            depth = 0
        groups[-1].append(cell)
        depth += cell.count("[") - cell.count("]")
    return cells if depth > 0 else [separator.join(group) for group in groups]
