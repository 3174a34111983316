"""What a solver is built from. Nothing here knows a puzzle. See docs/extending.md.

`search.jit` compiles kernels, `search.machine` has processor instructions for them, and
`search.tables` keeps tables on disk. Import those only where a solver runs, as Numba loads slowly.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from puzzleq.models.options import Options
from puzzleq.models.progress import Activity
from puzzleq.models.search import Finding, Handover, Piece, Result, Turn
from puzzleq.search.budget import Budget

__all__ = [
    "Activity",
    "Budget",
    "Finding",
    "Handover",
    "Notify",
    "Options",
    "Piece",
    "Result",
    "Search",
    "Solver",
    "Turn",
]

# A slow preparation calls this several times a second, to say what it is doing.
Notify: TypeAlias = Callable[[Activity], object]
Search: TypeAlias = Callable[[Any, Budget], Result | Handover]


class Solver(Protocol):
    """What the module that `Kind.solve` names must define."""

    def prepare(self, puzzle: Any, algorithm: str, notify: Notify) -> Search:
        """Compile and load all that `puzzle` needs, off the clock. Every job calls this."""

    def prepare_all(self, notify: Notify, large: bool) -> None:
        """Do ahead of time what `prepare` would do for the usual puzzles."""
