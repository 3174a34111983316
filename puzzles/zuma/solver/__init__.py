"""The Zuma solvers. Each algorithm is a module with a kernel that `search.run` drives."""

from functools import partial

from puzzleq.puzzles.zuma import Zuma
from puzzleq.puzzles.zuma.solver import bfs, brute, ida, search, seen
from puzzleq.search import Budget, Notify, Options, Search
from puzzleq.search.jit import compiling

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
        with compiling(__name__, notify):
            solve(Zuma("RR", "R", "contact"), Budget(Options()))
            seen.reindex(seen.new_seen(), 0)
        _ready[algorithm] = solve
    return _ready[algorithm]
