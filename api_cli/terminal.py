"""Writing to the terminal. Data goes to standard output, messages to standard error."""

import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import click

# C0 and C1 controls, line separators, lone surrogates, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CLEAR_LINE = "\r\x1b[K"
_QUIET_SECONDS = 1.0
_LOG_EVERY_SECONDS = 10.0


def printable(text: str) -> str:
    """`text` on one line, with each control code spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    """Print a message on standard error, in place of any live line of `activity`."""
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE, nl=False, err=True)
    with even_if_closed(sys.stderr):
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)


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


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """A span of wall-clock time, roughly."""
    whole = round(seconds)
    if whole < 60:
        return f"{whole} s"
    if whole < 3600:
        return f"{whole // 60} min {whole % 60} s"
    return f"{whole // 3600} h {whole // 60 % 60} min"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right."""
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    numeric = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(header))]
    for number, line in enumerate(lines):
        cells = zip(line, widths, numeric, strict=True)
        text = "  ".join(c.rjust(width) if right else c.ljust(width) for c, width, right in cells)
        click.secho(text.rstrip(), bold=number == 0 or None)


def print_json_array(items: Iterable[object]) -> None:
    """Stream a JSON array, an item a line."""
    opening = "["
    for item in items:
        sys.stdout.write(f"{opening}\n{json.dumps(item)}")
        opening = ","
    sys.stdout.write("[]\n" if opening == "[" else "\n]\n")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}"
    return "" if value is None else printable(str(value))


@contextmanager
def activity() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows what a slow step is doing.

    A terminal gets one line that rewrites itself and is cleared at the end. A log gets a line
    for each new step and now and then while it lasts, but none if all is over in a second.
    """
    live = sys.stderr.isatty()
    next_line_at = time.monotonic() + _QUIET_SECONDS
    shown = ""
    logged_steps: set[str] = set()

    def show(text: str) -> None:
        nonlocal next_line_at, shown
        if text == shown:
            return
        if live:
            width = shutil.get_terminal_size().columns - 1
            click.echo(_CLEAR_LINE + printable(text)[:width], nl=False, err=True)
        elif time.monotonic() >= next_line_at or (shown and _step(text) not in logged_steps):
            logged_steps.add(_step(text))
            say(text)
            next_line_at = time.monotonic() + _LOG_EVERY_SECONDS
        else:
            return
        shown = text

    try:
        yield show
    finally:
        if live and shown:
            click.echo(_CLEAR_LINE, nl=False, err=True)


def _step(text: str) -> str:
    return re.sub(r" \(.*\)|[\d,.]+( (s|min|h)\b ?)?", "", text)
