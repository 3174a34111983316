"""Errors that a user can act on. Each message names the cause and, where there is one, the fix."""

import errno
from collections.abc import Sequence
from typing import Any

from puzzleq.models.messages import Message, marked

# These are the fault of no job or plug-in, so a worker waits and tries again.
DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class PuzzleqError(Exception):
    """The base of every error that puzzleq raises on purpose."""

    code = "error"  # For programs: unlike the message, it stays the same in every release.

    def __init__(self, message: object = "") -> None:
        self.message = Message(message)
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)

    @property
    def options(self) -> list[str]:
        """The names of the options that the message mentions."""
        return self.message.options


class UsageError(PuzzleqError):
    """A request or a setting is not valid. Nothing was stored."""

    code = "usage"


class PuzzleError(UsageError):
    """Text that is not a valid puzzle or answer, or options that no puzzle fits."""


class NotFound(UsageError):
    """There is no such batch, or no such row in it."""

    code = "not_found"


class Forbidden(UsageError):
    """The token may not do this."""

    code = "forbidden"


class KeyReused(UsageError):
    """An idempotency key was sent again, with other rows or options."""

    code = "key_reused"


class OverLimit(UsageError):
    """An owner has reached the limit on what they may store on a server."""

    code = "over_limit"


class InputError(PuzzleqError):
    """The input holds rows that are not valid puzzles. Nothing was stored."""

    code = "bad_input"

    def __init__(self, problems: Sequence[str], advice: str = "") -> None:
        super().__init__("\n".join(map(marked, [*problems, advice])).rstrip())
        self.problems = list(map(Message, problems))  # Each is `file:line: cause`.
        self._advice = advice

    def __reduce__(self) -> tuple[Any, ...]:
        """For pickling, as when a pool's process sends it to the parent."""
        return type(self), (self.problems, self._advice)


class Unreachable(PuzzleqError):
    """A server is down, or the database is too busy or too full to serve."""

    code = "unreachable"


class DatabaseGone(Unreachable):
    """The database's file was deleted or replaced while in use, so a retry cannot succeed."""


class SolverFailed(PuzzleqError):
    """A solver gave no valid result. In a batch, the job fails with this reason."""

    code = "solver_failed"


class WaitTimeout(PuzzleqError):
    """A batch was still unfinished when the timeout passed."""

    code = "timeout"
