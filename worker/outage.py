"""Waiting through an outage, with one log line when it starts and one when it ends."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from puzzleq.models.errors import DatabaseGone, Unreachable

log = logging.getLogger("puzzleq")


class Outage:
    """Whether one resource is down, as far as this process has seen."""

    def __init__(self, resource: str, on_change: Callable[[], object] = lambda: None) -> None:
        self._resource = resource
        self._on_change = on_change
        self.cause: str | None = None  # While it is down: the cause and the fix.

    @contextmanager
    def tolerated(self) -> Iterator[None]:
        """Catch `Unreachable`. Afterwards, `cause` is None unless the block raised it."""
        try:
            yield
        except DatabaseGone:
            raise
        except Unreachable as error:
            self.set(str(error))
        else:
            self.set(None)

    def set(self, cause: str | None) -> None:
        if cause == self.cause:
            return
        if cause is None:
            log.info("The %s is back.", self._resource)
        elif self.cause is None:
            log.warning("%s", cause)
        self.cause = cause
        self._on_change()
