"""Weighted A* and beam search over a kind's `StateSpace`, guided by a user's heuristic.

The heuristic scores many states in one call, which suits a neural network.
"""

import heapq
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import process_time
from typing import Any, TypeAlias

import numpy as np

from puzzleq.models.kinds.kind import Kind, StateSpace
from puzzleq.models.search import nodes_ran_out, time_ran_out
from puzzleq.models.solver_file import OutsideSolver
from puzzleq.worker.outside.messages import UNSOLVABLE, Reply, Task

_Step: TypeAlias = tuple[int, Any, Any]  # A state's depth, the move that led to it and its parent.


class _Limit(Exception):
    """The search must stop, for the reason in the message."""


class Guided:
    def __init__(
        self, solver: OutsideSolver, kind: Kind[Any], estimate: Callable[..., Any]
    ) -> None:
        self._solver, self._kind, self._estimate = solver, kind, estimate
        self._takes_goal = False
        with suppress(ValueError):  # A compiled function may have no signature.
            self._takes_goal = "goal" in inspect.signature(estimate).parameters

    def solve(self, task: Task) -> Reply:
        solver, kind, estimate = self._solver, self._kind, self._estimate
        assert kind.state_space  # Without one, the solver's entry is refused.
        if (space := kind.state_space(kind.parse(*task.fields.values()))) is None:
            return Reply(UNSOLVABLE)
        if self._takes_goal:
            estimate = partial(estimate, goal=space.as_array([space.goal])[0])
        search = _GuidedSearch(space, estimate, task)
        try:
            if solver.search == "beam":
                search.beam(solver.width)
            else:
                search.astar(solver.weight, solver.batch)
            reply = Reply(search.solution())
        except _Limit as limit:
            reply = Reply(limit=str(limit))
        return reply._replace(nodes_expanded=search.expanded, nodes_generated=search.generated)


class _GuidedSearch:
    """Both searches stop as soon as they generate the goal."""

    def __init__(self, space: StateSpace, estimate: Callable[..., Any], task: Task) -> None:
        self.expanded = self.generated = 0
        self._space, self._estimate, self._task = space, estimate, task
        self._last_second = process_time() + task.time_limit
        self._reached: dict[Any, _Step] = {space.start: (0, None, None)}

    def astar(self, weight: float, batch: int) -> None:
        """Repeatedly expand the `batch` states with the least depth + `weight` × estimate."""
        reached, frontier = self._reached, [(0.0, 0, self._space.start)]
        while frontier and self._space.goal not in reached:
            states: list[Any] = []
            while frontier and len(states) < batch:
                _, minus_depth, state = heapq.heappop(frontier)  # Ties go to the deepest.
                if reached[state][0] == -minus_depth:
                    states.append(state)
            steps = self._expand(states, keep_all=True)
            scores = self._score([*steps]).tolist()
            for child, (depth, _, _), score in zip(steps, steps.values(), scores, strict=True):
                heapq.heappush(frontier, (depth + weight * score, -depth, child))

    def beam(self, width: int) -> None:
        """At each depth, keep the `width` new states with the least estimate."""
        reached, goal, states = self._reached, self._space.goal, [self._space.start]
        while goal not in reached:
            steps = self._expand(states, keep_all=False)
            if not steps:
                raise _Limit(f"the beam of width {width:,} ran into a dead end")
            states = [goal] if goal in steps else [*steps]
            if len(states) > width:
                best = self._score(states).argsort(kind="stable")[:width]
                states = [states[at] for at in best.tolist()]
            reached.update((state, steps[state]) for state in states)

    def solution(self) -> str:
        if self._space.goal not in self._reached:
            return UNSOLVABLE
        moves = []
        depth, move, parent = self._reached[self._space.goal]
        while depth:
            moves.append(str(move))
            depth, move, parent = self._reached[parent]
        return " ".join(reversed(moves))

    def _expand(self, states: list[Any], keep_all: bool) -> dict[Any, _Step]:
        """The children that are new or now less deep. `keep_all` records them as reached."""
        if process_time() > self._last_second:
            raise _Limit(time_ran_out(self._task.time_limit))
        reached, successors = self._reached, self._space.successors
        generated, node_limit = self.generated, self._task.node_limit
        children: dict[Any, _Step] = {}
        for state in states:
            self.expanded += 1
            depth, last_move, _ = reached[state]
            depth += 1
            for move, child in successors(state, last_move):
                if generated == node_limit:
                    self.generated = generated
                    raise _Limit(nodes_ran_out(generated))
                generated += 1
                if (known := reached.get(child)) is None or depth < known[0]:
                    children[child] = step = depth, move, state
                    if keep_all:
                        reached[child] = step
        self.generated = generated
        return children

    def _score(self, states: list[Any]) -> Any:
        if not states:
            return np.zeros(0)
        scores = np.asarray(self._estimate(self._space.as_array(states)), dtype=float)
        if scores.size != len(states):
            raise ValueError(f"it must score each of {len(states)} states, but gave {scores.size}")
        if np.isnan(scores).any():
            raise ValueError("it gave a score that is not a number")
        return scores.ravel()
