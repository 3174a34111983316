"""`puzzleq compare`."""

from pathlib import Path

import click

from api_cli.commands.output import deliver, renderer_for, report_options, with_progress
from api_cli.terminal import activity


@click.command()
@click.argument("a")
@click.argument("b")
@report_options
def compare(a: str, b: str, format: str | None, out: Path | None) -> None:
    """Set two runs of the same puzzles side by side.

    A and B are batches. Their jobs are matched by puzzle, whatever the rows' order. Make a second
    run with `puzzleq run --from-batch A --algorithm NAME`.
    """
    from api_cli.client import Client
    from api_cli.reports import compare as comparing

    render = renderer_for(comparing, out, format)
    with Client() as client, activity() as show:
        one, two = client.status(a), client.status(b)
        jobs = [with_progress(batch, client.results(batch.id), show) for batch in (one, two)]
        comparison = comparing.compare(one, jobs[0], two, jobs[1])
    deliver(render(comparison), out)
