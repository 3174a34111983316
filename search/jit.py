"""Compiling kernels with Numba, once for each machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from puzzleq.models.progress import Activity
from puzzleq.search import Notify, code_cache
from puzzleq.search.locks import exclusively, no_fork, unless_read_only
from puzzleq.search.numba_internals import Dispatcher, is_compiled

__all__ = ["compiling", "inlined", "is_compiled", "kernel", "uncounted"]

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the code on disk. It releases the GIL."""
    compiled = Dispatcher(function, nogil=True)
    compiled.enable_caching()
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Mark a small helper that kernels call, to be compiled into each of them."""
    return cast(F, Dispatcher(function, forceinline=True))


def uncounted(compiled: F) -> F:
    """Mark a kernel or a helper that allocates nothing, so that it counts no references.

    Numba would otherwise do so, with a locked instruction, for every array in a tuple it passes.
    """
    cast(Dispatcher, compiled).disable_reference_counts()
    return compiled


@contextmanager
def compiling(module: str, notify: Notify) -> Iterator[None]:
    """Wrap the first call of a solver's kernels: one process compiles, and the others then load.

    `module` is the caller's `__name__`.
    """
    solver, folder = code_cache.solver_of(module), code_cache.folder_for(module)
    activity = Activity(f"preparing the {solver.removesuffix(code_cache.PLUG_IN)} solver")
    with exclusively(f"compile-{solver}", activity, notify) as is_alone, no_fork:
        if is_alone:
            code_cache.discard_older(module)
        code_cache.discard_damaged(folder)
        try:
            yield
        finally:
            with unless_read_only():
                code_cache.seal(folder)
