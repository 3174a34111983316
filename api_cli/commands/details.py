"""One result in full, as `solve` and `show` print it."""

import shutil
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import click

from api_cli.drawing import MOST_FRAMES, draw
from api_cli.terminal import printable
from models.puzzles.kind import Kind
from models.records import Job
from models.results import Result

Fact: TypeAlias = tuple[str, object]

all_steps_option = click.option(
    "--all-steps", is_flag=True, help=f"Draw every step, even past {MOST_FRAMES}."
)


def result_facts(
    kind: Kind[Any], puzzle: Any, result: Result | Job, seconds: float | None
) -> Iterator[Fact]:
    yield "answer", "unknown" if result.answer is None else result.answer
    yield "solution", result.solution
    yield "outcome", f"{result.outcome}: {result.reason}" if result.reason else result.outcome
    if result.lower_bound is not None:
        yield "optimal", _proof(kind, puzzle, result)
    yield "algorithm", result.algorithm
    if result.nodes_generated:
        yield "nodes", f"{result.nodes_expanded:,} expanded, {result.nodes_generated:,} generated"
    yield "seconds", None if seconds is None else f"{seconds:.6f}"


def _proof(kind: Kind[Any], puzzle: Any, result: Result | Job) -> str:
    bound = f"{result.lower_bound:,}"
    if result.optimal:
        return f"yes ({kind.cost_label}: {bound})"
    if result.solution is None:
        return f"no solution yet ({kind.cost_label}: at least {bound})"
    cost = kind.check(puzzle, result.solution).cost
    return f"not proved ({kind.cost_label}: {cost:,}; the best has at least {bound})"


def print_facts(facts: Iterable[Fact]) -> None:
    """Print a line for each fact that has a value."""
    lines = [(printable(name), value) for name, value in facts if value not in (None, "")]
    width = max(len(name) for name, _ in lines)
    for name, value in lines:
        click.echo(f"{name:{width}}  {printable(str(value))}")


def print_steps(kind: Kind[Any], puzzle: Any, solution: str | None, all_steps: bool) -> None:
    click.echo()
    for line in draw(kind.render(puzzle, solution), shutil.get_terminal_size().columns, all_steps):
        click.echo(line)
