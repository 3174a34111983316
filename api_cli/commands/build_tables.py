"""`puzzleq tables`."""

import click

import puzzleq
from puzzleq.api_cli.terminal.console import say
from puzzleq.models.settings import cache_folder


@click.command()
@click.option(
    "--large",
    is_flag=True,
    help="Build stronger tables: 7-8 for 4×4 boards, and four splits for 5×5 boards whose blank "
    "belongs in a corner. They take 800 MB, and are used whenever they are there.",
)
def tables(large: bool) -> None:
    """Build the solver tables and compile the solvers ahead of time.

    Without this, each is made when a puzzle first needs it. A damaged table is built again.
    """
    puzzleq.build_tables(large=large, progress=True)
    say(f"The solvers and their tables are ready in {cache_folder()}.")
