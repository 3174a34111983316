"""Reading a text from top to bottom. Its forms may be mixed freely."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.guesses import Guesser
from puzzleq.api_cli.readers.json_rows import is_list_of_puzzles
from puzzleq.api_cli.readers.naming import named
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.parting import is_one_word
from puzzleq.api_cli.readers.rows import Bare, Cells, Garbled, Records, Rows, garbled
from puzzleq.api_cli.readers.text import grids, pasted
from puzzleq.api_cli.readers.text.lines import Lines, TextLine, heading
from puzzleq.models.puzzles import sliding
from puzzleq.models.puzzles.kind import PuzzleError

_LINES_THAT_TELL = 24
_INNER_LIST = re.compile(r"\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]")


def text_rows(lines: Iterable[str], is_page: bool, options: ReadOptions, warn: Warn) -> Rows:
    guesser = Guesser(options, warn, has_lines=True)
    return named(_TextReader(lines, is_page, guesser).records(), guesser)


def headless_rows(lines: Iterable[str], options: ReadOptions, warn: Warn) -> Rows:
    """The rows of a table without a header. Most such tables just have other names in theirs."""
    lines = iter(lines)
    top = next(lines, "")
    rows = text_rows(chain([top], lines), False, options, warn)
    first = next(rows, None)
    is_advised = options.fields or "--fields" in getattr(first, "cause", "")
    if isinstance(first, Garbled) and pasted.is_prose(first.text) and not is_advised:
        raise headers.no_header(options.kinds(), first.line, None)
    names = re.findall(r"[^\s,;]+", top)
    if len(names) > 3 and names == list(map(str, range(len(names)))) and not options.fields:
        flag = headers.flag(sliding.KIND.fields[0].name, f"0..{names[-1]}")
        warn(f"starts with 0, 1, 2, ..., which was read as tiles. If it is a header, use {flag}.")
    return chain([first] if first else [], rows)


@dataclass
class _Entry:
    """A record that later lines may still add to."""

    line: int
    cells: Cells
    text: str = ""  # What has no names, or what is at fault.
    fault: str | None = None
    after_gap: bool = False


class _TextReader:
    def __init__(self, lines: Iterable[str], is_page: bool, guesser: Guesser) -> None:
        self._lines, self._is_page = Lines(lines), is_page
        self._guesser, self._options = guesser, guesser.options
        self._has_grids = sliding.KIND in guesser.options.kinds()
        self._entry: _Entry | None = None  # The latest.
        self._is_open = False  # Whether pairs may still join it.
        self._label: Cells = {}  # What a heading gives to the next entry.
        self._in_remark = False

    def records(self) -> Records:
        """Each record, once the next has begun."""
        lines = self._lines
        if first := lines.next_filled():
            top = list(filter(None, map(lines.text, range(2 * _LINES_THAT_TELL))))
            self._guesser.refuse_arguments(top[:_LINES_THAT_TELL], first.number)
        while lines.peek():
            after_gap = not lines.text()
            if (line := lines.next_filled()) and (entry := self._step(line, after_gap)):
                entry.cells, entry.after_gap, self._label = self._label | entry.cells, after_gap, {}
                if self._entry:
                    yield self._record(self._entry)
                self._entry, self._is_open = entry, True
        if self._entry:
            yield self._record(self._entry)

    def _record(self, entry: _Entry) -> Bare | Garbled:
        cells = pasted.with_output_named(entry.cells, self._options.column)
        if not entry.text and cells.keys() <= {"id", "answer", "expected"}:
            entry.fault = "no puzzle goes with this; put Input: above it"
        if entry.fault:
            return garbled(entry.line, entry.fault, entry.text or " ".join(cells.values()))
        return Bare(entry.line, entry.text, cells, entry.after_gap)

    def _step(self, line: TextLine, after_gap: bool) -> _Entry | None:
        """Read on from `line`, and return the entry that it begins, if any."""
        lines = self._lines
        text = pasted.without_markup(line.text)
        title, rest = heading(text), pasted.after_input_prompt(text)
        if title is not None and not (self._in_remark and title.isdigit()):
            lines.drop()
            self._label = {"id": title} if title else {}
            self._is_open = self._in_remark = False
        elif self._is_description(text):
            lines.drop()
        elif rest is not None:
            lines.replace(rest)
            self._is_open = self._in_remark = False
            return self._after_prompt()
        elif pasted.pairs_in(text):
            lines.replace(text)
            self._in_remark = pasted.has_remark(text)
            return self._named(line, after_gap)
        elif self._in_remark or pasted.is_remark(text):
            lines.drop()
            self._in_remark = True
            if after_gap and self._guesser.readings(text):
                self._warn_of_skipping(line, "an explanation")
        elif self._is_page and self._is_stray_figure(text):
            lines.drop()
            if self._guesser.readings(text):
                self._warn_of_skipping(line, "the page's heading")
        elif self._is_page and pasted.is_page_text(text):
            lines.drop()
            if pasted.assigns_a_field(text):
                self._warn_of_skipping(line, "a sentence")
        else:
            return self._unnamed(line.number)
        return None

    def _warn_of_skipping(self, line: TextLine, whole: str) -> None:
        self._guesser.warn(
            f"has a puzzle at line {line.number} that was skipped as part of {whole}. "
            "To read it, put Input: before it."
        )

    def _is_description(self, text: str) -> bool:
        """Whether a prompt belongs to a page's statement. A later `Output` is always an answer."""
        if not self._is_page or (self._entry and pasted.after_input_prompt(text) is None):
            return False
        return pasted.describes(text, self._lines.text(1) or self._lines.text(2))

    def _is_stray_figure(self, text: str) -> bool:
        """Whether a line is a number above a page's examples that starts no grid."""
        if self._entry or not pasted.is_figure(text):
            return False
        return not (grids.size_ahead(self._lines) or grids.board_of(grids.rows_ahead(self._lines)))

    def _after_prompt(self) -> _Entry | None:
        """The puzzle that follows `Input:`, unless it is made of pairs."""
        lines = self._lines
        line = lines.next_filled()
        if line is None or _says_something_else(line.text):
            return None
        if all(lines.text(at).startswith('"') and is_one_word(lines.text(at)) for at in (0, 1)):
            first = lines.take()  # One argument a line.
            lines.replace(f"{first} {lines.text()}")
        return self._unnamed(line.number)

    def _named(self, line: TextLine, after_gap: bool) -> _Entry | None:
        """The entry that the pairs on `line` begin, unless they go on with the latest."""
        try:
            cells = pasted.as_cells(self._pairs())
        except PuzzleError as error:
            return _Entry(line.number, {}, line.text, str(error))
        if (entry := self._entry) and self._is_open:
            known = entry.text and next(iter(self._guesser.readings(entry.text)), None)
            is_next = entry.text and headers.strength(list(cells), {})
            if not is_next and pasted.go_on((known or {}) | entry.cells, cells, after_gap):
                entry.cells |= cells
                return None
        return _Entry(line.number, cells)

    def _pairs(self) -> pasted.Pairs:
        """The pairs on the next line. The last value may stand on the lines below."""
        lines = self._lines
        pairs = pasted.pairs_in(lines.take())
        name, value = pairs[-1]
        if not value and (below := lines.next_filled()) and not _says_something_else(below.text):
            rows = grids.rows_ahead(lines) if name in headers.field_names() else []
            pairs[-1] = name, "\n".join(rows) if len(rows) > 1 else lines.take()
            lines.drop(len(rows) if len(rows) > 1 else 0)
        return pairs

    def _unnamed(self, number: int) -> _Entry:
        """The grid that comes next, after its size if it has one, or else the next line."""
        lines, fields = self._lines, self._options.fields
        rows = grids.rows_ahead(lines) if self._has_grids else []
        size = grids.size_ahead(lines) if self._has_grids else None
        if (size or lines.text().isdigit()) and grids.board_of(rows):
            size = None  # `2 3` is the first row.
        elif size and headers.field_names().issuperset(fields):  # Else `--fields` names that line.
            lines.drop()
            lines.next_filled()
            rows = grids.rows_ahead(lines, max(size))
        elif size or (lines.text().isdigit() and (fields or not self._entry)):
            size, rows = None, []  # It may count the puzzles.
        text = "\n".join(rows) if len(rows) > 1 else lines.take()
        lines.drop(len(rows) if len(rows) > 1 else 0)
        if text.startswith("[[") and is_list_of_puzzles(text):  # A printed array of several.
            text, *others = _INNER_LIST.findall(text, 1) or [text]
            lines.put_back(number, others)
        cells = {"kind": sliding.KIND.name} if size or len(rows) > 1 else {}
        return _Entry(number, cells, text, size and grids.size_fault(text, size))


def _says_something_else(text: str) -> bool:
    text = pasted.without_markup(text)
    is_prompt = pasted.after_input_prompt(text) is not None or pasted.is_remark(text)
    return is_prompt or heading(text) is not None or bool(pasted.pairs_in(text))
