"""Standard streams that nobody reads any more, or that a plug-in would write into."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TextIO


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
    """Go on if nobody reads `stream` any more: the work and the exit code still matter."""
    try:
        yield
    except faults:
        silence(stream)


def silence(stream: TextIO) -> None:
    """Discard what is written to `stream` from now on, and what it still holds."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _OurOutput:
    """Standard output for our own code, and standard error for a plug-in's and its threads."""

    def __init__(self, ours: TextIO) -> None:
        self._ours = ours

    def write(self, text: str) -> int:
        return self._stream().write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream(), name)

    def _stream(self) -> TextIO:
        from puzzleq.models.kinds.guard import in_plug_in  # `--help` has no time for the kinds.

        is_ours = threading.current_thread() is threading.main_thread() and not in_plug_in.get()
        return self._ours if is_ours else sys.stderr


@cache
def keep_standard_output() -> None:
    """Send to standard error all that plug-ins print, also from native code or a child process."""
    if (usual := sys.__stdout__) and usual is sys.stdout:
        buffering = 1 if usual.line_buffering or usual.write_through else -1
        ours = os.fdopen(os.dup(1), "w", buffering, usual.encoding, usual.errors)
        os.dup2(2, 1)
        sys.stdout = _OurOutput(ours)
