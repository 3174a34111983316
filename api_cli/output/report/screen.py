"""Fitting a report to a screen of 80 columns."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.padding import Padding
from rich.table import Table

from puzzleq.api_cli.output.phrases import clip

WIDTH = 80


def joined(paragraphs: Iterable[Iterable[RenderableType]]) -> Group:
    """The lines, with an empty one between paragraphs."""
    filled = filter(None, map(list, paragraphs))
    return Group(*[line for paragraph in filled for line in ("", *paragraph)][1:])


def wrapped(text: str, lines: int) -> list[str]:
    text = clip(text, WIDTH * (lines + 1))
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ", max_lines=lines, placeholder=" …")


def aligned(rows: Sequence[Sequence[str]]) -> RenderableType:
    """Indented columns. The last is cut off at the edge of the screen."""
    table = Table.grid(padding=(0, 2), expand=True)
    for place in reversed(range(len(rows[0]))):
        table.add_column(no_wrap=True, ratio=None if place else 1)
    for row in rows:
        table.add_row(*row)
    return Constrain(Padding.indent(table, 2), WIDTH)
