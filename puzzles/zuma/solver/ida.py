"""IDA* that remembers a lower bound for every state it has seen.

Each iteration looks for a solution of `tally.bound` balls, and tries every move that leads to a
state whose bound allows one. A state's bound starts at the quick one of `grammars`, and only rises:
to the tight one, or to one more than the least among its children. The first solution is optimal.

The tight bound takes ten to a hundred times as long, and most puzzles are quick without it.
In the others, every state gets it before its moves are tried.
"""

import threading
from functools import cache

from puzzleq.puzzles.zuma.solver.chart import Grammar, cheapest, new_chart
from puzzleq.puzzles.zuma.solver.game import (
    FINISHED,
    FULL,
    NEVER,
    PAUSED,
    Record,
    Records,
    keep_solution,
    list_moves,
    play_next,
    size,
)
from puzzleq.puzzles.zuma.solver.grammars import group_grammar, wall_grammar
from puzzleq.puzzles.zuma.solver.seen import Seen, number_of
from puzzleq.search.jit import inlined, kernel

_QUICK_NODES = 100  # The nodes generated before the tight bound is used.
_SLICE_WORK = 600_000  # About 20 ms. Nodes differ too much in cost for a quota alone to time it.


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.chart = new_chart()


scratch = _Scratch()  # Kernels release the GIL, so each thread has its own chart.


def advance(path: Records, tally: Record, seen: Seen, quota: int) -> int:
    return _advance(path, tally, seen, quota, *_grammars(), scratch.chart)


@cache
def _grammars() -> tuple[Grammar, Grammar]:
    return group_grammar(), wall_grammar()


@kernel
def _advance(
    path: Records,
    tally: Record,
    seen: Seen,
    quota: int,
    quick: Grammar,
    tight: Grammar,
    chart: Record,
) -> int:
    last_node, last_work = tally.generated + quota, chart.work + _SLICE_WORK
    while True:
        if tally.depth < 0:
            number = _bounded(path[0], tally, seen, quick, chart)
            tally.bound = seen.states[number].bound
            if tally.bound > size(path[0].hand):
                return FINISHED
            _enter(number, path, tally)
        position, child = path[tally.depth], path[tally.depth + 1]
        state = seen.states[position.number]
        if position.tried == position.move_count:
            state.bound = min(1 + position.least_child, NEVER)
        if tally.depth + state.bound > tally.bound:
            tally.depth -= 1
            if tally.depth >= 0:
                parent = path[tally.depth]
                parent.least_child = min(parent.least_child, state.bound)
        elif tally.generated == last_node or chart.work >= last_work:
            return PAUSED
        elif tally.seen == len(seen.states):
            return FULL
        elif tally.generated < _QUICK_NODES or not _tighten(path, tally, seen, tight, chart):
            play_next(position, child, tally)
            if child.length == 0:
                keep_solution(path, tally)
                return FINISHED
            number = _bounded(child, tally, seen, quick, chart)
            bound = seen.states[number].bound
            if tally.depth + 1 + bound <= tally.bound:
                _enter(number, path, tally)
            else:
                position.least_child = min(position.least_child, bound)


@inlined
def _enter(number: int, path: Records, tally: Record) -> None:
    tally.depth += 1
    position = path[tally.depth]
    position.number, position.least_child = number, NEVER
    list_moves(position)


@inlined
def _bounded(position: Record, tally: Record, seen: Seen, quick: Grammar, chart: Record) -> int:
    """The number of the state in `position`, which gets its first bound if it is new."""
    number = number_of(position, seen, tally)
    state = seen.states[number]
    if position.sweep:  # The grammars are for `contact`, which every child of this state obeys.
        state.bound, state.tightened = max(state.bound, 1), True
    elif state.bound == 0:
        state.bound = cheapest(position, quick, chart)
    return number


@inlined
def _tighten(path: Records, tally: Record, seen: Seen, tight: Grammar, chart: Record) -> bool:
    """Give the tight bound to the first state of the path that lacks it, if there is one."""
    for depth in range(tally.depth + 1):
        state = seen.states[path[depth].number]
        if not state.tightened:
            state.bound = max(state.bound, cheapest(path[depth], tight, chart))
            state.tightened = True
            if depth + state.bound > tally.bound:
                tally.depth = depth
            return True
    return False
