"""A report for the terminal. It holds Click's styles, which `click.echo` drops in a pipe."""

from collections.abc import Iterator
from itertools import zip_longest

from click import style

from api_cli.reports import wording
from api_cli.reports.advice import next_step
from api_cli.reports.histogram import histogram
from api_cli.reports.layout import WIDTH, aligned, joined, wrapped
from api_cli.reports.summary import KindSummary, Problem, Summary, state_of
from api_cli.reports.wording import amount, clip, seconds
from api_cli.terminal import plural

_BARS = 6
_BAR_WIDTH = 16
_HARDEST = 3
_ROWS = 5  # Named for each problem.
_PROBLEM_LINES = 5  # For each kind.


def render(summary: Summary) -> str:
    """The report. A batch of one kind takes at most 24 lines of 80 columns."""
    step = next_step(summary)
    paragraphs = [
        _heading(summary),
        *(_kind(kind, alone=len(summary.kinds) == 1) for kind in summary.kinds),
        _problems(summary),
        [f"To {step.purpose}: {style(step.command, bold=True)}"],
    ]
    return joined(paragraphs)


def _heading(summary: Summary) -> Iterator[str]:
    batch, counts = summary.batch, summary.counts
    colour = "green" if summary.succeeded else "red" if summary.problems else "yellow"
    heading = f"{wording.title(batch)} {wording.progress(summary)}: {wording.extent(summary)}"
    yield style(clip(heading, WIDTH), fg=colour, bold=True)
    tally, agreement = wording.tally(counts), wording.agreement(counts)
    if agreement and len(together := f"{tally}; {agreement}") <= WIDTH:
        yield together
    else:
        yield from wrapped(tally, 2) + wrapped(agreement, 1)


def _kind(summary: KindSummary, alone: bool) -> Iterator[str]:
    name = summary.kind.name
    facts = [] if alone else [wording.tally(summary.counts)]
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
    for name, field in wording.PERCENTILES.items():
        rows.append((name, seconds(getattr(time, field)), amount(getattr(nodes, field))))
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
            wording.job_name(job.row, job.id),
            wording.result(summary.kind.name, state_of(job), job.answer),
            seconds(job.seconds or 0),
            wording.nodes(job.nodes_generated or 0),
            wording.puzzle(job.puzzle, WIDTH),
        )
        for place, job in enumerate(summary.hardest[:_HARDEST])
    ]
    return aligned(rows)


def _problems(summary: Summary) -> Iterator[str]:
    """Every problem gets a line while there is room, and more if all of them can."""
    problems = summary.problems
    room = _PROBLEM_LINES * max(len(summary.kinds), 1)
    shown = problems if len(problems) <= room else problems[: room - 1]
    for problem in shown:
        kind = f" {problem.kind}" if problem.kind and len(summary.kinds) > 1 else ""
        lead = f"{problem.jobs:,}{kind} {wording.label(problem.trouble)}"
        first, *rest = wrapped(lead + _details(problem), min(room // len(shown), 3))
        yield style(lead, fg="red", bold=True) + first.removeprefix(lead)
        yield from rest
    if hidden := problems[len(shown) :]:
        yield f"and {plural(sum(problem.jobs for problem in hidden), 'job')} for other reasons"


def _details(problem: Problem) -> str:
    jobs = problem.examples[:_ROWS]
    more = ", …" if problem.jobs > len(jobs) else ""
    if problem.trouble == "mismatch":
        cases = [
            f"{wording.job_name(j.row, j.id)} is {j.answer}, expected {j.expected}" for j in jobs
        ]
        return f": {'; '.join(cases)}{more}"
    rows = f"{'row' if problem.jobs == 1 else 'rows'} {', '.join(str(job.row) for job in jobs)}"
    alike = problem.jobs == 1 or jobs[0].reason == problem.reason
    return f" ({rows}{more}){'' if alike else ', the first'}: {jobs[0].reason}"
