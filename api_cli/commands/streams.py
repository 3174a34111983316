"""Standard streams that nobody reads any more."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


def reopen_closed_streams() -> None:
    """Fill the place of each that was closed, as by `2>&-`, or the next file opened would take it.

    Writing to such an output still fails, so that no data is lost in silence.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", closefd=False))


@contextmanager
def even_if_closed(stream: TextIO, faults: type[OSError] = BrokenPipeError) -> Iterator[None]:
    """Carry on if nobody reads `stream` any more: the work and the exit code still matter."""
    try:
        yield
    except faults:
        silence(stream)


def silence(stream: TextIO) -> None:
    """Discard what is written to `stream` from now on, and what it still holds."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
