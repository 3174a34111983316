"""The search of a kind whose solver is a plain Python function.

The function runs on a helper thread while the caller watches the clock. So the limits, a cancel and
Ctrl-C work even if it never calls `step`. Only native code that holds the GIL stops the watching
too, and a worker's supervisor deals with that.
"""

import ctypes
import os
import sys
import threading
import time
import traceback
from queue import SimpleQueue
from typing import Any

from puzzleq.models.errors import SolverFailed
from puzzleq.models.kinds.guard import described
from puzzleq.models.kinds.kind import Kind, Solve
from puzzleq.models.search import Result, nodes_ran_out, time_ran_out, wall_time_ran_out
from puzzleq.search.budget import LOAD_SECONDS, SLICE_SECONDS, Budget, wall_limit

_GRACE_SECONDS = 0.25  # For a function to reach its next `step`, once it must end.
_LOADERS = ("importlib", "_frozen_importlib", "numba.core.dispatcher")


class _Spent(BaseException):
    """It passes through the solver, even one that catches `Exception`."""


class _Call:
    """One call of a solver's function. All but `run` and `step` is for the watching thread."""

    def __init__(self, solve: Solve[Any], puzzle: Any, node_limit: int | None) -> None:
        self.nodes = 0
        self.seconds = 0.0
        self.solution: object = None
        self.error: BaseException | None = None
        self._solve, self._puzzle = solve, puzzle
        self._last_node = node_limit or sys.maxsize
        self._running = threading.Lock()
        self._running.acquire()
        self._has_ended = False

    def run(self) -> None:
        started = time.thread_time()
        try:
            self.solution = self._solve(self._puzzle, self.step)
        except BaseException as error:
            self.error = error
        self.seconds = time.thread_time() - started
        self._running.release()

    def step(self) -> None:
        if self.nodes >= self._last_node:
            raise _Spent
        self.nodes += 1

    def ends_within(self, seconds: float) -> bool:
        self._has_ended = self._has_ended or self._running.acquire(timeout=seconds)
        return self._has_ended

    def ask_to_end(self) -> None:
        self._last_node = 0


class _Helper(threading.Thread):
    """A thread that runs one call after another."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.calls: SimpleQueue[_Call | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        try:
            while call := self.calls.get():
                call.run()
        except _Spent:
            pass

    def cpu_seconds(self) -> float:
        if not hasattr(time, "pthread_getcpuclockid"):  # macOS tells only the whole process's.
            return time.process_time()
        return time.clock_gettime(time.pthread_getcpuclockid(self.ident or 0))

    def is_loading(self) -> bool:
        """Whether it is importing a module, or Numba is compiling a function for it."""
        stack = traceback.walk_stack(sys._current_frames()[self.ident or 0])
        return any(str(frame.f_globals.get("__name__")).startswith(_LOADERS) for frame, _ in stack)

    def abandon(self) -> None:
        """Raise an exception in it, as Ctrl-C would. It may survive that, so it is not reused."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.ident or 0), ctypes.py_object(_Spent)
        )
        self.calls.put(None)


_idle: list[_Helper] = []
os.register_at_fork(after_in_child=_idle.clear)


def search(kind: Kind[Any], solve: Solve[Any], puzzle: Any, budget: Budget) -> Result:
    call = _Call(solve, puzzle, budget.node_limit)
    try:
        helper = _idle.pop()
    except IndexError:
        helper = _Helper()
    try:
        limit, seconds = _watch(call, helper, budget)
    finally:
        call.ask_to_end()
        if call.ends_within(_GRACE_SECONDS):
            _idle.append(helper)
        else:
            helper.abandon()
            budget.has_spoilt_process = True
    if limit or isinstance(call.error, _Spent):
        reason = limit or nodes_ran_out(budget.node_limit or call.nodes)
        result = Result("limit", kind.name, reason=reason)
    elif call.error is not None:
        raise SolverFailed(f"the solver raised {described(call.error)}") from call.error
    else:
        result = _judged(kind, puzzle, call.solution)
    budget.charge(seconds - budget.seconds())  # Count only the helper's CPU time.
    return result._replace(nodes_expanded=None, nodes_generated=call.nodes)


def _watch(call: _Call, helper: _Helper, budget: Budget) -> tuple[str | None, float]:
    """Run `call` until it ends or a time limit does. Returns which limit, and its CPU time.

    The wall clock counts only from its last step, and only in slices, so that neither a busy
    machine nor a suspended process is taken for a solver that sleeps.
    """
    used = loading = silence = loading_wait = 0.0
    before, nodes = helper.cpu_seconds(), 0
    helper.calls.put(call)
    while not call.ends_within(SLICE_SECONDS):
        budget.pulse()
        now = helper.cpu_seconds()
        if loading_wait < LOAD_SECONDS and helper.is_loading():
            loading, loading_wait = loading + now - before, loading_wait + SLICE_SECONDS
        else:
            used += now - before
            silence = silence + SLICE_SECONDS if call.nodes == nodes else 0.0
        before, nodes = now, call.nodes
        if used > budget.time_limit:
            return time_ran_out(budget.time_limit), used
        if silence > (wall := wall_limit(budget.time_limit)):
            return wall_time_ran_out(wall), used
    return None, max(call.seconds - loading, 0)


def _judged(kind: Kind[Any], puzzle: Any, solution: object) -> Result:
    if solution is None:
        answer = -1 if kind.answer_type is int else "impossible"
        return Result("unsolvable", kind.name, answer, reason="there is no solution")
    if not isinstance(solution, str):
        raise SolverFailed(f"solve must return a text or None, not {type(solution).__name__}")
    best, cost = kind.check(puzzle, solution)
    return Result("solved", kind.name, best, str(solution), None if cost is None else True, cost)
