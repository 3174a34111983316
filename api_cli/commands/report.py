"""`puzzleq report`."""

from pathlib import Path

import click

from api_cli.commands.options import batch_argument
from api_cli.commands.output import deliver, renderer_for, report_options, with_progress
from api_cli.terminal import activity


@click.command()
@batch_argument
@report_options
def report(batch: str, format: str | None, out: Path | None) -> None:
    """Summarise a batch: outcomes, answers, effort and problems.

    The HTML report is one file with charts, and works offline.
    """
    from api_cli import reports
    from api_cli.client import Client

    render = renderer_for(reports, out, format)
    with Client() as client, activity() as show:
        found = client.status(batch)
        summary = reports.summarise(found, with_progress(found, client.results(found.id), show))
    deliver(render(summary), out)
