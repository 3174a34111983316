"""Column names: which of them are ours, and which row of a table holds them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from puzzleq.api_cli.readers.limits import MAX_COLUMNS, MAX_NAME, MAX_NAMES, Unreadable
from puzzleq.api_cli.readers.rows import Header
from puzzleq.models.puzzles import all_kinds
from puzzleq.models.puzzles.kind import Kind
from puzzleq.models.puzzles.text import quote
from puzzleq.models.records import RESULT_COLUMNS

HEADER_WITHIN = 50  # The rows at the top of a table that may hold its header.
EXPORTED = ("row", *RESULT_COLUMNS)

_LABELS = ("id", "kind", "expected")
_ALIASES = {
    **dict.fromkeys(("expectedanswer", "expectedoutput", "expectedresult"), "expected"),
    **dict.fromkeys(("goalboard", "goalstate", "targetboard", "targetstate"), "goal"),
}
_NOISE = re.compile("[\\s_\\-*\"'`\u201c\u201d\u200b\ufeff]+")


def required(kind: Kind[Any]) -> list[str]:
    return [field.name for field in kind.fields if field.required]


@cache
def field_names() -> frozenset[str]:
    return frozenset(field.name for kind in all_kinds() for field in kind.fields)


@cache
def _our_names() -> dict[str, str]:
    return {_NOISE.sub("", name): name for name in (*_LABELS, *EXPORTED, *field_names())} | _ALIASES


def our_name(name: str) -> str | None:
    """The column of ours that `name` means in any case or spacing, if any."""
    return _our_names().get(_NOISE.sub("", name).lower())


def names_a_puzzle(names: Sequence[str]) -> bool:
    """Whether any of `names` is a field that some kind requires."""
    ours = set(map(our_name, names))
    return any(ours.intersection(required(kind)) for kind in all_kinds())


def is_export(names: Sequence[str]) -> bool:
    """Whether this is the header of our own export, perhaps with some columns deleted."""
    ours = set(map(our_name, names))
    has_most = 2 * len(ours.intersection(EXPORTED)) > len(EXPORTED)
    return has_most or ours >= {"row", "kind", "status", "outcome"}


def strength(names: Sequence[str]) -> int:
    """How much a row looks like a header: 0 if not at all."""
    return len(set(map(our_name, names)) - {None}) if names_a_puzzle(names) else 0


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the header among the first rows of a table."""
    filled = [(index, strength(row)) for index, row in enumerate(rows) if "".join(row).strip()]
    for (index, own), (_, below) in zip(filled, [*filled[1:], (0, 0)], strict=False):
        if own > 0 and own >= below:  # Else it is a title, or names a group of columns.
            return index
    return None


def checked_header(names: Sequence[str], line: int | None) -> Header:
    """The names as a header, unless they are too many or name one of our columns twice."""
    if len(names) > MAX_COLUMNS:
        raise Unreadable(f"the header has more than the limit of {MAX_COLUMNS:,} columns", line)
    if name := doubled(names):
        raise Unreadable(named_twice(name), line)
    return tuple(names)


def require_short(names: Sequence[str]) -> None:
    """The names are stored with every row."""
    longest = max(names, key=len, default="")
    if len(longest) > MAX_NAME or sum(map(len, names)) > MAX_NAMES:
        raise Unreadable(
            f"the limit is {MAX_NAME} characters for a column's name and {MAX_NAMES:,} for all; "
            f"shorten {quote(longest)}, which has {len(longest):,}"
        )


def doubled(names: Sequence[str]) -> str | None:
    """A column that we read, and that `names` holds twice."""
    read = [name for name in map(our_name, names) if name and name not in EXPORTED]
    return next((name for name in read if read.count(name) > 1), None)


def named_twice(name: str) -> str:
    return f"two columns are named {name}; rename one of them"


def own_columns(names: Sequence[str]) -> list[tuple[str, int]]:
    """The columns that come back in an export: the name of each there, and its place here."""
    dropped = {"id", "kind", *(EXPORTED if is_export(names) else ())}
    own: dict[str, int] = {}
    for at, written in enumerate(names):
        ours = our_name(written)
        if ours in dropped:
            continue
        name = f"input_{ours}" if ours in EXPORTED else ours or written or f"column_{at + 1}"
        is_made_up = name not in (ours, written)  # Then it gives way to a column that has it.
        while name in own or (is_made_up and name in names):
            name = f"{name}_{at + 1}"
        own[name] = at
    return list(own.items())


def column_advice(kinds: Sequence[Kind[Any]]) -> str:
    return "; ".join(f"{' and '.join(required(kind))} for {kind.name}" for kind in kinds)


def no_header(kinds: Sequence[Kind[Any]], line: int | None = None) -> Unreadable:
    return Unreadable(f"no column names a puzzle; the header needs {column_advice(kinds)}", line)
