"""`retry`, `cancel` and `delete`."""

import click

import puzzleq
from puzzleq.api_cli.commands.following import say_obstacle
from puzzleq.api_cli.commands.options import batch_argument, search_options
from puzzleq.api_cli.common.phrases import plural, title
from puzzleq.api_cli.terminal.console import say


@click.command()
@batch_argument
@search_options
def retry(
    batch: str, algorithm: str | None, time_limit: float | None, node_limit: int | None
) -> None:
    """Queue the failed, cancelled and `limit` jobs again.

    An option that is left out stays as it last was for this batch.
    """
    with puzzleq.Client() as client:
        found = client.status(batch)
        count = client.retry(
            found.id, algorithm=algorithm, time_limit=time_limit, node_limit=node_limit
        )
        if count == 0:
            say(f"{title(found)} has no job that is failed, cancelled or at a limit.")
            return
        say(f"{title(found)}: queued {plural(count, 'job')} again.")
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
@click.option("--yes", "-y", is_flag=True, help="Don't ask.")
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
