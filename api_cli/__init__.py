"""The Python API, and the command line over it.

This file and `__main__.py` are also installed as the package `api_cli`, which keeps programs
working that import these names from there. They are the same objects as `puzzleq`'s.
"""

from typing import Any

import puzzleq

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
    if name in __all__:
        return getattr(puzzleq, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
