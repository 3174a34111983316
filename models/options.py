"""Choosing the options of a search."""

import math
from collections.abc import Iterable

from models.errors import UsageError
from models.puzzles import kind_named
from models.results import Options

MAX_NODE_LIMIT = 2**62


def choose_options(
    algorithm: str | None,
    time_limit: float | None,
    node_limit: int | None,
    base: Options = Options(),  # noqa: B008
) -> Options:
    """`base`, with each value that is given put in its place."""
    if time_limit is not None and not 0 < time_limit < math.inf:
        raise UsageError(f"--time-limit is {time_limit:g}. Give a number of seconds above 0.")
    if node_limit is not None and not 1 <= node_limit <= MAX_NODE_LIMIT:
        raise UsageError(f"--node-limit is {node_limit}. Give a number from 1 to 2^62.")
    return Options(
        algorithm.lower() if algorithm else base.algorithm,
        float(time_limit or base.time_limit),
        node_limit or base.node_limit,
    )


def require_algorithm(algorithm: str, kinds: Iterable[str]) -> None:
    """Refuse an algorithm that none of `kinds` has."""
    choices = {name: kind_named(name).algorithms for name in kinds}
    if algorithm == "auto" or any(algorithm in names for names in choices.values()):
        return
    listed = "; ".join(f"{kind}: {', '.join(('auto', *names))}" for kind, names in choices.items())
    raise UsageError(f"No puzzle here has the algorithm {algorithm!r}. The choices are {listed}.")
