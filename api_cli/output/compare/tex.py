"""The table of a comparison as a LaTeX `tabular`, which needs no package."""

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.table import provenance, table
from puzzleq.api_cli.output.report.latex import escaped


def render(comparison: Comparison) -> str:
    header, rows, caption = table(comparison, for_paper=True)
    notes = [
        f"{row[0]}: {provenance(run)}." for row, run in zip(rows, comparison.runs, strict=True)
    ]
    return "\n".join(
        [
            *(f"% {escaped(note)}" for note in (caption, *notes)),
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            r"\hline",
            _line(header),
            r"\hline",
            *map(_line, rows),
            r"\hline",
            r"\end{tabular}",
        ]
    )


def _line(cells: list[str]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"
