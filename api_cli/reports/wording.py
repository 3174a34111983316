"""The numbers and phrases that the text and the HTML share."""

from datetime import UTC, datetime

from puzzleq.api_cli.common.phrases import clip, duration, plural
from puzzleq.api_cli.reports.summary import Counts, Summary, elapsed
from puzzleq.models.puzzles import kind_named
from puzzleq.models.records import Batch
from puzzleq.models.results import Answer, Options

PERCENTILES = {"median": "p50", "90%": "p90", "99%": "p99", "max": "max", "total": "total"}
_LABELS = {"limit": "at a limit", "mismatch": "mismatched"}


def label(state: str) -> str:
    """A state or a trouble, as it reads after a count."""
    return _LABELS.get(state, state)


def seconds(value: float) -> str:
    """A time to 3 digits, in the unit that suits it."""
    if value > 1000:
        return duration(value)
    value = float(f"{value:.3g}")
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


def nodes(count: int) -> str:
    return "1 node" if count == 1 else f"{amount(count)} nodes"


def moment(unix_time: float) -> str:
    return datetime.fromtimestamp(unix_time, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def limits(options: Options) -> str:
    also = f" and {plural(options.node_limit, 'node')}" if options.node_limit else ""
    return f"{options.time_limit:g} s{also} a job"


def search(batch: Batch) -> str:
    """The options that a batch ran under."""
    retried = f", retried with {limits(batch.retries[-1])}" if batch.retries else ""
    return f"algorithm {batch.options.algorithm}, {limits(batch.options)}{retried}"


def progress(summary: Summary) -> str:
    if not summary.finished:
        return "unfinished"
    return "cancelled" if summary.counts.states["cancelled"] else "finished"


def extent(summary: Summary) -> str:
    """How many jobs there are, and how far they got or how long they took."""
    jobs, wall_time = plural(summary.counts.total, "job"), elapsed(summary.batch)
    if not summary.finished:
        return f"{summary.counts.waiting:,} of {jobs} to go"
    return jobs if wall_time is None else f"{jobs} in {seconds(wall_time)}"


def tally(counts: Counts) -> str:
    """The states that occur: `98 solved, 2 at a limit`."""
    phrases = [f"{jobs:,} {label(state)}" for state, jobs in counts.states.items() if jobs]
    if counts.unproved:
        phrases[0] += f" ({counts.unproved:,} not proved best)"
    return ", ".join(phrases)


def agreement(counts: Counts) -> str:
    """How the answers stand against `expected`, or nothing if no row has it."""
    matches = f"{plural(counts.matches, 'answer')} as expected"
    if counts.mismatches:
        return f"{matches} and {counts.mismatches:,} not"
    return matches if counts.matches else ""


def job_name(row: int, id: str | None, width: int = 16) -> str:
    return f"row {row}" + (f" ({clip(id, width)})" if id and id != str(row) else "")


def result(kind: str, state: str, answer: Answer | None) -> str:
    """What came of a job, in a word or two."""
    if state != "solved":
        return label(state)
    if isinstance(answer, int):
        return plural(answer, kind_named(kind).answer_label.removesuffix("s"))
    return clip(str(answer), 20)


def puzzle(encoded: str | None, width: int) -> str:
    return clip(" | ".join(filter(None, (encoded or "").split("|"))), width)
