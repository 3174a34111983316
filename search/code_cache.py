"""Where compiled code is kept, and making sure that it is neither stale nor damaged."""

import json
import shutil
import sys
import zlib
from functools import cache
from pathlib import Path

from puzzleq.models.settings import cache_folder

_OURS = "puzzleq.puzzles."
_COMPILER = [Path(__file__).with_name(name) for name in ("jit.py", "machine.py")]
_CHECKSUMS = "checksums.json"

damaged: set[Path] = set()  # The folders with a damaged file that can't be deleted.


def solver_of(module: str) -> str:
    """The name under which a module's kernels are kept: its kind's, or else its package's."""
    return module.removeprefix(_OURS).partition(".")[0]


@cache
def folder_for(module: str) -> Path:
    """A folder named after the source of the solver that `module` is part of.

    Numba notices a change to a kernel's own file, but not to a helper that is compiled into it.
    """
    solver = solver_of(module)
    package = _OURS + solver if module.startswith(_OURS) else solver
    file = Path(str(sys.modules[package].__file__))
    own = sorted(file.parent.rglob("*.py")) if file.stem == "__init__" else [file]
    digest = zlib.crc32(b"".join(path.read_bytes() for path in (*_COMPILER, *own)))
    return cache_folder() / "compiled" / f"{solver}-{digest:08x}"


def discard_damaged(folder: Path) -> None:
    """Delete each file that has changed since `seal`. Numba would run it regardless."""
    try:
        sealed = json.loads((folder / _CHECKSUMS).read_bytes())
    except (FileNotFoundError, ValueError):
        sealed = {}
    for name, checksum in _checksums(folder).items():
        if sealed.get(name) != checksum:
            try:
                (folder / name).unlink(missing_ok=True)
            except OSError:
                damaged.add((folder / name).parent)


def discard_older(module: str) -> None:
    """Delete the code of the solver's other releases."""
    folder = folder_for(module)
    for other in set(folder.parent.glob(f"{solver_of(module)}-*")) - {folder}:
        shutil.rmtree(other, ignore_errors=True)


def seal(folder: Path) -> None:
    """Record the code as it is now."""
    file, checksums = folder / _CHECKSUMS, json.dumps(_checksums(folder))
    if folder.exists() and (not file.exists() or file.read_bytes() != checksums.encode()):
        file.write_text(checksums)


def _checksums(folder: Path) -> dict[str, int]:
    files = sorted(folder.glob("*/*.nb[ci]"))
    return {str(path.relative_to(folder)): zlib.crc32(path.read_bytes()) for path in files}
