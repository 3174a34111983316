"""Fitting text to the screen."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from api_cli.reports.wording import clip

WIDTH = 80


def joined(paragraphs: Iterable[Iterable[str]]) -> str:
    """The lines, with an empty one between paragraphs."""
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def wrapped(text: str, lines: int) -> list[str]:
    text = clip(text, WIDTH * (lines + 1))
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ", max_lines=lines, placeholder=" …")


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Indented columns, cut off at the edge of the screen."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield clip("  " + "  ".join(map(str.ljust, row, widths)).rstrip(), WIDTH)
