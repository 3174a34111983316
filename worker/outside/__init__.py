"""Other people's solvers, which run in separate processes. Every claim of theirs is checked.

```text
a slot, or a program that calls `solve`     `keepers`: waits, and can be cancelled
└── the keeper                              `keeper`: measures, limits and ends all below it
    └── a command, for one job; or
        `host`, which loads a Python function once and calls it for job after job
```
"""

from collections.abc import Callable
from typing import Any

from puzzleq.models.errors import SolverFailed
from puzzleq.models.kinds.kind import BadSolution, Kind
from puzzleq.models.options import Options
from puzzleq.models.progress import Activity
from puzzleq.models.search import Result
from puzzleq.models.solver_file import OutsideSolver
from puzzleq.search import Notify, Search
from puzzleq.search.budget import Budget
from puzzleq.worker.outside import keepers
from puzzleq.worker.outside.messages import UNSOLVABLE, Reply, Task

_BRIEF_NODES = 10_000


def search(
    solver: OutsideSolver,
    kind: Kind[Any],
    notify: Notify,
    prepare_own: Callable[[], Search],
    puzzle: Any,
    budget: Budget,
) -> Result:
    """Run `solver`. Ours is prepared only to confirm a claim of "unsolvable"."""
    pulse = budget.pulse  # The keeper enforces the limits.
    fields = dict(zip((field.name for field in kind.fields), kind.write(puzzle), strict=True))
    loading = Activity(f"loading the solver {solver.name}")
    task = Task(fields, budget.time_limit, budget.node_limit)
    reply = keepers.ask(solver, task, lambda: notify(loading), pulse)
    if reply.failure:
        pulse()  # If the signal that stops this worker ended the solver too, no job has failed.
        raise SolverFailed(f"{solver.name} {solver.without_secrets(reply.failure)}")
    if reply.limit:
        result = Result("limit", solver.name, reason=reply.limit)
    elif reply.solution.lower() == UNSOLVABLE:
        result = _confirmed(solver.name, prepare_own(), puzzle, budget.time_limit, pulse)
    else:
        result = _replayed(solver, kind, puzzle, reply)
    budget.charge(reply.seconds - budget.seconds())  # This thread's own time does not count.
    return result._replace(
        nodes_expanded=reply.nodes_expanded, nodes_generated=reply.nodes_generated
    )


def _replayed(solver: OutsideSolver, kind: Kind[Any], puzzle: Any, reply: Reply) -> Result:
    # A blank last line is the solution of a puzzle that needs no move, and else just a blank line.
    for solution in ("", reply.solution) if reply.ends_blank else (reply.solution,):
        try:
            answer, cost = kind.check(puzzle, solution)
        except BadSolution as error:
            fault = f"a solution that does not replay: {error}" if solution else "no solution"
        else:
            return Result("solved", solver.name, answer, solution, None if cost is None else False)
    raise SolverFailed(f"{solver.name} gave {solver.without_secrets(fault)}")


def _confirmed(
    name: str, own: Search, puzzle: Any, time_limit: float, pulse: Callable[[], object]
) -> Result:
    """Our own proof that there is no solution.

    A brief search comes first, as a full one would refute the claim and then go on to optimise.
    """
    claim = f"{name} says that the puzzle is unsolvable, but puzzleq's solver"
    for node_limit in (_BRIEF_NODES, None):
        result = own(puzzle, Budget(Options("auto", time_limit, node_limit), pulse))
        assert isinstance(result, Result)  # Nothing asks this budget to pause.
        if result.outcome == "unsolvable":
            return result._replace(algorithm=name)
        if result.outcome == "solved" or result.solution is not None:
            raise SolverFailed(f"{claim} found a solution")
        reason = result.reason
    raise SolverFailed(f"{claim} could not confirm that: {reason}")
