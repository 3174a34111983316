"""`worker`."""

import click

from api_cli.commands.options import concurrency_option


@click.command()
@concurrency_option
@click.option("--parent", type=int, hidden=True, help="End when this process does.")
def worker(concurrency: int | None, parent: int | None) -> None:
    """Solve queued jobs until stopped.

    On SIGTERM or Ctrl-C it saves its results, queues the rest again and ends within 3 seconds.
    """
    from models.settings import Settings
    from worker.supervisor import run_worker

    run_worker(Settings.load(), concurrency, parent)
