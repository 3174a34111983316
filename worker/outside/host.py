"""The process in which a Python solver or a heuristic is loaded once, and then serves many jobs.

It reads a line of JSON for the solver, then one for each `Task`, and answers each with a `Reply`.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from puzzleq.models.kinds import kind_named
from puzzleq.models.solver_file import OutsideSolver
from puzzleq.worker.outside.messages import UNSOLVABLE, Reply, Task

_KEYS = ("solution", "nodes_expanded", "nodes_generated")


def main() -> None:
    # The solver's own `print` and `input` must not use the pipes to the keeper.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def answer(reply: Reply) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    try:
        solve = _load(OutsideSolver(**json.loads(requests.readline())))
    except Exception as error:
        answer(Reply(failure=f"can't be loaded: {_explained(error)}"))
        return
    answer(Reply())
    for line in requests:
        try:
            reply = solve(Task(*json.loads(line)))
        except Exception as error:
            reply = Reply(failure=f"raised {_explained(error)}")
        answer(reply)


def _load(solver: OutsideSolver) -> Callable[[Task], Reply]:
    if solver.python:
        return partial(_call, _function(solver.python))
    from puzzleq.worker.outside.heuristic import Guided

    return Guided(solver, kind_named(solver.kind), _function(solver.heuristic)).solve


def _function(name: str) -> Callable[..., Any]:
    sys.path.insert(0, str(Path.cwd()))  # After our imports, which no file there may hide.
    function: Callable[..., Any] = resolve_name(name)
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    return function


def _call(function: Callable[..., Any], task: Task) -> Reply:
    given = function(task.fields)
    parts = given if isinstance(given, Mapping) else {"solution": given}
    if "solution" not in parts:
        return Reply(failure=f"returned a dict with no solution. Its keys are {', '.join(_KEYS)}")
    solution, *counts = map(parts.get, _KEYS)
    expanded, generated = (None if count is None else int(count) for count in counts)
    if solution is None:
        solution = UNSOLVABLE
    elif isinstance(solution, Iterable) and not isinstance(solution, str):
        solution = " ".join(map(str, solution))
    return Reply(str(solution).strip(), nodes_expanded=expanded, nodes_generated=generated)


def _explained(error: Exception) -> str:
    """The error, with the innermost line that is neither in our code nor in the import system."""
    hidden = ("puzzleq.", "importlib", "_frozen_importlib", "pkgutil", "__main__")
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not str(frame.f_globals.get("__name__")).startswith(hidden)
    ]
    message = " ".join(str(error).split())[:400]
    return f"{type(error).__name__}{': ' * bool(message)}{message}{''.join(places[-1:])}"


if __name__ == "__main__":
    main()
