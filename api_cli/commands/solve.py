"""`puzzleq solve`."""

import json
from collections.abc import Sequence
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.commands.details import print_facts, print_steps, result_facts
from puzzleq.api_cli.commands.kinds import KindGroup
from puzzleq.api_cli.commands.options import all_steps_option, json_option, search_options, stack
from puzzleq.api_cli.terminal.console import say
from puzzleq.models.puzzles.kind import Kind
from puzzleq.models.records import RESULT_COLUMNS

_ONLY_IN_A_BATCH = ("status", "matches", "worker", "attempts")


def _command_for(kind: Kind[Any]) -> click.Command:
    required = [field for field in kind.fields if field.required]
    optional = [field for field in kind.fields if not field.required]
    paragraphs = [kind.summary, *(f"{field.name.upper()}: {field.help}" for field in required)]
    algorithms = f"Algorithms: {', '.join(('auto', *kind.algorithms))}."

    @click.command(kind.name, help="\n\n".join(paragraphs), epilog=algorithms)
    @click.argument("words", nargs=-1, metavar=" ".join(field.name.upper() for field in required))
    @stack(*(click.option(f"--{field.name}", default="", help=field.help) for field in optional))
    @search_options
    @stack(*(click.option(f"--{way.name}", is_flag=True, help=way.help) for way in kind.notations))
    @json_option
    @all_steps_option
    def command(words: tuple[str, ...], as_json: bool, all_steps: bool, **options: Any) -> None:
        notations = [way.name for way in kind.notations if options.pop(way.name)]
        if len(notations) + as_json > 1:
            flags = [f"--{name}" for name in notations] + ["--json"] * as_json
            raise click.UsageError(f"Choose one of {' and '.join(flags)}.")
        puzzle = _name([field.name for field in required], words)
        puzzle |= {field.name: options.pop(field.name) for field in optional}
        notation = notations[0] if notations else None
        job = puzzleq.solve(puzzle, kind=kind.name, notation=notation, progress=True, **options)
        if notation:
            _print_solution(job)
        elif as_json:
            _print_json(kind, job)
        else:
            print_facts(result_facts(job))
            print_steps(job, all_steps)
        if job.outcome == "limit":
            raise click.exceptions.Exit(1)

    return command


def _name(fields: list[str], words: Sequence[str]) -> dict[str, str]:
    """A kind with one required field takes all the words for it, even none."""
    texts = [" ".join(words)] if len(fields) == 1 else words
    if len(texts) != len(fields):
        raise click.UsageError(
            f"Give {' and '.join(map(str.upper, fields))}, each as one argument."
        )
    return dict(zip(fields, texts, strict=True))


def _print_solution(job: puzzleq.Job) -> None:
    if job.solution is not None:
        click.echo(job.solution)
    if job.outcome == "limit":
        say(f"The best solution was not found: {job.reason}.")


def _print_json(kind: Kind[Any], job: puzzleq.Job) -> None:
    texts = kind.write(kind.decode(str(job.puzzle)))
    fields = {field.name: text for field, text in zip(kind.fields, texts, strict=True)}
    columns = {name: getattr(job, name) for name in RESULT_COLUMNS if name not in _ONLY_IN_A_BATCH}
    click.echo(json.dumps({"kind": kind.name, **fields, **columns}, indent=2))


solve = KindGroup(
    "solve",
    """Solve one puzzle at once, with no queue, and draw its solution.

    `puzzleq solve KIND --help` lists a kind's fields. Exits with 1 if a limit leaves it unsolved.
    """,
    _command_for,
)
