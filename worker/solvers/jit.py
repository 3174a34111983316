"""Compiling kernels with Numba, once for each machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock, Timeout

from models.settings import cache_folder
from worker.solvers import Notify, code_cache

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the code on disk. It releases the GIL."""
    solver = function.__module__.removeprefix("worker.solvers.").partition(".")[0]
    numba.config.CACHE_DIR = str(code_cache.folder_for(solver))  # Read by the next line alone.
    return cast(F, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def is_compiled(function: Any) -> bool:
    """Whether this process has already called a kernel."""
    return bool(function.overloads)


def inlined(function: F) -> F:
    """Mark a small helper that kernels call, to be compiled into each of them."""
    return cast(F, numba.njit(forceinline=True, error_model="numpy")(function))


@contextmanager
def exclusively(name: str, activity: str, notify: Notify) -> Iterator[None]:
    """Hold the machine's lock `name`, and say `activity` while waiting for it and once held."""
    lock = FileLock(cache_folder() / "locks" / name)
    while True:
        notify(activity)
        try:
            lock.acquire(timeout=0.1, poll_interval=0.02)
            break
        except Timeout:
            continue
    try:
        yield
    finally:
        lock.release()


@contextmanager
def compiling(solver: str, notify: Notify) -> Iterator[None]:
    """Wrap the first call of a solver's kernels: one process compiles, the others then load."""
    with exclusively(f"compile-{solver}", f"preparing the {solver} solver", notify):
        code_cache.discard_damaged(code_cache.folder_for(solver))
        try:
            yield
        finally:
            code_cache.seal(code_cache.folder_for(solver))
