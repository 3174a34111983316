"""The ways to part a line into its fields, and whether these make a puzzle."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, islice, pairwise, product
from typing import Any

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.delimited import cells_of
from puzzleq.api_cli.readers.options import ReadOptions, examples
from puzzleq.api_cli.readers.rows import Cells
from puzzleq.api_cli.readers.tidying import tidied
from puzzleq.models.puzzles import kind_named
from puzzleq.models.puzzles.kind import Kind, PuzzleError
from puzzleq.models.puzzles.text import quote

WORD = re.compile(r'"[^"]*"|\'[^\']*\'|[^\s,;|()\[\]]+')
_SMALL_WORD = re.compile(r'"[^"]*"|\'[^\']*\'|(?:(?!->)[^\s,;|()\[\]=:>])+')
_MOST_WORDS = {"_": 1, "id": 1, "kind": 1, "expected": 5, "answer": 5}  # Others take 100.
_MOST_TRIES = 20_000


def is_one_word(text: str) -> bool:
    return len(WORD.findall(text)) == 1 or (text.startswith("[") and text.count("[") == 1)


def spelled(kind: Kind[Any], cells: Cells, options: ReadOptions) -> Cells:
    """The cells, with the fields as their kind writes them. Raises `PuzzleError` for a bad one."""
    given = [cells.get(field.name, "") for field in kind.fields]
    if given[0] == "" and (item := headers.item_columns(list(cells), kind)):
        given[0] = "=".join(list(cells.values())[at] for at in item)
    try:
        puzzle = kind.parse(*given)
    except PuzzleError:
        if not options.defaults:
            raise
        pairs = zip(given, kind.fields, strict=True)
        puzzle = kind.parse(*(text or options.defaults.get(f.name, "") for text, f in pairs))
    if cells.get("expected"):
        kind.parse_answer(cells["expected"])
    written = zip(kind.fields, kind.write(puzzle), strict=True)
    return {"kind": kind.name} | cells | {f.name: text for f, text in written if cells.get(f.name)}


def fitting(kind: Kind[Any], cells: Cells, options: ReadOptions) -> Cells | None:
    with suppress(PuzzleError):
        return spelled(kind, cells, options)
    return None


def is_usual(cells: Cells) -> bool:
    """Whether a puzzle's first field has only the symbols that those of its kind tend to have."""
    known = alphabet(cells["kind"])  # It is empty for a kind that makes no puzzles.
    text = cells.get(kind_named(cells["kind"]).fields[0].name, "")
    return not known or known.issuperset(text) or not any(map(str.isalnum, set(text) - known))


@cache
def alphabet(name: str) -> frozenset[str]:
    """The letters and digits that a kind's required fields use."""
    kind = kind_named(name)
    written = (kind.write(p)[: len(headers.required(kind))] for p in islice(examples(kind), 30))
    symbols = "".join(map("".join, written))
    symbols += "".join(re.findall(r"\b[A-Z]\b", kind.fields[0].help))  # Letters that it lists.
    return frozenset(symbols + symbols.upper() + "0123456789" * any(map(str.isdigit, symbols)))


class Parter:
    """Reads records whose fields are known, though not where each ends."""

    def __init__(self, kind: Kind[Any], names: Sequence[str], options: ReadOptions) -> None:
        self._kind, self._names, self._options = kind, names, options
        needed = headers.required(kind)  # Unasked, a board would pass for two spaced codes.
        self._most = _MOST_WORDS | (
            {} if options.fields or len(needed) < 2 else dict.fromkeys(needed, 1)
        )
        self._widths: dict[int, Sequence[int]] = {}  # What fitted so many words before.

    def cells(self, pieces: Sequence[str]) -> Cells:
        """The fields of a line, or of a few lines and grids."""
        text, count = "\t".join(pieces), len(self._names)
        fault = PuzzleError(f"{quote(text)} should be {' and '.join(self._names)}")
        faults = []
        for texts in (pieces, *(cells_of(text, mark) for mark in "\t;|," if "\n" not in text)):
            try:
                if len(texts) == count:
                    return self._spelled(texts)
            except PuzzleError as error:
                faults.append(error)
        spans = [word.span() for word in islice(_SMALL_WORD.finditer(text), 100 * count + 1)]
        with suppress(KeyError, PuzzleError):
            return self._spelled(_cut(text, spans, self._widths[len(spans)]))
        found = []
        for widths in sorted(self._ways(len(spans)), key=lambda w: sum(n * n for n in w)):
            try:
                found.append((widths, self._spelled(_cut(text, spans, widths))))
            except PuzzleError as error:
                faults.append(error)
        if len({tuple(cells.get(f.name) for f in self._kind.fields) for _, cells in found}) > 1:
            raise PuzzleError(f"{fault}, and can be parted in several ways; put ; between them")
        if not found:
            raise faults[0] if faults else fault
        self._widths[len(spans)], cells = found[0]
        return cells

    def _spelled(self, texts: Sequence[str]) -> Cells:
        cells = {n: text for n, text in zip(self._names, texts, strict=True) if n != "_"}
        tidy = {name: text if "\n" in text else tidied(text) for name, text in cells.items()}
        return spelled(self._kind, tidy, self._options)

    def _ways(self, words: int) -> Iterator[tuple[int, ...]]:
        """How many words each field may take."""
        *firsts, last = (range(1, min(self._most.get(n, 100), words) + 1) for n in self._names)
        for widths in islice(product(*firsts), _MOST_TRIES):
            if words - sum(widths) in last:
                yield *widths, words - sum(widths)


def _cut(text: str, spans: Sequence[tuple[int, int]], widths: Sequence[int]) -> list[str]:
    bounds = pairwise(accumulate(widths, initial=0))
    return [text[spans[start][0] : spans[end - 1][1]] for start, end in bounds]
