"""This process's keepers. One serves a solver for job after job, and one thread at a time."""

import atexit
import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe

from puzzleq.models.solver_file import OutsideSolver
from puzzleq.search.locks import no_fork
from puzzleq.worker.outside.messages import Reply, Task

_POLL_SECONDS = 0.05
_STOP_SECONDS = 1.0

# The variables that a solver inherits. A list of those to hide would miss some new secret.
_INHERITED = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|TMPDIR|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV"
    r"|(DY)?LD_LIBRARY_PATH|CUDA_VISIBLE_DEVICES|[A-Z]+_NUM_THREADS"
)


class _Keeper:
    def __init__(self, solver: OutsideSolver) -> None:
        self.solver, self.digest = solver, solver.digest
        self.line, far_end = Pipe()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.keeper"],
                env={name: text for name, text in os.environ.items() if _INHERITED.fullmatch(name)},
                stdin=far_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # It must outlive a signal to our group, to clear up.
            )

    def receive(self, meanwhile: Callable[[], object]) -> Reply | None:
        while not self.line.poll(_POLL_SECONDS):
            meanwhile()
        reply: Reply | None = self.line.recv()
        return reply

    def close(self) -> None:
        """A keeper ends its solver when its pipe closes, which also happens if we are killed."""
        self.line.close()
        _all.discard(self)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)


_all: set[_Keeper] = set()
_idle: list[_Keeper] = []


def ask(
    solver: OutsideSolver, task: Task, loading: Callable[[], object], pulse: Callable[[], object]
) -> Reply:
    """Have `solver` work on `task`. Either callback may raise, which ends the solver."""
    keeper = _take(solver)
    try:
        keeper.line.send((solver, task))
        reply = keeper.receive(loading)  # None says that the clock has started.
        while reply is None:
            reply = keeper.receive(pulse)
    except (EOFError, ConnectionError):
        keeper.close()
        return Reply(failure="was ended, as the process that supervised it died")
    except BaseException:
        keeper.close()
        raise
    _idle.append(keeper)
    return reply


def _take(solver: OutsideSolver) -> _Keeper:
    with no_fork:
        for keeper in [keeper for keeper in _idle if keeper.solver.name == solver.name]:
            _idle.remove(keeper)
            is_same = (keeper.solver, keeper.digest) == (solver, solver.digest)
            if is_same and keeper.process.poll() is None:
                return keeper
            keeper.close()
        keeper = _Keeper(solver)
        _all.add(keeper)
        return keeper


@atexit.register
def close_all() -> None:
    _idle.clear()
    for keeper in list(_all):
        keeper.close()


# A fork must not hold the pipes open. It does not wait, as the keepers are not its children.
os.register_at_fork(after_in_child=close_all)
