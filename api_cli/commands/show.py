"""`puzzleq show`."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import click

import puzzleq
from puzzleq.api_cli.commands.details import (
    Fact,
    print_facts,
    print_steps,
    result_facts,
    write_drawing,
)
from puzzleq.api_cli.commands.options import drawing_options
from puzzleq.api_cli.common.phrases import search_state
from puzzleq.api_cli.terminal.tables import print_table
from puzzleq.models.records import Attempt, Job

_LONGEST_INPUT = 500


@click.command()
@click.argument("batch")
@click.argument("row", type=int)
@drawing_options
def show(batch: str, row: int, out: Path | None, **drawing: bool) -> None:
    """Show one job: its result, its solution drawn step by step, and its attempts.

    BATCH is an id, a name or `last`. ROW counts from 1.
    """
    with puzzleq.Client() as client:
        status = client.status(batch)
        batch_id = status.id
        job, attempts = client.job(batch_id, row), client.attempts(batch_id, row)
    if out and not write_drawing(job, out, **drawing):
        return
    facts = [("job", f"row {job.row} of batch {batch_id}"), *_input_facts(job), *_status_facts(job)]
    facts += [("search", search_state(search)) for search in status.searches if search.row == row]
    has_result = job.outcome or job.solution is not None or job.lower_bound is not None
    print_facts([*facts, *(result_facts(job) if has_result else ())])
    if job.puzzle is not None and not out:
        print_steps(job, **drawing)
    _print_attempts(attempts)


def _input_facts(job: Job) -> Iterator[Fact]:
    yield "id", job.id
    yield "kind", job.kind
    for column, value in job.input.items():
        text = "" if value is None else str(value)
        if len(text) > _LONGEST_INPUT:
            text = f"{text[:_LONGEST_INPUT]}... ({len(text):,} characters)"
        yield column, text


def _status_facts(job: Job) -> Iterator[Fact]:
    yield "status", f"{job.status}: {job.reason}" if job.reason and not job.outcome else job.status
    if job.matches is not None:
        yield "matches", "yes" if job.matches else f"NO: {job.expected} was expected"


def _print_attempts(attempts: Sequence[Attempt]) -> None:
    if not attempts:
        return
    click.echo()
    print_table(
        ("attempt", "ended", "worker", "cause", "detail"),
        [
            (number, f"{datetime.fromtimestamp(ended):%Y-%m-%d %H:%M:%S}", worker, cause, detail)
            for number, (worker, ended, cause, detail) in enumerate(attempts, 1)
        ],
    )
