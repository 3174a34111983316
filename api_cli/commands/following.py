"""`status` and `wait`."""

import json
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from api_cli.commands.options import batch_argument, json_option
from api_cli.progress import as_json as batch_as_json
from api_cli.progress import counts, pace, title, worker_warning
from api_cli.terminal import plural, say
from models.errors import Unreachable
from models.records import Batch

_WATCH_SECONDS = 0.5


@contextmanager
def resumable(batch_id: int, out: Path | None = None) -> Iterator[None]:
    """Have a Ctrl-C say how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        command = ["puzzleq", "run", "--resume", str(batch_id), *(["-o", str(out)] if out else [])]
        raise KeyboardInterrupt(
            f"The batch is kept. Finish it with: {shlex.join(command)}"
        ) from None


@click.command()
@batch_argument
@click.option("--watch", is_flag=True, help="Keep showing it until the batch is finished.")
@json_option
def status(batch: str, watch: bool, as_json: bool) -> None:
    """Count a batch's jobs, and show its rate and time left."""
    from api_cli.client import Client

    redraw = watch and sys.stdout.isatty() and not as_json
    shown, warned = None, None
    with Client() as client:
        now = client.status(batch)
        with resumable(now.id):
            while True:
                try:
                    now = client.status(now.id)
                    warning = None if now.finished else worker_warning(now.id, client.workers())
                except Unreachable as error:
                    warning = f"{error} Waiting for it."
                if warning:
                    now = replace(now, jobs_per_second=None)
                text = json.dumps(batch_as_json(now)) if as_json else _describe(now)
                if text != shown:
                    if redraw and shown:
                        click.echo("\x1b8\x1b[J", nl=False)  # Back to the saved place, and clear.
                        warned = None
                    elif redraw:
                        click.echo("\n" * 6 + "\x1b[6A\x1b7", nl=False)  # Make room, and save it.
                    click.echo(text)
                if warning and warning != warned:
                    say(warning)
                if now.finished or not watch:
                    return
                shown, warned = text, warning
                time.sleep(_WATCH_SECONDS)


def _describe(batch: Batch) -> str:
    head = f"{title(batch)}, {plural(batch.total, 'job')}: {counts(batch)}"
    tail = "Finished." if batch.finished else pace(batch)
    return f"{head}\n{tail}" if tail else head


@click.command()
@batch_argument
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Give up after this long, with exit code 3.",
)
def wait(batch: str, timeout: float | None) -> None:
    """Block until no job of a batch is queued or running.

    The exit code is 1 unless every job is solved or proved unsolvable, and none contradicts its
    `expected` column.
    """
    from api_cli.terminal_client import TerminalClient

    with TerminalClient() as client:
        found = client.status(batch)
        with resumable(found.id):
            found = client.follow(found, timeout)
    say(f"{title(found)} is finished: {counts(found)}.")
    click.get_current_context().exit(0 if found.succeeded else 1)
