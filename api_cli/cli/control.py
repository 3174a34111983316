"""`retry`, `priority`, `pause`, `resume`, `cancel` and `delete`."""

from typing import Any

import click

import puzzleq
from puzzleq.api_cli.cli.flags import batch_argument, flags
from puzzleq.api_cli.cli.status import say_obstacle
from puzzleq.api_cli.output.phrases import plural, search_terms, title
from puzzleq.api_cli.output.terminal import say
from puzzleq.models.options import JobFilter, Options


@click.command()
@batch_argument
@flags(Options, with_defaults=False)
@flags(JobFilter)
@click.option("--rows", metavar="ROWS", help="Only these rows: 3,10-20.")
def retry(batch: str, **options: Any) -> None:
    """Queue the failed, cancelled and `limit` jobs again.

    Each keeps the best solution and bound that it has. `--outcome solved` takes the jobs that are
    not proved best. An algorithm or a limit that is left out stays as it last was for this batch.
    """
    with puzzleq.Client() as client:
        found = client.status(batch)
        count = client.retry(found, **options)
        if count == 0:
            picks = (*JobFilter.declared(), "rows")
            among = " among those" if any(options[name] for name in picks) else ""
            say(f"{title(found)} has no job{among} that is failed, cancelled or at a limit.")
            return
        progress = client.progress(found)
    how = search_terms((progress.batch or found).latest_options)
    say(f"{title(found)}: queued {plural(count, 'job')} again, with {how}.")
    say_obstacle(progress)


@click.command(context_settings={"ignore_unknown_options": True})  # So that -1 is a number.
@click.argument("batch")
@click.argument("priority", type=int, metavar="N")
def priority(batch: str, priority: int) -> None:
    """Set a batch's priority.

    Batches with a higher priority go first, and equal ones share the slots. The default is 0.
    """
    with puzzleq.Client() as client:
        say(f"{title(client.priority(batch, priority))} has priority {priority}.")


@click.command()
@click.argument("batch")
def pause(batch: str) -> None:
    """Pause a batch, and free its slots. Nothing is lost."""
    with puzzleq.Client() as client:
        found = client.pause(batch)
    left = plural(found.unfinished, "job")
    say(f"{title(found)} is paused, with {left} to go. Undo: puzzleq resume {found.id}")


@click.command()
@batch_argument
def resume(batch: str) -> None:
    """Resume a paused batch."""
    with puzzleq.Client() as client:
        found = client.status(batch)
        client.resume(found)
        say(f"{title(found)} goes on." if found.paused else f"{title(found)} was not paused.")
        say_obstacle(client.progress(found))


@click.command()
@click.argument("batch")
def cancel(batch: str) -> None:
    """Stop a batch, and keep the results that it has."""
    with puzzleq.Client() as client:
        found = client.status(batch)
        count = client.cancel(found.id)
    if count:
        say(f"{title(found)}: cancelled {plural(count, 'job')}. Undo: puzzleq retry {found.id}")
    else:
        say(f"{title(found)} has no job that is queued or running.")


@click.command()
@click.argument("batch")
@click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
def delete(batch: str, yes: bool) -> None:
    """Stop a batch, and remove it with its results."""
    with puzzleq.Client() as client:
        found = client.status(batch)
        what = f"{title(found)}, with {plural(found.total, 'job')}"
        if not yes and not _confirm(f"{what}: delete it?"):
            raise puzzleq.UsageError(
                "Nothing was deleted. To delete without being asked, add --yes."
            )
        client.delete(found.id)
    say(f"{what}: deleted.")


def _confirm(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort as abort:
        click.echo(err=True)
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt("Nothing was deleted.") from None
        return False  # The input has ended.
