"""Compiling kernels with Numba, once for each machine."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from numba.core import caching, config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from puzzleq.models.progress import Activity
from puzzleq.search import Notify, code_cache
from puzzleq.search.locks import exclusively, no_fork, unless_read_only

F = TypeVar("F", bound=Callable[..., Any])

# What kernels need of Numba's settings, whatever the user has chosen for their own code.
_NEEDED = {"DISABLE_JIT": 0, "OPT": config._OptLevel(3), "CACHE_LOCATOR_CLASSES": ""}
_NO_PART_OF_THE_CODE = re.compile("CACHE|CUDA|GDB|THREAD")
_ENGINE_LEVEL = config.OPT  # Numba's last pass keeps the level that it was first used with.


@contextmanager
def _our_settings() -> Iterator[None]:
    """Put `_NEEDED` in force, while no other thread can compile."""
    with global_compiler_lock:
        config.reload_config()  # Or the compiler would, and a changed variable would undo ours.
        theirs = {name: value for name, value in vars(config).items() if name in _NEEDED}
        vars(config).update({name: _NEEDED[name] for name in theirs})
        try:
            yield
        finally:
            vars(config).update(theirs)


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes, unless the user has turned that off."""

    def __init__(self, function: Any, **options: Any) -> None:
        options |= {"nopython": True, "error_model": "numpy", "debug": False}
        super().__init__(function, {}, options)

    def compile(self, signature: Any) -> Any:
        with _our_settings():
            return super().compile(signature)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Tells Numba where a kernel is kept. Its own setting for that would move the user's too."""

    def __init__(self, function: Any) -> None:
        self._folder = code_cache.folder_for(function.__module__) / function.__module__
        self._py_file = function.__code__.co_filename  # For Numba's warnings.

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return 0  # The folder's name stands for the source.

    def get_disambiguator(self) -> str:
        return "kernel"


class _Keeper(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Keeper

    def load_overload(self, signature: Any, context: Any) -> Any:
        is_trusted = Path(self.cache_path) not in code_cache.damaged
        return super().load_overload(signature, context) if is_trusted else None

    def save_overload(self, signature: Any, code: Any) -> None:
        with unless_read_only():
            super().save_overload(signature, code)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba's own key tells processors apart, but not settings such as its bounds check."""
        settings = sorted(
            f"{name}={value!r}"
            for name, value in vars(config).items()
            if name.isupper() and not _NO_PART_OF_THE_CODE.search(name)
        )
        return super()._index_key(signature, codegen), repr(_ENGINE_LEVEL), *settings


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the code on disk. It releases the GIL."""
    compiled = _Compiled(function, nogil=True)
    with _our_settings():
        compiled._cache = _Cache(function)  # What `cache=True` does, with our own folder.
    return cast(F, compiled)


def is_compiled(function: Any) -> bool:
    """Whether this process has already called a kernel."""
    return bool(function.overloads)


def inlined(function: F) -> F:
    """Mark a small helper that kernels call, to be compiled into each of them."""
    return cast(F, _Compiled(function, forceinline=True))


@contextmanager
def compiling(module: str, notify: Notify) -> Iterator[None]:
    """Wrap the first call of a solver's kernels: one process compiles, and the others then load.

    `module` is the caller's `__name__`.
    """
    solver, folder = code_cache.solver_of(module), code_cache.folder_for(module)
    activity = Activity(f"preparing the {solver} solver")
    with exclusively(f"compile-{solver}", activity, notify) as is_alone, no_fork:
        if is_alone:
            code_cache.discard_older(module)
        code_cache.discard_damaged(folder)
        try:
            yield
        finally:
            with unless_read_only():
                code_cache.seal(folder)
