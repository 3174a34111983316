"""The table of a comparison in Markdown, with how each run was made."""

import re

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.table import provenance, table

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def render(comparison: Comparison) -> str:
    header, rows, caption = table(comparison, for_paper=True)
    cells = [list(map(_escaped, row)) for row in (header, *rows)]
    cells.insert(1, ["---", *["---:"] * (len(header) - 1)])
    notes = [
        f"- Run {_escaped(row[0])}: {_escaped(provenance(run))}."
        for row, run in zip(rows, comparison.runs, strict=True)
    ]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([*lines, "", _escaped(caption), "", *notes])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
