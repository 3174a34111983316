"""Reports for the terminal. They hold Click's styles, which `click.echo` drops in a pipe."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from click import style

from api_cli.reports import wording
from api_cli.reports.advice import next_step
from api_cli.reports.histogram import histogram
from api_cli.reports.summary import KindSummary, Problem, Summary, elapsed, state_of
from api_cli.reports.wording import amount, clip, seconds
from api_cli.terminal import plural

WIDTH = 80
_BARS = 6
_BAR_WIDTH = 16
_HARDEST = 3
_PROBLEM_LINES = 5  # For each kind.


def render(summary: Summary) -> str:
    """The report. A batch of one kind takes at most 23 lines of 80 columns."""
    step = next_step(summary)
    paragraphs = [
        _heading(summary),
        *(_kind(kind, alone=kind.counts == summary.counts) for kind in summary.kinds),
        _problems(summary),
        [f"To {step.purpose}: {style(step.command, bold=True)}"],
    ]
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _heading(summary: Summary) -> Iterator[str]:
    batch, counts = summary.batch, summary.counts
    colour = "green" if summary.succeeded else "red" if summary.problems else "yellow"
    heading = f"{wording.title(batch)} {wording.progress(summary)}"
    if summary.finished:
        heading += f": {plural(counts.total, 'job')}"
        if (wall_time := elapsed(batch)) is not None:
            heading += f" in {seconds(wall_time)}"
    yield style(clip(heading, WIDTH), fg=colour, bold=True)
    yield from _wrap("; ".join(filter(None, [_tally(summary), wording.agreement(counts)])), 2)


def _tally(summary: Summary | KindSummary) -> str:
    return ", ".join(wording.tally(summary.counts))


def _kind(summary: KindSummary, alone: bool) -> Iterator[str]:
    name = summary.kind.name
    facts = [] if alone else [_tally(summary)]
    if summary.algorithms:
        facts.append(f"by {', '.join(summary.algorithms)}")
    if alone and not facts:
        return
    yield f"{style(name, bold=True)} {clip('; '.join(facts), WIDTH - len(name) - 1)}"
    for left, right in zip_longest(_percentiles(summary), _histogram(summary), fillvalue=""):
        yield f"  {left:30}{right}".rstrip()
    if summary.nodes and summary.nodes.max:
        yield from _hardest(summary)


def _percentiles(summary: KindSummary) -> list[str]:
    time, nodes = summary.seconds, summary.nodes
    if time is None or nodes is None:
        return []
    rows = [("", "time", "nodes")]
    for name, field in (("median", "p50"), ("90%", "p90"), ("99%", "p99"), ("max", "max")):
        rows.append((name, seconds(getattr(time, field)), amount(getattr(nodes, field))))
    rows.append(("total", seconds(time.total), amount(nodes.total)))
    return [f"{a:6}{b:>12}{c if nodes.max else '':>8}" for a, b, c in rows]


def _histogram(summary: KindSummary) -> Iterator[str]:
    bars = histogram(summary, _BARS)
    if not bars:
        return
    heading = summary.kind.answer_label
    width = max(len(heading), *(len(bar.label) for bar in bars))
    tallest = max(bar.jobs for bar in bars)
    digits = max(len(f"{tallest:,}"), len("jobs"))
    yield f"{heading:>{width}}  {'jobs':>{digits}}"
    for label, jobs in bars:
        drawn = "■" * -(-jobs * _BAR_WIDTH // tallest)
        yield f"{label:>{width}}  {jobs:>{digits},} {style(drawn, fg='cyan') if jobs else ''}"


def _hardest(summary: KindSummary) -> Iterator[str]:
    rows = [
        (
            "" if place else "hardest",
            wording.job_name(job),
            wording.result(summary.kind.name, state_of(job), job.answer),
            seconds(job.seconds or 0),
            f"{amount(job.nodes_generated or 0)} nodes",
            wording.puzzle(job.puzzle, WIDTH),
        )
        for place, job in enumerate(summary.hardest[:_HARDEST])
    ]
    return aligned(rows)


def _problems(summary: Summary) -> Iterator[str]:
    """Every problem gets a line while there is room, and a second if all of them can."""
    problems = summary.problems
    room = _PROBLEM_LINES * max(len(summary.kinds), 1)
    shown = problems if len(problems) <= room else problems[: room - 1]
    for problem in shown:
        kind = f" {problem.kind}" if problem.kind and len(summary.kinds) > 1 else ""
        lead = f"{problem.jobs:,}{kind} {wording.label(problem.trouble)}"
        first, *rest = _wrap(f"{lead}: {_details(problem)}", min(room // len(shown), 3))
        yield style(lead, fg="red", bold=True) + first.removeprefix(lead)
        yield from rest
    if hidden := problems[len(shown) :]:
        yield f"and {plural(sum(problem.jobs for problem in hidden), 'job')} for other reasons"


def _details(problem: Problem) -> str:
    jobs = problem.examples
    more = ", …" if problem.jobs > len(jobs) else ""
    if problem.trouble == "mismatch":
        cases = (f"{wording.job_name(j)} is {j.answer}, expected {j.expected}" for j in jobs)
        return "; ".join(cases) + more
    rows = ", ".join(str(job.row) for job in jobs)
    return f"{problem.reason} ({'row' if problem.jobs == 1 else 'rows'} {rows}{more})"


def _wrap(text: str, lines: int) -> list[str]:
    text = clip(text, WIDTH * (lines + 1))
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ", max_lines=lines, placeholder=" …")


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Indented columns, cut off at the edge of the screen."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield clip("  " + "  ".join(map(str.ljust, row, widths)).rstrip(), WIDTH)
