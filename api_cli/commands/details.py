"""One result in full, as `solve` and `show` print it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import click

import puzzleq
from puzzleq import Job
from puzzleq.api_cli.common.output_files import is_standard_output
from puzzleq.api_cli.common.phrases import printable
from puzzleq.api_cli.terminal.console import say, show
from puzzleq.models.credit import algorithm_of
from puzzleq.models.puzzles import stored_kind

Fact: TypeAlias = tuple[str, object]


def result_facts(job: Job) -> Iterator[Fact]:
    yield "answer", "unknown" if job.answer is None else job.answer
    yield "solution", job.solution
    yield "outcome", f"{job.outcome}: {job.reason}" if job.reason and job.outcome else job.outcome
    if job.lower_bound is not None:
        yield "optimal", _proof(job)
    elif job.optimal is False and job.solution is not None:
        yield "optimal", "not proved"
    yield "algorithm", algorithm_of(job)
    nodes = {"expanded": job.nodes_expanded, "generated": job.nodes_generated}
    if any(nodes.values()):
        yield "nodes", ", ".join(f"{n:,} {what}" for what, n in nodes.items() if n is not None)
    yield "seconds", None if job.seconds is None else f"{job.seconds:.6f}"


def _proof(job: Job) -> str:
    kind, bound = stored_kind(str(job.kind)), f"{job.lower_bound:,}"
    if job.optimal:
        return f"yes ({kind.cost_label}: {bound})"
    if job.solution is None:
        return f"no solution yet ({kind.cost_label}: at least {bound})"
    return f"not proved ({kind.cost_label}: {job.solution_cost:,}; the best has at least {bound})"


def print_facts(facts: Iterable[Fact]) -> None:
    """Print a line for each fact that has a value. None is wrapped, so each can be copied."""
    lines = [(printable(name), value) for name, value in facts if value not in (None, "")]
    width = max(len(name) for name, _ in lines)
    for name, value in lines:
        click.echo(f"{name:{width}}  {printable(str(value))}")


def print_steps(job: Job, **drawing: Any) -> None:
    click.echo()
    show(puzzleq.draw(job, **drawing))


def write_drawing(job: Job, out: Path, **drawing: Any) -> bool:
    """Write SVG, and tell whether standard output is still free."""
    puzzleq.draw(job, out=out, **drawing)
    if not is_standard_output(out):
        say(f"Wrote the drawing to {out}.")
    return not is_standard_output(out)
