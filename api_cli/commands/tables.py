"""The command `tables`."""

import click

from api_cli.terminal import activity, say
from models.errors import UsageError
from models.settings import cache_folder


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
    from worker.solvers import SOLVER_NAMES, solver_named

    folder = cache_folder()
    try:
        with activity() as notify:
            for name in SOLVER_NAMES:
                solver_named(name).prepare_all(notify, large)
    except OSError as error:
        raise UsageError(
            f"Can't keep the tables in {folder}: {error.strerror or error}. "
            "Set PUZZLEQ_CACHE to a folder that can be written and has room."
        ) from error
    say(f"The solvers and their tables are ready in {folder}.")
