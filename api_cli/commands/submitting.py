"""`run` and `submit`."""

import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from api_cli.commands.following import resumable
from api_cli.commands.options import concurrency_option, search_options, stack
from api_cli.commands.output import with_progress
from api_cli.commands.reading import read_options
from api_cli.readers import ReadOptions
from api_cli.terminal import activity, even_if_closed, plural, say
from models.options import choose_options
from models.results import Options

if TYPE_CHECKING:
    from api_cli.terminal_client import TerminalClient


class _Submission(NamedTuple):
    """What to submit, from the arguments that both commands take."""

    files: tuple[str, ...]
    from_batch: str | None
    name: str | None
    reading: ReadOptions
    options: Options

    def require_one_source(self) -> None:
        if bool(self.files) == bool(self.from_batch):
            raise click.UsageError("Give either FILE (- for standard input) or --from-batch.")
        if self.from_batch and replace(self.reading, keep_going=False) != ReadOptions():
            raise click.UsageError("--from-batch takes the puzzles as they are stored.")

    def store(self, client: "TerminalClient") -> int:
        if self.from_batch:
            return client.submit_again(self.from_batch, self.options, self.name)
        return client.submit_files(self.files, self.reading, self.options, self.name)


def _submission_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared arguments, and hand them to the command as one, `submission`."""

    @stack(
        click.argument("files", nargs=-1, metavar="FILE..."),
        click.option("--from-batch", metavar="BATCH", help="Take the puzzles of a stored batch."),
        click.option("--name", metavar="NAME", help="A name to call the batch by."),
        click.option(
            "--keep-going", is_flag=True, help="Store bad rows as invalid jobs, and run the rest."
        ),
        search_options,
        read_options,
    )
    @wraps(command)
    def with_submission(*, keep_going: bool, reading: ReadOptions, **rest: Any) -> None:
        given = rest.pop("files"), rest.pop("from_batch"), rest.pop("name")
        options = choose_options(*map(rest.pop, ("algorithm", "time_limit", "node_limit")))
        reading = replace(reading, keep_going=keep_going)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        command(submission=_Submission(*given, reading, options), **rest)

    return with_submission


@click.command()
@_submission_options
def submit(submission: _Submission) -> None:
    """Store and queue a batch, and print its id.

    FILE is a file of puzzles, a folder of them, or - for standard input.
    """
    from api_cli.terminal_client import TerminalClient

    submission.require_one_source()
    with TerminalClient() as client:
        batch_id = submission.store(client)
        click.echo(batch_id)
        with resumable(batch_id):
            client.publish(batch_id)


@click.command()
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="Export the results to this file, in the format of its extension.",
)
@concurrency_option
@click.option("--resume", is_flag=True, help="Finish the stored BATCH given in place of FILE.")
@_submission_options
def run(submission: _Submission, out: Path | None, concurrency: int | None, resume: bool) -> None:
    """Solve a batch from start to end, and print its report.

    FILE is a file of puzzles, a folder of them, or - for standard input. A worker is started
    whenever none is alive. The exit code is 1 unless every job is solved or proved unsolvable,
    and none contradicts its `expected` column.
    """
    from api_cli.exporters import choose_format, export
    from api_cli.reports import summarise, text
    from api_cli.terminal_client import TerminalClient

    if not resume:
        submission.require_one_source()
    elif submission != (submission.files[:1], None, None, ReadOptions(), Options()):
        raise click.UsageError(
            "--resume takes one batch, as it was submitted. To change its limits, use `retry`."
        )
    export_format = out and choose_format(out, None)
    with TerminalClient() as client:
        client.require_broker()
        key = (*submission.files, "last")[0] if resume else submission.store(client)
        batch = client.status(key)
        with resumable(batch.id, out):
            if concurrency and not batch.finished and any(w.slots for w in client.workers()):
                say("A worker is already alive, so --concurrency applies only if it ends.")
            batch = client.follow(batch, start_worker=True, concurrency=concurrency)
            if out and export_format:
                with activity() as show:
                    jobs = with_progress(batch, client.results(batch.id), show)
                    rows = export(batch, jobs, out, export_format)
                say(f"Wrote {plural(rows, 'row')} to {out}.")
            with activity() as show:
                summary = summarise(batch, with_progress(batch, client.results(batch.id), show))
            with even_if_closed(sys.stdout):
                click.echo(text.render(summary))
    click.get_current_context().exit(0 if batch.succeeded else 1)
