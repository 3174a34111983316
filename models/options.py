"""Choosing the options of a search."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import cast

from puzzleq.models.abilities import Ability, own_abilities
from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import stored_kind
from puzzleq.models.results import Options
from puzzleq.models.solver_file import load_solvers

MAX_NODE_LIMIT = 2**62
MAX_SLOTS = 1024
MAX_PRIORITY = 2**31 - 1


def choose_options(
    algorithm: str | None,
    time_limit: float | None,
    node_limit: float | str | None,
    base: Options = Options(),  # noqa: B008
) -> Options:
    """`base`, with each value that is given put in its place. A node limit of "none" lifts it."""
    if node_limit in ("none", math.inf):
        node_limit, base = None, replace(base, node_limit=None)
    if time_limit is not None and not (_is_number(time_limit) and 0 < time_limit < math.inf):
        raise UsageError(f"--time-limit is {time_limit!r}. Give a number of seconds above 0.")
    if node_limit is not None and not (
        _is_number(node_limit) and 1 <= cast(float, node_limit) <= MAX_NODE_LIMIT
    ):
        raise UsageError(f"--node-limit is {node_limit!r}. Give a number from 1 to 2^62, or none.")
    return Options(
        algorithm.lower() if algorithm else base.algorithm,
        float(time_limit or base.time_limit),
        int(node_limit) if node_limit else base.node_limit,
    )


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__")


def checked_priority(priority: int) -> int:
    if not hasattr(priority, "__index__") or abs(priority) > MAX_PRIORITY:
        raise UsageError(
            f"The priority is {priority!r}. Give a whole number, up to {MAX_PRIORITY:,} either way."
        )
    return int(priority)


def require_concurrency(slots: int | None) -> None:
    if slots is not None and slots not in range(1, MAX_SLOTS + 1):
        raise UsageError(f"--concurrency is {slots!r}. Give a number from 1 to {MAX_SLOTS}.")


def require_algorithm(
    algorithm: str, kinds: Iterable[str], known: Collection[str] | None = None
) -> None:
    """Refuse an algorithm that none of `kinds` has, itself or among the abilities `known`.

    By default, those are this machine's.
    """
    if algorithm == "auto":
        return
    choices = {name: ["auto", *stored_kind(name).algorithms] for name in kinds}
    if any(algorithm in names for names in choices.values()):
        return
    if known is None:
        (solvers := load_solvers()).named(algorithm)
        known = [f"{solver.kind}/{name}" for name, solver in solvers.usable.items()]
    for kind, name, _ in map(Ability.read, sorted(known)):
        if name and kind in choices and name not in choices[kind]:
            choices[kind].append(name)
    if any(algorithm in names for names in choices.values()):
        return
    listed = "; ".join(f"{kind}: {', '.join(names)}" for kind, names in choices.items())
    raise UsageError(f"No puzzle here has the algorithm {algorithm!r}. The choices are {listed}.")


def local_abilities(algorithm: str, home: Path | None = None) -> tuple[str, ...]:
    """This machine's. If `algorithm` is one of its outside solvers, that must be fit to run."""
    solvers = load_solvers(home)
    solvers.named(algorithm)
    return own_abilities(solvers.usable.values())
