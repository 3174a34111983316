"""Arguments and options that several commands share. Each has the name of a call's keyword."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from puzzleq.api_cli.common.formats import INPUT_FORMATS
from puzzleq.models.options import MAX_SLOTS
from puzzleq.models.puzzles import all_kinds, kind_names, optional_fields
from puzzleq.models.puzzles.kind import Field
from puzzleq.models.results import OUTCOMES, STATUSES

F = TypeVar("F", bound=Callable[..., Any])


def stack(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that applies several, listed as they appear in `--help`."""

    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def one_of(names: Iterable[str]) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def field_flag(field: Field) -> str:
    return f"--{field.name.replace('_', '-')}"


batch_argument = click.argument("batch", default="last")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

drawing_options = stack(
    click.option("--steps/--no-steps", default=True, help="Draw the steps, or the puzzle alone."),
    click.option("--all-steps", is_flag=True, help="Draw every step, even past 100."),
    click.option("-o", "--out", type=Path, metavar="FILE.svg", help="Write the drawing as SVG."),
)

out_option = click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path, readable=False),
    default="-",
    metavar="OUT",
    help="The file to write.  [default: standard output]",
)

concurrency_option = click.option(
    "--concurrency",
    type=click.IntRange(1, MAX_SLOTS),
    metavar="N",
    help="How many jobs the worker solves at once.  [default: one for each core]",
)

# Gives `algorithm`, `time_limit` and `node_limit`, each None unless it was typed.
search_options = stack(
    click.option("--algorithm", metavar="NAME", help="How to search.  [default: auto]"),
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="CPU time for a job.  [default: 60]"
    ),
    click.option("--node-limit", type=int, metavar="N", help="Nodes that a job may generate."),
)

read_options = stack(
    click.option(
        "--input-format",
        type=one_of(INPUT_FORMATS),
        help="The format of the files.  [default: by their content]",
    ),
    click.option(
        "--encoding", metavar="NAME", help="The encoding of text that is not Unicode: cp1251."
    ),
    click.option(
        "--kind",
        type=one_of(kind_names()),
        help="The kind of rows that name none.  [default: by their columns]",
    ),
    click.option(
        "--column",
        multiple=True,
        metavar="FIELD=NAME",
        help="Take a field from another column, or from a run of them: board=FIRST..LAST.",
    ),
    click.option(
        "--fields",
        metavar="NAMES",
        help="What each record of a file without a header holds: board,goal. _ skips one.",
    ),
    *(
        click.option(field_flag(f), help=f"{f.help} For rows without it.")
        for f in optional_fields()
    ),
)

notation_option = click.option(
    "--notation",
    type=one_of(dict.fromkeys(way.name for kind in all_kinds() for way in kind.notations)),
    help="How solutions are spelled, for the kinds that have this notation.",
)

filter_options = stack(
    click.option("--status", type=one_of(STATUSES), help="Only jobs with this status."),
    click.option("--outcome", type=one_of(OUTCOMES), help="Only jobs with this outcome."),
    click.option("--kind", type=one_of(kind_names()), help="Only puzzles of this kind."),
    click.option("--mismatches", is_flag=True, help="Only answers that contradict `expected`."),
)
