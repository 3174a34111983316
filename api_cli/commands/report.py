"""`puzzleq report`."""

from pathlib import Path

import click

from api_cli.commands.options import batch_argument
from api_cli.commands.output import deliver, renderer_for, report_options


@click.command()
@batch_argument
@report_options
def report(batch: str, format: str | None, out: Path | None) -> None:
    """Summarise a batch: outcomes, answers, effort and problems.

    The HTML report is one file with charts, and works offline.
    """
    from api_cli.client import Client
    from api_cli.reports import summarise

    renderer = renderer_for(out, format)
    client = Client()
    found = client.status(batch)
    deliver(renderer.render(summarise(found, client.results(found.id))), out)
