"""Reading a text from top to bottom. Its forms may be mixed freely."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from puzzleq.api_cli.readers.headers import field_names, required
from puzzleq.api_cli.readers.layout import Layout
from puzzleq.api_cli.readers.limits import MAX_COLUMNS, Unreadable
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.rows import Garbled, Row, Rows, garbled, mapping_row
from puzzleq.api_cli.readers.text import grids, pasted
from puzzleq.api_cli.readers.text.lines import Lines, TextLine, heading
from puzzleq.api_cli.readers.text.unnamed import Cells, Guesser, is_one_word
from puzzleq.models.puzzles import kind_named, sliding
from puzzleq.models.puzzles.kind import PuzzleError

_LINES_THAT_TELL = 24


@dataclass
class _Entry:
    """A puzzle that later lines may still add to."""

    line: int
    cells: Cells
    text: str = ""
    fault: str | None = None
    is_spelled: bool = False  # Whether its fields are as their kind writes them.


class TextReader:
    def __init__(self, lines: Iterable[str], is_page: bool, options: ReadOptions, warn: Warn):
        self._lines = Lines(lines)
        self._is_page = is_page
        self._warn = warn
        self._kind = kind_named(options.kind) if options.kind else None
        self._has_grids = self._kind in (None, sliding.KIND)
        self._guesser = Guesser(options, warn)
        self._layout_of = lru_cache(64)(lambda header: Layout(header, options, warn))
        self._count: TextLine | None = None  # A first line that says how many puzzles follow.
        self._entry: _Entry | None = None  # The latest.
        self._is_open = False  # Whether pairs may still join it.
        self._label: Cells = {}  # What a heading gives to the next entry.
        self._in_remark = False

    def rows(self) -> Rows:
        self._refuse_unlabelled_arguments()
        found = 0
        for entry in self._entries():
            found += 1
            yield self._row(entry)
        if self._count and self._count.text != str(found):
            number, text = self._count
            cause = (
                f"{text} is neither the size of a board below nor the number of puzzles, {found}"
            )
            yield garbled(number, cause, text)

    def _refuse_unlabelled_arguments(self) -> None:
        if self._kind or not (first := self._lines.next_filled()):
            return
        texts = [text for skip in range(2 * _LINES_THAT_TELL) if (text := self._lines.text(skip))]
        if kind := self._guesser.kind_of_arguments(texts[:_LINES_THAT_TELL]):
            raise Unreadable(
                f"this looks like one argument a line; use --kind {kind}, or the kind that it is",
                first.number,
            )

    def _entries(self) -> Iterator[_Entry]:
        """Each entry, once the next has begun."""
        lines = self._lines
        while lines.peek():
            after_gap = not lines.text()
            if line := lines.next_filled():
                entry = self._step(line, after_gap)
                if entry:
                    entry.cells, self._label = self._label | entry.cells, {}
                    if self._entry:
                        yield self._entry
                    self._entry, self._is_open = entry, True
        if self._entry:
            yield self._entry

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
            if after_gap and self._guesser.is_puzzle(text):
                self._warn_of_skipping(line, "an explanation")
        elif self._is_page and self._is_stray_figure(text):
            lines.drop()
            if self._guesser.is_puzzle(text):
                self._warn_of_skipping(line, "the page's heading")
        elif self._is_page and pasted.is_prose(text):
            lines.drop()
            if pasted.assigns_a_field(text):
                self._warn_of_skipping(line, "a sentence")
        else:
            return self._unnamed(line.number)
        return None

    def _warn_of_skipping(self, line: TextLine, whole: str) -> None:
        self._warn(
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
        entry = self._entry
        if entry and self._is_open and pasted.go_on(entry.cells, cells, after_gap):
            entry.cells |= cells
            entry.is_spelled = False
            return None
        return _Entry(line.number, cells, line.text)

    def _pairs(self) -> pasted.Pairs:
        """The pairs on the next line. The last value may stand on the lines below."""
        lines = self._lines
        pairs = pasted.pairs_in(lines.take())
        name, value = pairs[-1]
        if not value and (below := lines.next_filled()) and not _says_something_else(below.text):
            rows = grids.rows_ahead(lines) if name in field_names() else []
            pairs[-1] = name, "/".join(rows) if len(rows) > 1 else lines.take()
            lines.drop(len(rows) if len(rows) > 1 else 0)
        return pairs

    def _unnamed(self, number: int) -> _Entry | None:
        """The puzzle that starts at the next line, or None if that line only counts puzzles."""
        lines = self._lines
        rows = grids.rows_ahead(lines) if self._has_grids else []
        size = grids.size_ahead(lines) if self._has_grids else None
        if size and not grids.board_of(rows):  # Else `2 3` is the first row.
            return self._sized(number, size)
        if not (self._entry or self._count) and self._is_count():
            self._count = lines.peek()
            lines.drop()
            return None
        return self._next_puzzle(number, rows)

    def _is_count(self) -> bool:
        """Whether the next line is a number, and neither a puzzle nor the start of one."""
        lines, kind = self._lines, self._kind
        text, below = lines.text(), lines.text(1) or lines.text(2)
        if not (text.isdigit() and below) or self._guesser.is_puzzle(text):
            return False
        if kind and len(required(kind)) > 1 and is_one_word(below):
            return not self._guesser.is_puzzle(f"{text} {below}")
        return not (self._has_grids and grids.board_of(grids.rows_ahead(lines)))

    def _sized(self, number: int, size: tuple[int, int]) -> _Entry:
        self._lines.drop()
        self._lines.next_filled()
        entry = self._next_puzzle(number, grids.rows_ahead(self._lines, max(size)))
        board = entry.cells.get("board") if entry.cells.get("kind") == sliding.KIND.name else None
        if not (entry.fault or (board and grids.has_size(sliding.KIND.parse(board), size))):
            entry.fault = f"the size is given as {size[0]}×{size[1]}, but no such board follows"
        return entry

    def _next_puzzle(self, number: int, rows: list[str]) -> _Entry:
        lines, kind = self._lines, self._kind
        text = "/".join(rows) if len(rows) > 1 else lines.take()
        try:
            if len(rows) > 1:
                lines.drop(len(rows))
                cells = self._guesser.spelled(sliding.KIND, [text])
            elif kind and len(required(kind)) > 1 and is_one_word(text):
                cells = self._guesser.spelled(kind, self._arguments(text, required(kind)))
            else:
                cells = self._guesser.cells(text)
        except PuzzleError as error:
            return _Entry(number, {}, text, str(error))
        return _Entry(number, cells, text, is_spelled=True)

    def _arguments(self, first: str, names: list[str]) -> list[str]:
        texts = [first]
        for name in names[1:]:
            below = self._lines.next_filled()
            if below is None or not is_one_word(below.text):
                raise PuzzleError(f"the {names[0]} has no {name} beside it or on the next line")
            texts.append(self._lines.take())
        return texts

    def _row(self, entry: _Entry) -> Row | Garbled:
        if entry.fault:
            return garbled(entry.line, entry.fault, entry.text)
        cells = pasted.with_output_named(entry.cells)
        if cells.keys() <= {"id", "answer", "expected"}:
            return garbled(entry.line, "no puzzle goes with this; put Input: above it", entry.text)
        if not entry.is_spelled and len(cells) <= MAX_COLUMNS:
            with suppress(PuzzleError):  # The fault comes up again when the row is made a job.
                texts = list(cells.values())
                job = self._layout_of(tuple(cells)).job(texts, texts)
                fields = kind_named(str(job.kind)).fields
                spelled = zip(fields, str(job.puzzle).split("|"), strict=True)
                cells |= {field.name: text for field, text in spelled if field.name in cells}
        return mapping_row(entry.line, cells)


def _says_something_else(text: str) -> bool:
    text = pasted.without_markup(text)
    is_prompt = pasted.after_input_prompt(text) is not None or pasted.is_remark(text)
    return is_prompt or heading(text) is not None or bool(pasted.pairs_in(text))
