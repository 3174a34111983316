"""Users' text, numbers and batches, in words that are fit to be shown."""

import re

from puzzleq.models.credit import algorithms_of
from puzzleq.models.options import Options
from puzzleq.models.records import Batch, Search
from puzzleq.models.search import STATUSES

# C0 and C1 controls, line separators, lone surrogates, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with each control code spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, width: int) -> str:
    """A user's text, on one line of at most `width` characters and with no control code."""
    text = printable(text[: width + 1])
    return text if len(text) <= width else f"{text[: width - 1]}…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """A span of wall-clock time, roughly."""
    whole = round(seconds)
    if whole < 60:
        return f"{whole} s"
    if whole < 3600:
        return f"{whole // 60} min {whole % 60} s"
    return f"{whole // 3600} h {whole // 60 % 60} min"


def title(batch: Batch) -> str:
    return f"Batch {batch.id}" + (f" ({clip(batch.name, 30)})" if batch.name else "")


def algorithms(batch: Batch) -> str:
    """`bfs`, or `bfs, then beam` after a retry with another one."""
    return ", then ".join(algorithms_of(batch))


def counts(batch: Batch) -> str:
    """`10 queued, 90 done`, with those of the done that need a look."""
    parts = {status: f"{n:,} {status}" for status in STATUSES if (n := getattr(batch, status))}
    flaws = {"at a limit": batch.limits, "against `expected`": batch.mismatches}
    if any(flaws.values()):
        parts["done"] += f" ({', '.join(f'{n:,} {flaw}' for flaw, n in flaws.items() if n)})"
    return ", ".join(parts.values())


def pace(batch: Batch) -> str | None:
    """The rate and the time left, where they are known."""
    rate, left = batch.jobs_per_second, batch.seconds_left
    if rate is None or left is None:
        return search_state(batch.searches[0]) if batch.searches else None
    return f"{rate:,.{0 if rate >= 100 else 2}f} jobs/s, about {duration(left)} left"


def activity(what: str, share: float | None) -> str:
    return what if share is None else f"{what} ({share:.0%})"


def search_terms(options: Options) -> str:
    nodes = f"a limit of {options.node_limit:,} nodes" if options.node_limit else "no node limit"
    return f"algorithm {options.algorithm}, {options.time_limit:g} s a job and {nodes}"


def search_state(search: Search) -> str:
    """`row 3 after 40 s: at least 96, best 102, 35% of the way to the next bound`."""
    facts = [
        None if search.lower_bound is None else f"at least {search.lower_bound:,}",
        None if search.solution_cost is None else f"best so far {search.solution_cost:,}",
        None if search.share is None else f"{search.share:.0%} of the way to the next bound",
    ]
    state = ", ".join(filter(None, facts)) or "nothing found yet"
    return f"row {search.row} after {duration(search.seconds)}: {state}"
