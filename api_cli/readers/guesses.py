"""What a record without names means. Where it may mean something else, the user is told."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.delimited import cells_of
from puzzleq.api_cli.readers.headers import required
from puzzleq.api_cli.readers.hints import column_hint
from puzzleq.api_cli.readers.limits import Unreadable
from puzzleq.api_cli.readers.options import ReadOptions, Warn
from puzzleq.api_cli.readers.parting import (
    WORD,
    Parter,
    alphabet,
    fitting,
    is_one_word,
    is_usual,
    spelled,
)
from puzzleq.api_cli.readers.rows import Bare, Cells
from puzzleq.models.puzzles import kind_named
from puzzleq.models.puzzles.kind import Kind, PuzzleError
from puzzleq.models.puzzles.text import quote

_PART = re.compile(r"[^\t,;|]+")
_LABEL = re.compile(r"([0-9]+)(?:[.):,;|]\s*|\s+)|([^\s:]{1,80}):\s+")
_SYMBOL = re.compile(r"[^\W_]")
_NAME = re.compile(r"[^\W\d]")
_SHORT_ARGUMENT = 4
_ALIKE = 0.7
_ADVISED_FAULTS = 20


class Guesser:
    """Reads the unnamed puzzles of one file."""

    def __init__(self, options: ReadOptions, warn: Warn, has_lines: bool) -> None:
        self.options, self.warn, self._has_lines = options, warn, has_lines
        self._kinds = options.kinds()
        self._last: Kind[Any] | None = None
        self._faults = 0
        self._parter = lru_cache(lambda kind, names: Parter(kind_named(kind), names, options))

    def names_for(self, record: Bare) -> tuple[str, ...]:
        """The fields that start with this record, if the options say so."""
        names = tuple(required(self._kinds[0])) if self.options.kind else ()
        is_argument = self._has_lines and len(names) > 1 and is_one_word(record.text)
        return (self.options.fields or (names if is_argument else ())) if record.text else ()

    def is_one_value(self, text: str) -> bool:
        return "\n" in text or is_one_word(text) or bool(self.readings(text))

    def first_fit(self, names: tuple[str, ...], texts: Sequence[str]) -> tuple[int, Cells]:
        """How many of the texts it takes to fill the named fields, and those fields."""
        parter = self._parter(self._kinds[0].name, names)
        for count in range(1, len(texts)) if self.options.fields else ():
            with suppress(PuzzleError):
                return count, parter.cells(texts[:count])
        return len(texts), parter.cells(texts)

    def cells(self, text: str, kind: str | None = None) -> Cells:
        """The puzzle in a line or a grid. A fault names the options under which there is one."""
        try:
            if not kind:
                return self._labelled(text)
            names = tuple(required(kind_named(kind.lower())))
            return self._parter(kind.lower(), names).cells([text])
        except PuzzleError as error:
            self._faults += 1
            rivals = self._faults <= _ADVISED_FAULTS and self._rivals(text.split("\n"))
            raise PuzzleError(f"{error}; to read it, use {rivals}" if rivals else error) from None

    def _labelled(self, text: str) -> Cells:
        """The puzzle on a line, after its number or label if it has one."""
        if cells := self._whole(text):
            return cells
        label = _LABEL.match(text)
        if label and (cells := self._whole(text[label.end() :])):
            return {"id": label[1] or label[2], **cells}
        # Which of the two readings went wrong is plain only where punctuation sets the label off.
        marked = label and (label[0].strip()[-1] in ".):" or text[label.end() :][:1].isalpha())
        raise PuzzleError(self._fault(text[label.end() :] if label and marked else text))

    def respelled(self, cells: Cells) -> Cells:
        """Named fields as their kind writes them. A fault comes up when the row is made a job."""
        whole = [kind for kind in self._kinds if cells.keys() >= set(required(kind))]
        fits = (fitting(kind, cells, self.options) for kind in whole)
        fit = next(filter(None, fits), cells)
        return {name: fit[name] for name in cells}

    def readings(self, text: str) -> list[Cells]:
        return [cells for kind in self._kinds if (cells := self._as_kind(kind, text))]

    def review_top(self, top: Sequence[Bare]) -> None:
        """Refuse a table whose header has other names than ours."""
        if self.options.fields or not (top and self._has_lines):
            return
        first, *others = (record.text for record in top)
        mark = max("\t;|,", key=first.count)
        if others and _NAME.search(first) and (mark in first or is_one_word(first)):
            names, texts = (cells_of(text.partition("\n")[0], mark) for text in (first, others[0]))
            is_header = len(names) == len(texts) and not self._rivals([first], usual=True)
            if is_header and (hint := column_hint(names, texts, self.options)):
                raise headers.no_header(self._kinds, top[0].line, hint)

    def review_all(self, top: Sequence[Bare], count: int) -> None:
        """Warn if the first of so many puzzles could all be read in another way."""
        top = [] if self.options.fields else [r for r in top if r.cells.keys() <= {"kind"}]
        ways: dict[tuple[str, ...], list[str]] = {}
        quiet = Guesser(self.options, lambda text: None, self._has_lines)
        for record in (record for record in top if "\n" not in record.text):
            with suppress(PuzzleError):
                names = tuple(name for name in quiet._labelled(record.text) if name != "kind")
                ways.setdefault(names, []).append(record.text)
        for names, texts in ways.items():
            if rivals := self._rivals(texts, but=names, usual=len({*names} - {"id"}) < 2):
                self.warn(
                    f"was read as {_flag(names)}, as in {quote(texts[0])}. Give that option to "
                    f"confirm it, or else {rivals}."
                )
        for kind in self._kinds if top and count % 2 == 0 == len(top) % 2 else ():
            names = tuple(field.name for field in kind.fields[:2])
            if len(required(kind)) == 1 < len(names) and self._are_pairs(kind, top):
                self.warn(
                    f"was read as {count:,} puzzles. If each {names[0]} is followed by its "
                    f"{names[1]}, use {_flag(names)}; {_flag(names[:1])} confirms that it is not."
                )

    def _are_pairs(self, kind: Kind[Any], top: Sequence[Bare]) -> bool:
        """Two puzzles, grids, and lines that are set off in twos may be starts and goals."""
        first, second = (field.name for field in kind.fields[:2])
        starts, goals = top[::2], top[1::2]
        is_grouped = all(r.after_gap for r in starts[1:]) and not any(r.after_gap for r in goals)
        is_plausible = is_grouped or "\n" in top[0].text or len({r.text for r in goals}) == 1
        return (
            second not in self.options.defaults
            and is_plausible
            and all(
                self._as_kind(kind, b.text)
                and fitting(kind, {first: a.text, second: b.text}, self.options)
                for a, b in zip(starts, goals, strict=True)
            )
        )

    def _rivals(self, texts: Sequence[str], but: Sequence[str] = (), usual: bool = False) -> str:
        """The `--fields` options that fit all the texts, the likeliest first."""
        found = []
        for kind in self._kinds:
            for names in _field_lists(kind, texts, "id" in but):
                with suppress(PuzzleError):
                    fits = [self._parter(kind.name, names).cells([text]) for text in texts]
                    # A few tiles pass for codes of one digit, which is no cause to doubt a board.
                    is_idle = but and len(fits[0].get(kind.fields[0].name, "..")) < 2
                    if names != but and not is_idle and (not usual or all(map(is_usual, fits))):
                        found.append(names)
        found.sort(key=lambda n: (not headers.item_columns(n), len({*n} - headers.field_names())))
        return " or ".join(map(_flag, found[:3]))

    def refuse_arguments(self, texts: Sequence[str], line: int) -> None:
        """Refuse first lines that may be one argument each, unless an option says what they are."""
        if (
            self.options.kind
            or self.options.fields
            or any(len(WORD.findall(t)) != 1 for t in texts)
        ):
            return
        if all(len(text) > _SHORT_ARGUMENT and self.readings(text) for text in texts):
            return  # Two long codes are hardly both boards by chance.
        for kind in self._kinds:
            size = len(required(kind))
            lines = [" ".join(texts[at : at + size]) for at in range(0, len(texts), size)]
            if size > 1 and all(self._as_kind(kind, text) for text in lines):
                advice = f"use --kind {kind.name}, or the kind that it is"
                raise Unreadable(f"this looks like one argument a line; {advice}", line)

    def _whole(self, text: str) -> Cells | None:
        if not _SYMBOL.search(text):
            return None
        if self._last and (cells := self._as_kind(self._last, text)):
            return cells
        readings = sorted(self.readings(text), key=len, reverse=True)
        if not readings:
            return None
        kind, *others = (cells["kind"] for cells in readings)
        if others:
            advice = f"If it is {others[0]}, use --kind {others[0]}."
            self.warn(f"has a line, {quote(text)}, that was read as {kind}. {advice}")
        self._last = kind_named(kind)
        return readings[0]

    def _as_kind(self, kind: Kind[Any], text: str) -> Cells | None:
        """Any two words would pass for codes of letters, so those need their kind to be named."""
        for fields in self._splits(kind, text):
            cells = fitting(kind, fields, self.options)
            if cells and (is_usual(cells) or self._is_named(kind)):
                return cells
        return None

    def _is_named(self, kind: Kind[Any]) -> bool:
        return bool(
            self.options.kind or self.options.defaults.keys() & {f.name for f in kind.fields}
        )

    def _splits(self, kind: Kind[Any], text: str) -> Iterator[Cells]:
        """The ways to part a line into the fields that a kind requires."""
        names = required(kind)
        if len(names) == 1:
            yield {names[0]: text}
        elif text.count("[") < 2 and len(words := WORD.findall(text)) == len(names):
            yield dict(zip(names, words, strict=True))
        # Unless the kind is given, fields with spaces would pass for the rows of a board.
        elif self.options.kind and len(parts := _PART.findall(text)) == len(names):
            yield dict(zip(names, parts, strict=True))

    def _fault(self, text: str) -> str:
        """What is wrong with a line, by the kind that it looks most like."""
        symbols = _SYMBOL.findall(text[:200].upper())

        def likeness(kind: Kind[Any]) -> tuple[float, bool, int]:
            share = sum(map(alphabet(kind.name).__contains__, symbols)) / (len(symbols) or 1)
            return share, any(self._splits(kind, text)), len(required(kind))

        kind = max(self._kinds, key=likeness)
        if len(self._kinds) > 1 and likeness(kind)[0] < _ALIKE:
            return f"{quote(text)} is no puzzle; if it is a comment, start it with #"
        for fields in self._splits(kind, text):
            try:
                spelled(kind, fields, self.options)
            except PuzzleError as error:
                return f"as {kind.name}, {error}"
        should = f"as {kind.name}, {quote(text)} should be {' and '.join(required(kind))}"
        if is_one_word(text):
            return f"{should}; for one argument a line, use --kind {kind.name}"
        return f"{should} and no more"


def _field_lists(kind: Kind[Any], texts: Sequence[str], has_id: bool) -> Iterator[tuple[str, ...]]:
    """What lines of a kind tend to hold: a number, the puzzle, its goal, its answer."""
    needed, names = len(required(kind)), tuple(field.name for field in kind.fields)
    is_numbered = all(_LABEL.match(text) for text in texts)
    for lead in [(), ("_",)] if is_numbered else [()]:
        yield from [(*lead, *item) for item in headers.item_names(kind)[:1] if len(texts) > 1]
        own = ("id",) if lead and has_id else lead
        for fields in dict.fromkeys([names[:needed], names[: needed + 1]]):
            yield from [(*own, *fields), (*own, *fields, "expected")]


def _flag(names: Sequence[str]) -> str:
    return f"--fields {','.join(names)}"
