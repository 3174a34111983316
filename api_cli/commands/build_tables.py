"""`puzzleq tables`."""

import click

import puzzleq
from puzzleq.api_cli.terminal.console import say
from puzzleq.models.settings import cache_folder


@click.command()
@click.option(
    "--large",
    is_flag=True,
    help="Build the 7-8 tables for 4×4 boards, which search about twice as fast. "
    "They take 600 MB, and are used whenever they are there.",
)
def tables(large: bool) -> None:
    """Build the solver tables and compile the solvers ahead of time.

    Without this, each is made when a puzzle first needs it. A damaged table is built again.
    """
    puzzleq.build_tables(large=large, progress=True)
    say(f"The solvers and their tables are ready in {cache_folder()}.")
