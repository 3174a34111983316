"""The search of a kind whose solver is a plain Python function."""

from typing import Any

from puzzleq.models.puzzles.kind import Kind, Solve
from puzzleq.models.results import Result
from puzzleq.worker.solvers.budget import Budget

_FIRST_NODES = 8


class _Spent(BaseException):
    """It passes through the solver, even one that catches `Exception`."""


def search(kind: Kind[Any], solve: Solve[Any], puzzle: Any, budget: Budget) -> Result:
    nodes = granted = 0

    def step() -> None:
        nonlocal nodes, granted
        if nodes == granted:
            granted += budget.grant(nodes, _FIRST_NODES)
            if nodes == granted:
                raise _Spent
        nodes += 1

    try:
        solution = solve(puzzle, step)
    except _Spent:
        result = Result("limit", kind.name, reason=budget.reason)
    else:
        result = _judged(kind, puzzle, solution)
    return result._replace(nodes_generated=nodes)


def _judged(kind: Kind[Any], puzzle: Any, solution: str | None) -> Result:
    if solution is None:
        answer = -1 if kind.answer_type is int else "impossible"
        return Result("unsolvable", kind.name, answer, reason="there is no solution")
    if not isinstance(solution, str):
        raise TypeError(f"solve must return a text or None, not {type(solution).__name__}")
    best, cost = kind.check(puzzle, solution)
    return Result("solved", kind.name, best, solution, None if cost is None else True, cost)
