"""`puzzleq worker`."""

import logging

import click

import puzzleq
from puzzleq.api_cli.commands.options import concurrency_option


@click.command()
@concurrency_option
@click.option("--parent", type=int, hidden=True, help="End when this process does.")
def worker(concurrency: int | None, parent: int | None) -> None:
    """Solve queued jobs until stopped.

    On SIGTERM or Ctrl-C it saves its results, queues the rest again and ends within 3 seconds.
    """
    log_to_standard_error()
    puzzleq.work(concurrency=concurrency, parent=parent)


def log_to_standard_error() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.getLogger("puzzleq").addHandler(handler)
    logging.getLogger("puzzleq").setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())  # Libraries repeat what we log.
    logging.captureWarnings(True)
    logging.raiseExceptions = False
