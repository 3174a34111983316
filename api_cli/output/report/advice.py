"""The commands that a report suggests."""

from typing import NamedTuple

from puzzleq.api_cli.output.report.summary import Summary, Trouble
from puzzleq.models.kinds import kind_names
from puzzleq.models.options import MAX_NODE_LIMIT, Options
from puzzleq.models.records import Batch

_MORE = 10  # How many times larger a limit to try.
_FILTERS = {
    "mismatch": "--mismatches",
    "failed": "--status failed",
    "limit": "--outcome limit",
    "invalid": "--status invalid",
}


class Step(NamedTuple):
    purpose: str
    command: str


def next_step(summary: Summary) -> Step:
    """The most useful thing to do now."""
    batch, states = summary.batch.id, summary.counts.states
    if states["running"] or (states["queued"] and summary.batch.owner):  # A server has workers.
        return Step("wait for the rest", f"puzzleq wait {batch}")
    if states["queued"]:
        return Step("run the rest", f"puzzleq run --resume {batch}")
    if summary.counts.mismatches:
        return Step("list the mismatches", listing_command(summary.batch, "mismatch"))
    if wider := _wider_search(summary):
        lacks_only_proofs = states["limit"] == summary.counts.limit_with_solution
        purpose = "improve or prove them" if lacks_only_proofs else "search further"
        return Step(purpose, f"puzzleq retry {batch} {wider}")
    if states["failed"] or states["cancelled"]:
        return Step("try those jobs again", f"puzzleq retry {batch}")
    if states["limit"]:
        return Step("list the jobs at a limit", listing_command(summary.batch, "limit"))
    if states["invalid"]:
        return Step("list the invalid rows", listing_command(summary.batch, "invalid"))
    return Step("see the charts", f"puzzleq report {batch} -o report.html")


def repeat_command(batch: Batch) -> str:
    """The command that runs the same puzzles under the same options."""
    return f"puzzleq run --from-batch {batch.id} {as_flags(batch.options)}"


def listing_command(batch: Batch, trouble: Trouble, kind: str | None = None) -> str:
    """The command that prints every row with that trouble."""
    of_kind = f" --kind {kind}" if kind in kind_names() else ""
    return f"puzzleq export {batch.id} {_FILTERS[trouble]}{of_kind}"


def as_flags(options: Options) -> str:
    flags = f"--algorithm {options.algorithm} --time-limit {options.time_limit:.12g}"
    return f"{flags} --node-limit {options.node_limit}" if options.node_limit else flags


def _wider_search(summary: Summary) -> str:
    """Options that lift the limits which jobs ran into, if any can."""
    options = summary.batch.latest_options
    stopped = [job for p in summary.problems if p.trouble == "limit" for job in p.examples]
    flags = []
    if any((job.seconds or 0) >= options.time_limit for job in stopped):
        flags.append(f"--time-limit {options.time_limit * _MORE:.12g}")
    if (nodes := options.node_limit) and any((j.nodes_generated or 0) >= nodes for j in stopped):
        flags.append(f"--node-limit {min(nodes * _MORE, MAX_NODE_LIMIT)}")
    if stopped and not flags and options.algorithm != "auto":  # It ran out of memory.
        flags.append("--algorithm auto")
    return " ".join(flags)
