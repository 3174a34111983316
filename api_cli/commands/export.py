"""`puzzleq export`."""

from pathlib import Path

import click

from api_cli import exporters
from api_cli.commands.options import batch_argument
from api_cli.commands.output import out_option, with_progress
from api_cli.destination import is_standard_output
from api_cli.terminal import activity, plural, say
from models.puzzles import KIND_NAMES
from models.results import OUTCOMES, STATUSES, Outcome, Status


def _one_of(names: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


@click.command()
@batch_argument
@click.option(
    "--format",
    type=_one_of(exporters.FORMATS),
    help="How to write them.  [default: by the extension of OUT, or csv]",
)
@out_option
@click.option("--status", type=_one_of(STATUSES), help="Only jobs with this status.")
@click.option("--outcome", type=_one_of(OUTCOMES), help="Only jobs with this outcome.")
@click.option("--kind", type=_one_of(KIND_NAMES), help="Only puzzles of this kind.")
@click.option("--mismatches", is_flag=True, help="Only answers that contradict `expected`.")
def export(
    batch: str,
    format: str | None,
    out: Path | None,
    status: Status | None,
    outcome: Outcome | None,
    kind: str | None,
    mismatches: bool,
) -> None:
    """Write a batch's rows with their results, in input order.

    A file that is already there is replaced only once the new one is whole.
    """
    from api_cli.client import Client

    format = exporters.choose_format(out, format)
    picks = {"status": status, "outcome": outcome, "kind": kind}
    filters = [f"--{name} {value}" for name, value in picks.items() if value]
    if mismatches:
        filters.append("--mismatches")
    with Client() as client, activity() as show:
        found = client.status(batch)
        jobs = client.results(
            found.id, status=status, outcome=outcome, kind=kind, mismatches=mismatches
        )
        if not is_standard_output(out):  # Else the rows themselves may be on the screen.
            jobs = with_progress(found, jobs, show)
        rows = exporters.export(found, jobs, out, format, " ".join(filters))
    if not is_standard_output(out):
        say(f"Wrote {plural(rows, 'row')} to {out}.")
    if not found.finished:
        waiting = plural(found.unfinished, "job")
        say(f"Batch {found.id} is unfinished: {waiting} had no result yet.")
