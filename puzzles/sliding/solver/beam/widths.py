"""Running one pass of the beam after another, each wider than the last, within a budget."""

import numpy as np

from puzzleq.puzzles.sliding.solver.beam.layers import MIN_WIDTH, Pass, widest
from puzzleq.puzzles.sliding.solver.beam.weights import Weights, weights_for
from puzzleq.puzzles.sliding.solver.slices import ENDLESS, PAUSED, Effort

FIRST_WIDTH = 64
_WIDENING = 4
_LAST_PASS = 16  # A pass uses all of the budget if less than this many times its need is left.
_CHILDREN = 2  # The approximate branching factor.
_JITTER = 0.1
# The share of a limit that passes plan with. A pass finds its solution in its very last layers,
# which it would often miss if it aimed at the limit itself.
_PLANNED = 0.97

# The one pass that was paused, in case its next turn comes to this process.
_suspended: dict[object, Pass] = {}


def next_width(effort: Effort, width: int, may_take_all: bool) -> int:
    """The width of the pass that follows one of `width`."""
    deepest = _deepest(effort)
    seconds = effort.budget.turn.seconds + effort.budget.seconds()
    affordable = _nodes_left(effort, effort.total / seconds) // (_CHILDREN * deepest + 1)
    width *= _WIDENING
    if affordable < (_LAST_PASS if may_take_all else 1) * width:
        width = 2 * affordable  # A pass narrows by itself to fit what is left, but never widens.
    return max(min(width, widest(len(effort.puzzle.tiles), deepest)), MIN_WIDTH)


def run_pass(effort: Effort, width: int, seed: int) -> int:
    """Look for a shorter solution. With a `seed` other than 0, the weights are varied a little.

    The nodes of a pass count when it ends, so a pause in it changes no count.
    """
    budget, deepest = effort.budget, _deepest(effort)
    key = effort.puzzle, width, seed, deepest, effort.total, budget.node_limit
    search = _suspended.pop(key, None) or Pass(
        effort.puzzle, _weights(effort, seed), width, deepest
    )
    progress = search.progress
    started, done_before = budget.seconds(), int(progress["generated"])

    def between_slices() -> bool:
        done, seconds = int(progress["generated"]), budget.seconds() - started
        if budget.node_limit is None and done > done_before and seconds > 0:
            progress["allowance"] = done + _nodes_left(effort, (done - done_before) / seconds)
        return budget.must_pause

    if budget.node_limit is not None:
        progress["allowance"] = _nodes_left(effort, pace=0)
    effort.end_slice()  # Setting up a narrow pass takes longer than running it.
    end = effort.run(search, between_slices)
    if end == PAUSED:
        _suspended.clear()
        _suspended[key] = search
    else:
        effort.count(search)
    return end


def _deepest(effort: Effort) -> int:
    """The moves of the longest solution that is worth finding."""
    if effort.solution is not None:
        return effort.cost - 2
    return 3 * effort.bound + 2 * len(effort.puzzle.tiles)


def _nodes_left(effort: Effort, pace: float) -> int:
    """Under a node limit the clock is ignored, so that the result is reproducible."""
    budget = effort.budget
    if budget.node_limit is not None:
        return int(_PLANNED * min(budget.node_limit, ENDLESS)) - effort.total
    seconds = _PLANNED * budget.time_limit - budget.turn.seconds - budget.seconds()
    return int(min(pace * seconds, ENDLESS))


def _weights(effort: Effort, seed: int) -> Weights:
    weights = weights_for(effort.puzzle.rows, effort.puzzle.columns)
    if seed == 0:
        return weights
    return Weights(*np.random.default_rng(seed).normal(1, _JITTER, len(weights)) * weights)
