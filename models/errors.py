"""Errors that a user can act on. Each message names the cause and, where there is one, the fix."""

from collections.abc import Sequence


class PuzzleqError(Exception):
    """The base of every error that puzzleq raises on purpose."""

    exit_code = 2


class UsageError(PuzzleqError):
    """A request or a setting makes no sense. Nothing was stored."""


class InputError(PuzzleqError):
    """The input holds rows that are no puzzles. Nothing was stored."""

    def __init__(self, problems: Sequence[str], advice: str = "") -> None:
        super().__init__("\n".join([*problems, advice]).rstrip())
        self.problems = list(problems)  # Each is `file:line: cause`.


class Unreachable(PuzzleqError):
    """A server is down, or the database is too busy or too full to serve."""

    exit_code = 3


class WaitTimeout(PuzzleqError):
    """A batch was still unfinished when the time to wait for it ran out."""

    exit_code = 3
