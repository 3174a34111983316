"""`batches`, `jobs` and `workers`."""

import time
from dataclasses import asdict
from itertools import islice
from typing import Any

import click

import puzzleq
from puzzleq.api_cli.cli.flags import batch_argument, flags, json_option
from puzzleq.api_cli.output.json import batch_as_json, job_as_json
from puzzleq.api_cli.output.phrases import activity, counts, duration, plural, printable
from puzzleq.api_cli.output.terminal import print_json_array, print_table, say
from puzzleq.models.options import JobFilter
from puzzleq.models.records import Batch, RunningChunk

_TABLE_ROWS = 1_000  # `jobs` streams, so it aligns this many lines at a time.


@click.command()
@json_option
def batches(as_json: bool) -> None:
    """List the batches."""
    with puzzleq.Client() as client:
        found = client.batches()
    if as_json:
        print_json_array(map(batch_as_json, found))
    elif not found:
        say("There is no batch yet. Start one with `puzzleq run FILE`.")
    else:
        header = ("id", "name", "submitted", "source", "jobs", "priority", "status")
        print_table(header, list(map(_batch_line, found)))


@click.command()
@batch_argument
@flags(JobFilter)
@json_option
def jobs(batch: str, as_json: bool, **filters: Any) -> None:
    """List a batch's jobs."""
    with puzzleq.Client() as client:
        found = client.results(batch, **filters)
        if as_json:
            print_json_array(map(job_as_json, found))
            return
        header = ("row", "id", "kind", "status", "outcome", "answer", "seconds", "reason")
        lines = (tuple(getattr(job, name) for name in header) for job in found)
        page = list(islice(lines, _TABLE_ROWS))
        if not page:
            say("No job matches.")
        while page:
            print_table(header, page)
            page = list(islice(lines, _TABLE_ROWS))


@click.command()
@json_option
def workers(as_json: bool) -> None:
    """List the live workers, and what each is doing."""
    with puzzleq.Client() as client:
        found = client.workers()
    if as_json:
        print_json_array(map(asdict, found))
    elif not found:
        say("No worker is alive. Start one with `puzzleq worker`.")
    else:
        lines: list[tuple[object, ...]] = []
        for worker in found:
            otherwise = "held up" if worker.obstacle else "idle"
            about = (worker.name, worker.host, worker.slots, local_time(worker.started_at))
            first, *others = [*map(_doing, worker.running)] or [otherwise]
            lines += [(*about, first), *((None, None, None, None, doing) for doing in others)]
        print_table(("name", "host", "slots", "started", "doing"), lines)
        for worker in found:
            if worker.obstacle:
                click.echo(printable(f"{worker.name}: {worker.obstacle}"))


def _batch_line(batch: Batch) -> tuple[object, ...]:
    submitted = local_time(batch.submitted_at)
    state = f"paused: {counts(batch)}" if batch.paused else counts(batch)
    return batch.id, batch.name, submitted, batch.source, batch.total, batch.priority, state


def _doing(chunk: RunningChunk) -> str:
    rows = f"row {chunk.first_row}"
    if chunk.jobs > 1:
        rows = f"{plural(chunk.jobs, 'job')} from {rows}"
    text = f"batch {chunk.batch}, {rows}, for {duration(chunk.seconds)}"
    return f"{text}: {activity(chunk.activity, chunk.share)}" if chunk.activity else text


def local_time(unix_time: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(unix_time))
