"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

batch_argument = click.argument("batch", default="last")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def stack(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that applies several, listed as they appear in `--help`."""

    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


# Gives `algorithm`, `time_limit` and `node_limit`, each None unless it was typed.
search_options = stack(
    click.option("--algorithm", metavar="NAME", help="How to search.  [default: auto]"),
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="CPU time for a job.  [default: 60]"
    ),
    click.option("--node-limit", type=int, metavar="N", help="Nodes that a job may generate."),
)

concurrency_option = click.option(
    "--concurrency",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many jobs the worker solves at once.  [default: one for each core]",
)
