"""Solve puzzles one at a time or in bulk, with every solution checked.

The names in `__all__` are the whole public API. Every other module and name may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from puzzleq.models import __version__ as __version__
from puzzleq.models.errors import (
    InputError,
    NotFound,
    PuzzleqError,
    SolverFailed,
    Unreachable,
    UsageError,
    WaitTimeout,
)
from puzzleq.models.progress import Progress
from puzzleq.models.records import Attempt, Batch, Job, Worker

if TYPE_CHECKING:
    from puzzleq.api_cli.check.check import Verdict, check
    from puzzleq.api_cli.client.admin import Tokens, work
    from puzzleq.api_cli.client.client import Client
    from puzzleq.api_cli.client.documents import Report
    from puzzleq.api_cli.client.generate import generate
    from puzzleq.api_cli.client.solve import build_tables, solve
    from puzzleq.api_cli.output.drawings import draw
    from puzzleq.api_cli.server.serve import serve

__all__ = [
    "Attempt",
    "Batch",
    "Client",
    "InputError",
    "Job",
    "NotFound",
    "Progress",
    "PuzzleqError",
    "Report",
    "SolverFailed",
    "Tokens",
    "Unreachable",
    "UsageError",
    "Verdict",
    "WaitTimeout",
    "Worker",
    "build_tables",
    "check",
    "draw",
    "generate",
    "serve",
    "solve",
    "work",
]

# These names are imported on first use, each from its module of `api_cli`. A program that only
# solves has no time for SQLAlchemy, nor one that only submits for Numba.
_MODULES = {
    "Client": "client.client",
    "Report": "client.documents",
    "Tokens": "client.admin",
    "Verdict": "check.check",
    "build_tables": "client.solve",
    "check": "check.check",
    "draw": "output.drawings",
    "generate": "client.generate",
    "serve": "server.serve",
    "solve": "client.solve",
    "work": "client.admin",
}

if not TYPE_CHECKING:  # A type checker would take any mistyped name for one of these.

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"puzzleq.api_cli.{_MODULES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
