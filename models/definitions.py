"""Telling two definitions of a solver or a kind apart, by a digest of their code.

The digest covers contents and not paths, so a copy on another machine has the same one. It covers
only files that a program reads and never writes, as far as their names tell: a log or a cache that
grows during a batch must not change it.
"""

import ast
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_SCRIPTS = ("py", "sh", "js", "mjs", "rb", "pl", "lua", "jl", "R")
_BINARIES = ("jar", "so", "dylib", "wasm")
_MODELS = ("pt", "pth", "ckpt", "onnx", "safetensors", "h5", "keras", "gguf")
_ENDINGS = "|".join(_SCRIPTS + _BINARIES + _MODELS)
_FILE_NAME = re.compile(rf"[\w./+-]+\.(?:{_ENDINGS})|\./[\w/+-]+")
_WORD = re.compile(r"[\w./+-]{1,255}")
_MODULE_ENDINGS = ("/__init__.py", ".py", *EXTENSION_SUFFIXES)
_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_LONGEST_SCRIPT_BYTES = 1 << 20


class _Contents(NamedTuple):
    digest: str
    file_names: tuple[str, ...]
    modules: tuple[str, ...]  # A relative import keeps its leading dots.


def digest_of(settings: object, files: Iterable[Path], root: Path) -> str:
    """A digest of `settings`, of `files`, and of all that those import or name under `root`."""
    found: dict[Path, str] = {}
    left = list(files)
    while left:
        file = Path(os.path.abspath(left.pop()))  # noqa: PTH100 (A link is not followed.)
        if file not in found and (contents := _read(file)):
            found[file] = contents.digest
            left += _used_by(file, contents, root)
    text = json.dumps([settings, sorted(found.values())])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def files_named_in(text: str, folder: Path) -> Iterator[Path]:
    """The programs, scripts and trained models that `text` names, if they are there."""
    return _that_exist(_file_names(text), folder)


def files_of_module(name: str, first: Path | None = None) -> tuple[list[Path], Path]:
    """The files that importing `name` runs, and the folder that has them. Nothing is imported.

    The module is looked for in `first`, and then where Python looks.
    """
    top = name.partition(".")[0]
    roots = [*filter(None, [first]), *map(Path, sys.path)]
    # An editable install may be found by a hook, and not through the path.
    with suppress(ValueError):
        if spec := find_spec(top):
            places = spec.submodule_search_locations or [spec.origin or ""]
            roots += [Path(place).parent for place in places]
    for root in roots:
        if files := list(_module_files(name, root)):
            return files, root.absolute()
    return [], roots[0]


def _used_by(file: Path, contents: _Contents, root: Path) -> Iterator[Path]:
    for folder in {file.parent, root}:
        yield from _that_exist(contents.file_names, folder)
    own = file.relative_to(root).parts[0] if file.is_relative_to(root) else ""
    for module in contents.modules:
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            yield from _module_files(name, file.parent.joinpath(*[".."] * (dots - 1)))
        elif name.partition(".")[0] == own:
            yield from _module_files(name, root)
        elif root.name not in _LIBRARY_FOLDERS and name.partition(".")[0] != "puzzleq":
            for folder in {file.parent, root}:
                yield from _module_files(name, folder)


def _module_files(name: str, root: Path) -> Iterator[Path]:
    """Those of the module and of each package around it."""
    path = str(root)
    for part in filter(None, name.split(".")):
        path = f"{path}/{part}"
        yield from (Path(path + end) for end in _MODULE_ENDINGS if os.path.isfile(path + end))  # noqa: PTH113
        if not os.path.isdir(path):  # noqa: PTH112
            return


def _file_names(text: str) -> tuple[str, ...]:
    return tuple(filter(_FILE_NAME.fullmatch, set(_WORD.findall(text))))


def _that_exist(names: Iterable[str], folder: Path) -> Iterator[Path]:
    """A name with no ending counts only if it is a program's."""
    for file in (folder / name for name in names):
        if os.access(file, os.R_OK if file.suffix else os.X_OK):
            yield file


def _read(file: Path) -> _Contents | None:
    try:
        status = file.stat()
        version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _read_version(file, version) if file.is_file() else None
    except OSError:
        return None


@lru_cache(4096)
def _read_version(file: Path, version: tuple[int, ...]) -> _Contents:
    with file.open("rb") as stream:
        start = stream.read(_LONGEST_SCRIPT_BYTES)
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    if b"\0" in start:
        return _Contents(digest, (), ())
    return _Contents(digest, _file_names(start.decode(errors="replace")), tuple(_imports(start)))


def _imports(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, RecursionError, MemoryError):  # It is not Python.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (package + alias.name for alias in node.names)
