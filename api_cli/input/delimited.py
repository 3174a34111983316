"""CSV and similar formats: tables as text, with any usual separator."""

import re
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, TypeAlias, cast

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.decoding import lines_of, whole_lines
from puzzleq.api_cli.input.hints import ReadOptions, Warn
from puzzleq.api_cli.input.limits import MAX_COLUMNS, MAX_RECORD, Unreadable
from puzzleq.api_cli.input.rows import Garbled, Header, Row, Rows
from puzzleq.api_cli.output.formulas import unguard

TableStart: TypeAlias = tuple[int, str]  # The number of lines above the header, and any separator.

_SEPARATORS = ",;\t| "
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;]*\s*', re.IGNORECASE)
_RULE = re.compile(r"[\s:+|]*(?:[-=]{3}|:-|-:)[-=\s:+|]*")
_ROW_COUNT = re.compile(r"\([0-9]+ rows?(?: affected)?\)|[0-9]+ rows? in set.*")  # From a database.
_FILLER_STARTS = frozenset(["", *" \t\xa0#`-=:+(\ufeff"])
_OPEN_QUOTE = "a quote opens here and never closes; close it, or write it twice inside quotes"

# A private copy of the module behind `csv`, as its limit on a cell's size is global.
_csv: Any = module_from_spec(cast(ModuleSpec, find_spec("_csv")))
_csv.__loader__.exec_module(_csv)
_csv.field_size_limit(4 * MAX_RECORD)  # `_Feed` stops sooner.


def find_table(head: str, column: Mapping[str, str]) -> TableStart | None:
    lines = list(islice(lines_of(head), headers.HEADER_WITHIN))
    declared = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    separators = declared[1] if declared and declared[1] not in '"\r' else _SEPARATORS
    splits = [_best_split(line, separators, column) for line in lines]
    if (above := headers.find_header([cells for _, cells in splits], column)) is None:
        return None
    separator, cells = splits[above]
    return above, separator if len(cells) > 1 else ""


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
        self.lines = chain.from_iterable(self._each_block(blocks))
        self.line, self.ended = 1, False  # Where the row being read starts, and if the text has.

    def _each_block(self, blocks: Iterator[str]) -> Iterator[Iterator[str]]:
        unfinished = 0
        for block in whole_lines(blocks):
            line = self.line
            yield lines_of(block)
            unfinished = unfinished + len(block) if self.line == line else 0
            if unfinished > MAX_RECORD:
                limit = f"a row's limit is {MAX_RECORD:,} characters"
                raise Unreadable(f"{_OPEN_QUOTE} ({limit})", line)
        self.ended = True


def read_table(blocks: Iterator[str], table: TableStart, options: ReadOptions, warn: Warn) -> Rows:
    feed, above, separator = _Feed(blocks), table[0], table[1] or "\0"  # No text holds that.
    lines = islice(feed.lines, above, None)
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True)
    feed.line = above + 1
    header = tuple(map(unguard, headers.checked_header(next(reader), feed.line)))
    feed.line = above = feed.line + reader.line_num
    is_ours = headers.is_export(header)  # Then its spaces and line breaks are there on purpose.
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=not is_ours)
    width, header_text = len(header), "".join(header)
    # Replies are free text, whose lines may look like anything.
    names = {*options.column, *map(headers.our_name, header)}
    may_swallow = not is_ours and names.isdisjoint(("solution", "answer"))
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
        advice = f"put quotes around a value that holds {separator!r}"
        cause = f"the row has {len(cells)} cells and the header {width}; {advice}"
        return Garbled(line, cause, separator.join(cells))
    cells = cells[:width] + [""] * (width - len(cells))
    return line, header, cells, cells


def _rejoin_lists(cells: list[str], separator: str) -> list[str]:
    """Rejoin `[[1,2],[3,0]]` that was typed without quotes."""
    groups: list[list[str]] = []
    depth = 0
    for cell in cells:
        if depth <= 0:
            groups.append([])
        groups[-1].append(cell)
        depth = max(depth, 0) + cell.count("[") - cell.count("]")
    return cells if depth > 0 else [separator.join(group) for group in groups]
