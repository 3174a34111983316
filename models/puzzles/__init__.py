"""The kinds of puzzle: their rules, and the checkers that replay a solution."""

from functools import cache
from importlib import import_module
from typing import Any

from puzzleq.models.puzzles.kind import Field, Kind, PuzzleError

# Each name is a module of this package.
KIND_NAMES = (
    "zuma",
    "sliding",
    "bulls",
    "tilt",
    "codebreaker",
)


@cache
def kind_named(name: str) -> Kind[Any]:
    if name not in KIND_NAMES:
        raise PuzzleError(f"{name[:40]!r} is no kind of puzzle; use one of {', '.join(KIND_NAMES)}")
    kind: Kind[Any] = import_module(f"{__name__}.{name}").KIND
    return kind


def all_kinds() -> list[Kind[Any]]:
    return [kind_named(name) for name in KIND_NAMES]


def optional_fields() -> list[Field]:
    """The fields that an option can fill for rows without them."""
    return [field for kind in all_kinds() for field in kind.fields if not field.required]


def stored_kind(name: str) -> Kind[Any]:
    """The kind of a stored job."""
    return kind_named(name)
