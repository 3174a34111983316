"""The numbers and phrases that the text and the HTML share."""

import re
from datetime import UTC, datetime

from puzzleq.api_cli.output.phrases import clip, duration, plural
from puzzleq.api_cli.output.report.costs import Costs, Gap
from puzzleq.api_cli.output.report.summary import Counts, Summary, elapsed
from puzzleq.models.kinds import stored_kind
from puzzleq.models.options import Options
from puzzleq.models.records import Batch
from puzzleq.models.search import Answer

PERCENTILES = {"median": "p50", "90%": "p90", "99%": "p99", "max": "max", "total": "total"}
_LABELS = {"limit": "at a limit", "mismatch": "mismatched", "found": "with an unproved solution"}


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


def nodes(count: int | None) -> str:
    if count is None:
        return ""
    return "1 node" if count == 1 else f"{amount(count)} nodes"


def moment(unix_time: float) -> str:
    return datetime.fromtimestamp(unix_time, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def limits(options: Options) -> str:
    also = f" and {plural(options.node_limit, 'node')}" if options.node_limit else ""
    return f"{options.time_limit:g} s{also} a job"


def search(batch: Batch) -> str:
    """The options that a batch ran under."""
    first, phrases = batch.options, []
    retries = {options.algorithm: options for options in batch.retries}  # The last of each.
    for name, options in retries.items():
        is_plain = list(retries) == [first.algorithm]
        phrases.append(limits(options) if is_plain else f"{name}, {limits(options)}")
    retried = f", retried with {', and with '.join(phrases)}" if phrases else ""
    return f"algorithm {first.algorithm}, {limits(first)}{retried}"


def setup_values(batch: Batch) -> dict[str, list[str]]:
    """The releases, the outside solvers and the processors that worked on a batch."""
    setups = batch.setups or ({"version": batch.version},)
    return {
        key: list(dict.fromkeys(value for setup in setups if (value := setup.get(key))))
        for key in ("version", "solver", "cpu")
    }


def setups(batch: Batch) -> list[str]:
    """The same, as a phrase for each that is known."""
    leads = {"version": "puzzleq", "solver": "solver", "cpu": "on"}
    known = setup_values(batch).items()
    return [f"{leads[key]} {' and '.join(values)}" for key, values in known if values]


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
    phrases = [f"{jobs:,} {label(state)}" for state, jobs in counts.shown.items()]
    if counts.unproved:
        phrases[0] += f" ({counts.unproved:,} not proved best)"
    return ", ".join(phrases)


def agreement(counts: Counts) -> str:
    """How the answers stand against `expected`, or nothing if no row has it."""
    matches = f"{plural(counts.matches, 'answer')} as expected"
    if counts.mismatches:
        return f"{matches} and {counts.mismatches:,} not"
    return matches if counts.matches else ""


def mean(value: float) -> str:
    """A mean of whole numbers: `100.78`, `31`, `2,512.4`."""
    return f"{value:,.{1 if value >= 1000 else 2}f}".rstrip("0").removesuffix(".")


def excess(gap: Gap) -> str:
    """How the mean cost stands to the mean figure: `0.4% over`."""
    if not gap.mean:
        return "level with"
    size = mean(abs(gap.mean))
    if gap.mean_figure:
        percent = 100 * abs(gap.mean) / gap.mean_figure
        size = f"{percent:,.0f}%" if percent >= 10 else f"{percent:.2g}%"
    return f"{size} {'over' if gap.mean > 0 else 'under'}"


def closeness(costs: Costs) -> list[str]:
    """How good the solutions are, if some are not proved best. The first line says the most."""
    if not costs.unproved:
        return []
    lines = []
    if (gap := costs.to_expected).jobs:
        lines.append(
            f"{_average(gap.jobs, 'solution', gap.mean_cost, costs.unit)}, "
            f"{excess(gap)} the expected {mean(gap.mean_figure)}; {gap.sizes[0]:,} equal it"
        )
    elif costs.proved or not costs.to_bound.jobs:
        lines.append(_average(costs.all.total(), "solution", costs.mean, costs.unit))
    if (gap := costs.to_bound).jobs:
        lines.append(
            f"{_average(gap.jobs, 'unproved solution', gap.mean_cost, costs.unit)}, "
            f"{excess(gap)} the lower bound {mean(gap.mean_figure)}"
        )
    return lines


def _average(count: int, noun: str, cost: float, unit: str) -> str:
    return f"{plural(count, noun)}: {'mean ' * (count > 1)}{mean(cost)} {unit}"


def cost_unit(kind: str) -> str:
    return stored_kind(kind).cost_label or "cost"


def crashes(batch: Batch) -> str:
    count = f"{batch.crashes:,} {'crash' if batch.crashes == 1 else 'crashes'}"
    return f"{count} of a process, made good by a later attempt"


def job_name(row: int, id: str | None, width: int = 16) -> str:
    return f"row {row}" + (f" ({clip(id, width)})" if id and id != str(row) else "")


def result(kind: str, state: str, answer: Answer | None, cost: int | None) -> str:
    """What came of a job, in a word or two."""
    if state == "limit" and cost is not None:
        return f"≤ {cost:,} {cost_unit(kind)}"
    if state != "solved":
        return label(state)
    if isinstance(answer, int):
        unit = stored_kind(kind).answer_label
        return f"1 {re.sub('(?<=ss)es$|s$', '', unit)}" if answer == 1 else f"{answer:,} {unit}"
    return clip(str(answer), 20)


def puzzle(encoded: str | None, width: int) -> str:
    return clip(" | ".join(filter(None, (encoded or "").split("|"))), width)
