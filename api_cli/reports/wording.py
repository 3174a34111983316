"""The numbers and phrases that the text and the HTML share."""

from datetime import UTC, datetime

from numpy import format_float_positional

from api_cli.reports.pairing import Run
from api_cli.reports.summary import Counts, Summary
from api_cli.terminal import duration, plural, printable
from models.puzzles import kind_named
from models.records import Batch, Job
from models.results import Answer, Options

LABELS = {"limit": "at a limit", "mismatch": "mismatched"}


def label(state: str) -> str:
    """A state or a trouble, as it reads after a count."""
    return LABELS.get(state, state)


def clip(text: str, width: int) -> str:
    """A user's text, on one line of at most `width` characters and with no control code."""
    text = printable(text[: width + 1])
    return text if len(text) <= width else f"{text[: width - 1]}…"


def seconds(value: float) -> str:
    """A time to 3 digits, in the unit that suits it."""
    value = float(f"{value:.3g}") if value < 100 else value
    if value >= 100:
        return duration(value)
    if value >= 1 or value == 0:
        return f"{value:g} s"
    return f"{value * 1e3:g} ms" if value >= 1e-3 else f"{value * 1e6:g} µs"


def amount(value: float) -> str:
    """A count to 3 digits: `950`, `12.3k`, `41M`."""
    value = float(f"{value:.3g}")
    for size, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{prefix}"
    return f"{value:g}"


def moment(unix_time: float) -> str:
    return datetime.fromtimestamp(unix_time, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def title(batch: Batch) -> str:
    return f"Batch {batch.id}" + (f" ({clip(batch.name, 30)})" if batch.name else "")


def limits(options: Options) -> str:
    nodes = f" and {plural(options.node_limit, 'node')}" if options.node_limit else ""
    return f"{options.time_limit:g} s{nodes} a job"


def progress(summary: Summary) -> str:
    """Whether the batch finished, to follow its title."""
    counts = summary.counts
    if not summary.finished:
        return f"is unfinished: {counts.waiting:,} of {plural(counts.total, 'job')} to go"
    return "was cancelled" if counts.states["cancelled"] else "finished"


def tally(counts: Counts) -> list[str]:
    """`98 solved`, `2 at a limit` and so on, for the states that occur."""
    phrases = [f"{jobs:,} {label(state)}" for state, jobs in counts.states.items() if jobs]
    if counts.unproved:
        phrases[0] += f" ({counts.unproved:,} not proved best)"
    return phrases


def agreement(counts: Counts) -> str:
    """How the answers stand against `expected`, or nothing if no row has it."""
    checked = plural(counts.matches + counts.mismatches, "answer")
    if counts.mismatches:
        return f"{counts.mismatches:,} of {checked} not as expected"
    return f"{checked} as expected" if counts.matches else ""


def job_name(job: Job | Run) -> str:
    return f"row {job.row}" + (f" ({clip(job.id, 16)})" if job.id else "")


def result(kind: str, state: str, answer: Answer | None) -> str:
    """What came of a job, in a word or two."""
    if state != "solved":
        return label(state)
    if isinstance(answer, int):
        return plural(answer, kind_named(kind).answer_label.removesuffix("s"))
    return clip(str(answer), 20)


def puzzle(encoded: str | None, width: int) -> str:
    return clip(" | ".join(filter(None, (encoded or "").split("|"))), width)


def ratio(value: float) -> str:
    return (
        f"{value:,.0f}"
        if value >= 100
        else format_float_positional(value, 3, fractional=False, trim="-")
    )


def lead(value: float, better: str) -> str:
    """What a ratio of B over A means. `better` holds `{}` for the factor: "is {} as fast"."""
    factor = ratio(max(value, 1 / value))
    if factor == "1":
        return "they are level"
    return f"{'A' if value > 1 else 'B'} {better.format(f'{factor}×')}"
