"""What a search may spend, and what it finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Status: TypeAlias = Literal["queued", "running", "done", "failed", "cancelled", "invalid"]
Outcome: TypeAlias = Literal["solved", "unsolvable", "limit"]
Answer: TypeAlias = int | str

STATUSES: tuple[Status, ...] = ("queued", "running", "done", "failed", "cancelled", "invalid")
OUTCOMES: tuple[Outcome, ...] = ("solved", "unsolvable", "limit")


@dataclass(frozen=True)
class Options:
    """How each job of a batch is searched."""

    algorithm: str = "auto"
    time_limit: float = 60.0  # CPU seconds.
    node_limit: int | None = None  # Counts `nodes_generated`.


class Result(NamedTuple):
    """What a solver found.

    A node is *generated* each time the search works out the successor of a state by one move,
    whether it then keeps or cuts it. A state is *expanded* each time the search starts to generate
    its successors. The start is never generated, and every iteration of a search counts anew.
    A count is None where the solver doesn't keep it.
    """

    outcome: Outcome
    algorithm: str
    answer: Answer | None = None
    solution: str | None = None
    optimal: bool | None = None
    lower_bound: int | None = None
    nodes_expanded: int | None = 0
    nodes_generated: int | None = 0
    reason: str | None = None


class Finding(NamedTuple):
    """The best that is known of a puzzle: its cheapest solution and its highest bound."""

    solution: str | None = None
    solution_cost: int | None = None
    lower_bound: int | None = None
