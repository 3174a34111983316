"""`puzzleq solve`."""

import json
from collections.abc import Sequence
from typing import Any

import click

from api_cli.commands.details import all_steps_option, print_facts, print_steps, result_facts
from api_cli.commands.kinds import KindGroup
from api_cli.commands.options import json_option, search_options, stack
from api_cli.terminal import activity, say
from models.options import choose_options, require_algorithm
from models.puzzles.kind import Kind, Notation
from models.records import RESULT_COLUMNS
from models.results import Options, Result


def _command_for(kind: Kind[Any]) -> click.Command:
    required = [field for field in kind.fields if field.required]
    optional = [field for field in kind.fields if not field.required]
    names = [field.name.upper() for field in required]
    paragraphs = [kind.summary, *(f"{field.name.upper()}: {field.help}" for field in required)]
    algorithms = f"Algorithms: {', '.join(('auto', *kind.algorithms))}."

    @click.command(kind.name, help="\n\n".join(paragraphs), epilog=algorithms)
    @click.argument("words", nargs=-1, metavar=" ".join(names))
    @stack(*(click.option(f"--{field.name}", default="", help=field.help) for field in optional))
    @search_options
    @stack(*(click.option(f"--{way.name}", is_flag=True, help=way.help) for way in kind.notations))
    @json_option
    @all_steps_option
    def command(words: tuple[str, ...], as_json: bool, all_steps: bool, **values: Any) -> None:
        notations = [way for way in kind.notations if values[way.name]]
        if len(notations) + as_json > 1:
            flags = [f"--{way.name}" for way in notations] + ["--json"] * as_json
            raise click.UsageError(f"Choose one of {' and '.join(flags)}.")
        options = choose_options(values["algorithm"], values["time_limit"], values["node_limit"])
        require_algorithm(options.algorithm, [kind.name])
        puzzle = _parse(kind, names, words, [values[field.name] for field in optional])
        result, seconds = _search(kind, puzzle, options)
        if notations:
            _print_in(notations[0], puzzle, result)
        elif as_json:
            _print_json(kind, puzzle, result, seconds)
        else:
            print_facts(result_facts(kind, puzzle, result, seconds))
            print_steps(kind, puzzle, result.solution, all_steps)
        if result.outcome == "limit":
            raise click.exceptions.Exit(1)

    return command


def _parse(kind: Kind[Any], names: list[str], words: Sequence[str], optional: list[str]) -> Any:
    """The puzzle. A kind with one required field takes all the words for it, even none."""
    texts = [" ".join(words)] if len(names) == 1 else words
    if len(texts) != len(names):
        raise click.UsageError(f"Give {' and '.join(names)}, each as one argument.")
    return kind.parse(*texts, *optional)


def _search(kind: Kind[Any], puzzle: Any, options: Options) -> tuple[Result, float]:
    from worker.solvers import Runner

    with activity() as show:
        return Runner(options, show, lambda: show("searching")).solve(kind, puzzle)


def _print_in(notation: Notation[Any], puzzle: Any, result: Result) -> None:
    if result.outcome != "limit" or result.solution is not None:
        click.echo(notation.write(puzzle, result.solution))
    if result.outcome == "limit":
        say(f"The best solution was not found: {result.reason}.")


def _print_json(kind: Kind[Any], puzzle: Any, result: Result, seconds: float) -> None:
    fields = {field.name: text for field, text in zip(kind.fields, kind.write(puzzle), strict=True)}
    found = result._asdict() | {"seconds": seconds}
    columns = {name: found[name] for name in RESULT_COLUMNS if name in found}
    click.echo(json.dumps({"kind": kind.name, **fields, **columns}, indent=2))


solve = KindGroup(
    "solve",
    """Solve one puzzle at once, with no queue, and draw its solution.

    `puzzleq solve KIND --help` lists a kind's fields. Exits with 1 if a limit leaves it unsolved.
    """,
    _command_for,
)
