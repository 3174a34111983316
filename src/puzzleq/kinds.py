"""All that a package needs to add a kind of puzzle. See docs/extending.md."""

from collections.abc import Iterable
from typing import Any

from puzzleq.models.errors import PuzzleError
from puzzleq.models.kinds.dice import Dice
from puzzleq.models.kinds.kind import (
    Cell,
    Dial,
    Draw,
    Field,
    Frame,
    GoalNotReached,
    IllegalMove,
    Kind,
    Notation,
    Replay,
    Tone,
)
from puzzleq.models.kinds.text import (
    EMPTY_MARKS,
    NO_SOLUTION,
    parse_move_count,
    quote,
    squeeze,
    unwrap,
    whole_number,
)
from puzzleq.models.messages import option

__all__ = [
    "EMPTY_MARKS",
    "NO_SOLUTION",
    "Cell",
    "Dial",
    "Dice",
    "Draw",
    "Field",
    "Frame",
    "GoalNotReached",
    "IllegalMove",
    "Kind",
    "Notation",
    "PuzzleError",
    "Replay",
    "Tone",
    "check_kind",
    "option",
    "parse_move_count",
    "quote",
    "squeeze",
    "unwrap",
    "whole_number",
]


def check_kind(kind: Kind[Any], examples: Iterable[str | tuple[str, ...]] = ()) -> None:
    """Raise `AssertionError` at the first promise that `kind` breaks.

    It is tried on puzzles that it generates, and on `examples`: the text of each one's fields.
    """
    from puzzleq.worker import contract

    contract.check_kind(kind, examples)
