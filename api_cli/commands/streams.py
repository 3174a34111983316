"""Standard streams that nobody reads any more."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def even_if_closed(stream: TextIO) -> Iterator[None]:
    """Carry on if nobody reads `stream` any more: the work and the exit code still matter."""
    try:
        yield
    except BrokenPipeError:
        silence(stream)


def silence(stream: TextIO) -> None:
    """Discard what is written to `stream` from now on, and what it still holds."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
