"""What passes between a slot and its keeper, and how the keeper reads a solver's output."""

import json
import re
from typing import NamedTuple

UNSOLVABLE = "unsolvable"  # In place of a solution.

_STATISTIC = re.compile(r"(nodes_expanded|nodes_generated) ?= ?([0-9]{1,18})")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_TAIL = 400  # Characters.


class Task(NamedTuple):
    fields: dict[str, str]
    time_limit: float
    node_limit: int | None


class Reply(NamedTuple):
    solution: str = ""  # As it was claimed.
    ends_blank: bool = False  # An empty line came after it.
    limit: str = ""  # The limit that was reached, if any.
    failure: str = ""  # What went wrong, if anything. Messages put the solver's name first.
    nodes_expanded: int | None = None
    nodes_generated: int | None = None
    seconds: float = 0.0


def read_command(output: bytes) -> Reply:
    """The statistics that a command printed, and its last other line."""
    solution, line, counts = "", "", {}
    for line in map(str.strip, _storable(output.decode(errors="replace")).splitlines()):
        if match := _STATISTIC.fullmatch(line):
            counts[match[1]] = int(match[2])
        elif line:
            solution = line
    expanded, generated = counts.get("nodes_expanded"), counts.get("nodes_generated")
    return Reply(solution, not line, nodes_expanded=expanded, nodes_generated=generated)


def read_host(output: bytes) -> Reply:
    """The reply of a host. It is validated, as the user's code runs in that process."""
    try:
        solution, _, limit, failure, expanded, generated, _ = json.loads(output)
        counts = [count for count in (expanded, generated) if count is not None]
        if not all(type(count) is int and 0 <= count < 10**18 for count in counts):
            return Reply(failure="gave a count of nodes that is negative or too large")
        solution, limit, failure = map(_storable, (solution, limit, failure))
    except (TypeError, ValueError):
        return Reply(failure="wrote to a file descriptor that is not its own")
    return Reply(solution, False, limit[:_TAIL], failure[: 2 * _TAIL], expanded, generated)


def tail(errors: str) -> str:
    """The end of a solver's standard error on one line, to follow a failure."""
    text = " ".join(_storable(errors).split())
    return text and f": {'…' * (len(text) > _TAIL)}{text[-_TAIL:]}"


def _storable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)
