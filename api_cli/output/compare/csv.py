"""The table of a comparison for a spreadsheet or a script, with its numbers unrounded."""

import csv
import io

from puzzleq.api_cli.output.compare.comparison import Comparison
from puzzleq.api_cli.output.compare.json import figures
from puzzleq.api_cli.output.compare.standing import Standing
from puzzleq.api_cli.output.formulas import guard
from puzzleq.api_cli.output.report.wording import setup_values


def render(comparison: Comparison) -> str:
    rows = [_row(run, comparison.common) for run in comparison.runs]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(guard(value) if isinstance(value, str) else value for value in row.values())
    return text.getvalue().removesuffix("\n")


def _row(run: Standing, common: int) -> dict[str, object]:
    batch, options = run.batch, run.batch.latest_options
    finders = run.finders if run.is_mixed else []
    return figures(run) | {
        "common": common,
        "batch": batch.id,
        "finished": str(batch.finished).lower(),
        "algorithm": "; ".join(finders or [options.algorithm]),
        "time_limit": options.time_limit,
        "node_limit": options.node_limit,
        **{key: "; ".join(values) for key, values in setup_values(batch).items()},
        "left_out": run.left_out,
    }
