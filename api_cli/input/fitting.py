"""Whether texts make a puzzle, and the ways to split a line into fields that do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, islice, pairwise, product
from typing import Any

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.delimited import cells_of
from puzzleq.api_cli.input.hints import ReadOptions, examples
from puzzleq.api_cli.input.rows import Cells, tidied
from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds import kind_named
from puzzleq.models.kinds.kind import Kind
from puzzleq.models.kinds.text import quote

WORD = re.compile(r'"[^"]*"|\'[^\']*\'|[^\s,;|()\[\]]+')
_SMALL_WORD = re.compile(r'"[^"]*"|\'[^\']*\'|(?:(?!->)[^\s,;|()\[\]=:>])+')
_MOST_WORDS = {"_": 1, "id": 1, "kind": 1, "expected": 5, "answer": 5}  # Others take 100.
_MOST_TRIES = 20_000


def is_one_word(text: str) -> bool:
    return len(WORD.findall(text)) == 1 or (text.startswith("[") and text.count("[") == 1)


def is_usual(cells: Cells) -> bool:
    """Whether a puzzle's first field has only the symbols that those of its kind tend to have."""
    known = alphabet(cells["kind"])  # It is empty for a kind that makes no puzzles.
    text = cells.get(kind_named(cells["kind"]).fields[0].name, "")
    return not known or not any(map(str.isalnum, set(text) - known))


@cache
def alphabet(name: str) -> frozenset[str]:
    """The letters and digits that a kind's required fields use."""
    kind = kind_named(name)
    symbols = "".join("".join(kind.write(p)[: len(kind.required)]) for p in examples(kind, 30))
    symbols += "".join(re.findall(r"\b[A-Z]\b", kind.fields[0].help))  # Letters that it lists.
    return frozenset(symbols + symbols.upper() + "0123456789" * any(map(str.isdigit, symbols)))


class Fitter:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._widths: dict[Any, Sequence[int]] = {}  # What fitted these names and words before.

    def spelled(self, kind: Kind[Any], cells: Cells) -> Cells:
        """The cells, with the fields as their kind writes them. A bad one is a `PuzzleError`."""
        given = [cells.get(field.name, "") for field in kind.fields]
        if given[0] == "" and (item := headers.item_columns(cells, kind)):
            given[0] = "=".join(list(cells.values())[at] for at in item)
        try:
            puzzle = kind.parse(*given)
        except PuzzleError:
            if not (defaults := self.options.defaults):
                raise
            pairs = zip(given, kind.fields, strict=True)
            puzzle = kind.parse(*(text or defaults.get(field.name, "") for text, field in pairs))
        if cells.get("expected"):
            kind.parse_answer(cells["expected"])
        written = zip(kind.fields, kind.write(puzzle), strict=True)
        return {"kind": kind.name} | cells | {f.name: t for f, t in written if cells.get(f.name)}

    def fitting(self, kind: Kind[Any], cells: Cells) -> Cells | None:
        with suppress(PuzzleError):
            return self.spelled(kind, cells)
        return None

    def parted(self, kind: Kind[Any], names: tuple[str, ...], pieces: Sequence[str]) -> Cells:
        """The named fields of a line, or of a few lines and grids, wherever each of them ends."""

        def fit(texts: Sequence[str]) -> Cells | None:
            pairs = ((name, text) for name, text in zip(names, texts, strict=True) if name != "_")
            try:
                return self.spelled(kind, {n: t if "\n" in t else tidied(t) for n, t in pairs})
            except PuzzleError as error:
                faults.append(error)
                return None

        def cut(widths: Sequence[int]) -> list[str]:
            bounds = pairwise(accumulate(widths, initial=0))
            return [text[words[first].start() : words[end - 1].end()] for first, end in bounds]

        text, faults = "\t".join(pieces), list[PuzzleError]()
        for texts in (pieces, *(cells_of(text, mark) for mark in "\t;|," if "\n" not in text)):
            if len(texts) == len(names) and (cells := fit(texts)):
                return cells
        words = list(islice(_SMALL_WORD.finditer(text), 100 * len(names) + 1))
        if (known := self._widths.get((names, len(words)))) and (cells := fit(cut(known))):
            return cells
        ways = sorted(self._ways(kind, names, len(words)), key=lambda w: sum(n * n for n in w))
        found = [(widths, cells) for widths in ways if (cells := fit(cut(widths)))]
        should = f"{quote(text)} should be {' and '.join(names)}"
        if len({tuple(cells.get(f.name) for f in kind.fields) for _, cells in found}) > 1:
            raise PuzzleError(f"{should}, and can be split in several ways; put ; between them")
        if not found:
            raise faults[0] if faults else PuzzleError(should)
        self._widths[names, len(words)], cells = found[0]
        return cells

    def _ways(self, kind: Kind[Any], names: Sequence[str], words: int) -> Iterator[Sequence[int]]:
        """How many words each field may take. Without a cap, a board would parse as two codes."""
        is_free = self.options.fields or len(kind.required) < 2
        most = _MOST_WORDS | ({} if is_free else dict.fromkeys(kind.required, 1))
        *firsts, last = (range(1, min(most.get(name, 100), words) + 1) for name in names)
        for widths in islice(product(*firsts), _MOST_TRIES):
            if words - sum(widths) in last:
                yield *widths, words - sum(widths)
