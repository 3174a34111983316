"""The Python API of puzzleq, and the command line over it.

The names in `__all__` are the whole public API. Every other module and name may change.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any


def _refuse_shadows() -> None:
    """A script's own `models.py` or `worker.py` comes before ours on `sys.path`."""
    for name in ("models", "worker"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).parent.parent != Path(__file__).parent.parent:
            raise ImportError(
                f"{spec.origin} hides puzzleq's own package {name!r}. Rename it, start Python "
                "with -P, or use the `puzzleq` command, which works from any folder."
            )


_refuse_shadows()

from models.errors import InputError, PuzzleqError, Unreachable, UsageError, WaitTimeout  # noqa: E402
from models.records import Attempt, Batch, Job, Worker  # noqa: E402

if TYPE_CHECKING:
    from api_cli.client import Client

__all__ = [
    "Attempt",
    "Batch",
    "Client",
    "InputError",
    "Job",
    "PuzzleqError",
    "Unreachable",
    "UsageError",
    "WaitTimeout",
    "Worker",
]


def __getattr__(name: str) -> Any:
    """Import `Client` on first use, as `puzzleq --help` has no time for SQLAlchemy."""
    if name == "Client":
        return import_module("api_cli.client").Client
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
