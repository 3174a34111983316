"""All that a package needs to add a kind of puzzle. See docs/extending.md."""

from collections.abc import Iterable
from typing import Any

from puzzleq.models.puzzles.dice import Dice
from puzzleq.models.puzzles.kind import (
    Cell,
    Dial,
    Field,
    Frame,
    GoalNotReached,
    IllegalMove,
    Kind,
    PuzzleError,
    Replay,
)

__all__ = [
    "Cell",
    "Dial",
    "Dice",
    "Field",
    "Frame",
    "GoalNotReached",
    "IllegalMove",
    "Kind",
    "PuzzleError",
    "Replay",
    "check_kind",
]


def check_kind(kind: Kind[Any], examples: Iterable[str | tuple[str, ...]] = ()) -> None:
    """Raise `AssertionError` at the first promise that `kind` breaks.

    It is tried on puzzles that it generates, and on `examples`: the text of each one's fields.
    """
    from puzzleq.worker.solvers import contract

    contract.check_kind(kind, examples)
