"""The Zuma solvers. Each algorithm is a module with a kernel that `search.run` drives."""

from functools import partial

from puzzleq.models.puzzles.zuma import Zuma
from puzzleq.models.results import Options
from puzzleq.worker.solvers import Notify, Search
from puzzleq.worker.solvers.budget import Budget
from puzzleq.worker.solvers.jit import compiling
from puzzleq.worker.solvers.zuma import bfs, brute, ida, search, seen

_ALGORITHMS: dict[str, search.Advance] = {
    "ida": ida.advance,
    "bfs": bfs.advance,
    "brute": brute.advance,
}
_ready: dict[str, Search] = {}


def prepare(puzzle: Zuma, algorithm: str, notify: Notify) -> Search:
    return _search("ida" if algorithm == "auto" else algorithm, notify)


def prepare_all(notify: Notify, large: bool) -> None:
    for algorithm in _ALGORITHMS:
        _search(algorithm, notify)


def _search(algorithm: str, notify: Notify) -> Search:
    if algorithm not in _ready:
        solve = partial(search.run, algorithm, _ALGORITHMS[algorithm])
        with compiling("zuma", notify):
            solve(Zuma("RR", "R", "contact"), Budget(Options()))
            seen.reindex(seen.new_seen(), 0)
        _ready[algorithm] = solve
    return _ready[algorithm]
