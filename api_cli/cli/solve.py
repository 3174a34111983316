"""`puzzleq solve`."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.cli.flags import drawing_options, flag, flags, json_option, one_of, stack
from puzzleq.api_cli.cli.kinds import KindGroup
from puzzleq.api_cli.cli.show import print_facts, print_steps, result_facts, write_drawing
from puzzleq.api_cli.output.files import format_for
from puzzleq.api_cli.output.terminal import say
from puzzleq.models.kinds.kind import Kind
from puzzleq.models.options import Options
from puzzleq.models.records import RESULT_COLUMNS

_ONLY_IN_A_BATCH = ("status", "matches", "worker", "attempts")


def _command_for(kind: Kind[Any]) -> click.Command:
    required = [field for field in kind.fields if field.required]
    optional = [field for field in kind.fields if not field.required]
    paragraphs = [kind.summary, *(f"{field.name.upper()}: {field.help}" for field in required)]
    algorithms = f"Algorithms: {', '.join(('auto', *kind.algorithms))}."

    @click.command(kind.name, help="\n\n".join(paragraphs), epilog=algorithms)
    @click.argument("words", nargs=-1, metavar=" ".join(field.name.upper() for field in required))
    @stack(*(click.option(flag(field.name), default="", help=field.help) for field in optional))
    @flags(Options)
    @stack(*_notation_options(kind))
    @json_option
    @drawing_options
    def command(words: tuple[str, ...], as_json: bool, out: Path | None, **options: Any) -> None:
        notation = options.pop("notation", None)
        drawing = {name: options.pop(name) for name in ("steps", "all_steps")}
        if out:
            format_for(out, None, {".svg": "svg"})  # Refuses a bad name before the search.
        puzzle = _name([field.name for field in required], words)
        puzzle |= {field.name: options.pop(field.name) for field in optional}
        job = puzzleq.solve(puzzle, kind=kind.name, notation=notation, progress=True, **options)
        may_print = not out or write_drawing(job, out, notation=notation, **drawing)
        if may_print and as_json:
            _print_json(kind, job)
        elif may_print and notation:
            _print_solution(job)
        elif may_print:
            print_facts(result_facts(job))
            if not out:
                print_steps(job, **drawing)
        if job.outcome == "limit":
            raise click.exceptions.Exit(1)

    return command


def _notation_options(kind: Kind[Any]) -> Iterator[Callable[[Any], Any]]:
    if kind.notations:
        ways = " ".join(f"{way.name}: {way.help}" for way in kind.notations)
        choices = one_of(way.name for way in kind.notations)
        yield click.option("--notation", type=choices, help=f"Print only the solution. {ways}")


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
