"""Riding out a server that is down, with one log line when it goes and one when it is back."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from puzzleq.models.errors import Unreachable

log = logging.getLogger("puzzleq")


class Outage:
    """Whether one resource is down, as far as this process has seen."""

    def __init__(self, resource: str) -> None:
        self._resource = resource
        self.is_on = False

    @contextmanager
    def tolerated(self) -> Iterator[None]:
        """Swallow `Unreachable`. `is_on` then tells how the block went."""
        try:
            yield
        except Unreachable as error:
            if not self.is_on:
                log.warning("%s Waiting for it.", error)
            self.is_on = True
        else:
            if self.is_on:
                log.info("The %s is back.", self._resource)
            self.is_on = False
