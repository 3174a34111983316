"""Guessing the kind of a row and the fields of a bare record, where nothing names them."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.fitting import WORD, Fitter, alphabet, is_one_word, is_usual
from puzzleq.api_cli.input.hints import ReadOptions, Warn
from puzzleq.api_cli.input.rows import Cells
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import all_kinds, kind_named
from puzzleq.models.kinds.kind import Kind
from puzzleq.models.kinds.text import quote
from puzzleq.models.messages import marked, option

LABEL = re.compile(r"\A([0-9]+)(?:[.):,;|]\s*|\s+)|\A([^\s:]{1,80}):\s+")
_PART = re.compile(r"[^\t,;|]+")
_SYMBOL = re.compile(r"[^\W_]")
_ALIKE = 0.7


def kinds_with(columns: Collection[str], options: ReadOptions) -> list[Kind[Any]]:
    """The kinds that a row under these columns may have, if it names none."""
    whole = [kind for kind in options.kinds if set(kind.required).issubset(columns)]
    partial = [kind for kind in options.kinds if set(kind.required).intersection(columns)]
    return options.kinds if options.kind else whole or partial


def kinds_of_row(filled: set[str], kinds: Sequence[Kind[Any]]) -> tuple[list[str], str]:
    """The kinds to try for a row that fills these fields, and a note for if that fails."""
    if not kinds:
        raise PuzzleError(f"no column holds a puzzle; name them {headers.needs(all_kinds())}")
    needs = {kind.name: set(kind.required) for kind in kinds}
    whole = [name for name in needs if needs[name] <= filled]
    if fits := [name for name in whole if not any(needs[name] < needs[other] for other in whole)]:
        wider = [fields - filled for fields in needs.values() if fields > needs[fits[0]]]
        return fits, f" (read as {fits[0]}, as its {min(wider[0])} is empty)" if wider else ""
    for kind in kinds:
        if len(kinds) == 1 or any(field.name in filled for field in kind.fields):
            return [kind.name], ""
    raise PuzzleError(f"the row holds no puzzle; fill {headers.needs(kinds)}")


def log_in(names: Sequence[str], options: ReadOptions) -> tuple[Kind[Any], list[int]] | None:
    """The kind and the places of an item, if each row under these names holds just one item."""
    ours = set(map(headers.our_name, names))
    if any(ours.issuperset(kind.required) for kind in options.kinds):
        return None
    logs = ((kind, headers.item_columns(names, kind)) for kind in options.kinds)
    return next(((kind, places) for kind, places in logs if places), None)


class Guesser(Fitter):
    """Reads the bare records of one file."""

    def __init__(self, options: ReadOptions, warn: Warn) -> None:
        super().__init__(options)
        self.warn = warn
        self._last: Kind[Any] | None = None

    def puzzle_in(self, text: str) -> Cells:
        """The puzzle on a line, after its number or label if it has one."""
        if cells := self._likeliest(text):
            return cells
        label = LABEL.match(text)
        if label and (cells := self._likeliest(text[label.end() :])):
            return {"id": label[1] or label[2], **cells}
        # Which of the two readings went wrong is plain only where punctuation sets the label off.
        marked = label and (label[0].strip()[-1] in ".):" or text[label.end() :][:1].isalpha())
        raise PuzzleError(self._fault(text[label.end() :] if label and marked else text))

    def readings(self, text: str) -> list[Cells]:
        return [cells for kind in self.options.kinds if (cells := self.as_kind(kind, text))]

    def as_kind(self, kind: Kind[Any], text: str) -> Cells | None:
        """Any two words would parse as letter codes, so unusual symbols need an explicit kind."""
        cells = (fields := self._split(kind, text)) and self.fitting(kind, fields)
        if not cells or self.options.kind or is_usual(cells):
            return cells or None
        return cells if any(field.name in self.options.defaults for field in kind.fields) else None

    def are_puzzles(self, rows: list[dict[str, Any]]) -> bool:
        """Tell rows from the parts of one puzzle: its balls, its digits, its tiles or its clues."""
        fields = {name for kind in all_kinds() for name in kind.required}
        lists = [kind.required for kind in all_kinds() if kind.fields[0].items]
        if not rows or tuple(map(headers.our_name, rows[0])) in lists:
            return False
        names = [name for name in rows[0] if headers.our_name(name) in fields]
        texts = [[str(row[name]) for name in names if row[name]] for row in rows]
        are_symbols = all(len(text) == 1 for row in texts for text in row)
        puzzles = sum(bool(self.readings(" ".join(row))) for row in texts)
        return not are_symbols and 2 * puzzles > len(rows)

    def _likeliest(self, text: str) -> Cells | None:
        """A line is read like the one above it, or else as the most fields."""
        if not _SYMBOL.search(text):
            return None
        if self._last and (cells := self.as_kind(self._last, text)):
            return cells
        if not (readings := sorted(self.readings(text), key=len, reverse=True)):
            return None
        kind, *others = (cells["kind"] for cells in readings)
        if others:
            advice = f"If it is {others[0]}, use {option('kind', others[0])}."
            self.warn(f"has a line, {quote(text)}, that was read as {kind}. {advice}")
        self._last = kind_named(kind)
        return readings[0]

    def _split(self, kind: Kind[Any], text: str) -> Cells | None:
        """The fields that a kind requires, if the line falls into so many."""
        if len(names := kind.required) == 1:
            return {names[0]: text}
        parts = WORD.findall(text) if text.count("[") < 2 else []
        if len(parts) != len(names) and self.options.kind:  # Else they could be a board's rows.
            parts = _PART.findall(text)
        return dict(zip(names, parts, strict=True)) if len(parts) == len(names) else None

    def _fault(self, text: str) -> str:
        """What is wrong with a line, by the kind that it looks most like."""
        symbols = _SYMBOL.findall(text[:200].upper())

        def likeness(kind: Kind[Any]) -> tuple[float, bool, int]:
            share = sum(map(alphabet(kind.name).__contains__, symbols)) / (len(symbols) or 1)
            return share, bool(self._split(kind, text)), len(kind.required)

        kind = max(self.options.kinds, key=likeness)
        if len(self.options.kinds) > 1 and likeness(kind)[0] < _ALIKE:
            return f"{quote(text)} is not a puzzle; if it is a comment, start it with #"
        try:
            if fields := self._split(kind, text):
                self.spelled(kind, fields)
        except PuzzleError as error:
            return f"as {kind.name}, {marked(error)}"
        should = f"as {kind.name}, {quote(text)} should be {' and '.join(kind.required)}"
        if is_one_word(text):
            return f"{should}; for one argument a line, use {option('kind', kind.name)}"
        return f"{should} and no more"
