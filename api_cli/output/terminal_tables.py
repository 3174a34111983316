"""Rows in aligned columns."""

import sys
from collections.abc import Sequence

from puzzleq.api_cli.output.phrases import printable
from puzzleq.api_cli.output.terminal import show


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print the rows with numbers to the right. A terminal gets them wrapped to its width."""
    lines = [[_cell(value) for value in row] for row in rows]
    numeric = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(header))]
    if sys.stdout.isatty():
        _draw(header, lines, numeric)
    else:
        _pipe([list(header), *lines], numeric)


def _draw(header: Sequence[str], lines: list[list[str]], numeric: list[bool]) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for name, right in zip(header, numeric, strict=True):
        table.add_column(name, justify="right" if right else "left", no_wrap=right, overflow="fold")
    for line in lines:
        table.add_row(*line)
    show(table, fit=True)


def _pipe(lines: list[list[str]], numeric: list[bool]) -> None:
    """A pipe may take a million rows, and Rich needs about a millisecond for each."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    fields = [f"{{:{'>' * right}{width}}}" for width, right in zip(widths, numeric, strict=True)]
    template = "  ".join(fields)
    sys.stdout.writelines(f"{template.format(*line).rstrip()}\n" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}"
    return "" if value is None else printable(str(value))
