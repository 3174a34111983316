"""`solvers.toml`: other people's solvers, which `--algorithm` can name."""

import math
import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from puzzleq.models.errors import UsageError
from puzzleq.models.puzzles import kind_named

_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]{0,39}")
_SORTS = ("command", "python", "heuristic")
_SETTINGS = {"astar": ("weight", "batch"), "beam": ("width",)}  # Of each search by a heuristic.


@dataclass(frozen=True)
class OutsideSolver:
    """One entry. Exactly one of `command`, `python` and `heuristic` is set."""

    name: str
    kind: str
    file: Path
    command: tuple[str, ...] = ()
    python: str = ""
    heuristic: str = ""
    memory_mb: float | None = None
    env: tuple[tuple[str, str], ...] = ()
    search: str = "astar"
    weight: float = 2
    batch: int = 100
    width: int = 1000

    @property
    def description(self) -> str:
        """What runs, on one line."""
        if not self.heuristic:
            return self.python or shlex.join(self.command)
        settings = (f"{key} {getattr(self, key)}" for key in _SETTINGS[self.search])
        return f"{self.heuristic} ({', '.join([self.search, *settings])})"

    def require_program(self) -> None:
        """Refuse a command that is not there.

        Loading the file does not, as a solver that is not built yet must stop no other.
        """
        if not self.command:
            return
        program = self.command[0]
        beside = self.file.parent / program
        if shutil.which(beside if "/" in program else program, path=dict(self.env).get("PATH")):
            return
        if not beside.is_file():
            cause = f"there is no program {beside if '/' in program else program}"
        elif "/" in program:
            cause = f"{beside} can't be run. Make it executable, with chmod +x"
        else:
            cause = f"{program} is not on the PATH. For the one in this folder, write ./{program}"
        raise _refusal(self.file, self.name, cause)


def load_solvers(home: Path | None = None) -> dict[str, OutsideSolver]:
    """The entries of $PUZZLEQ_SOLVERS, or else of the home folder's file if it has one."""
    named = os.environ.get("PUZZLEQ_SOLVERS")
    folder = home or os.environ.get("PUZZLEQ_HOME") or platformdirs.user_data_dir("puzzleq")
    file = Path(named or Path(folder, "solvers.toml")).expanduser().absolute()
    try:
        entries = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        if not named and not os.path.lexists(file):
            return {}
        fix = " Point PUZZLEQ_SOLVERS to a solvers.toml, or unset it." if named else ""
        raise UsageError(f"Can't read {file}: {error.strerror}.{fix}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file} is no valid TOML: {error}.") from None
    solvers: dict[str, OutsideSolver] = {}
    for name, entry in entries.items():
        try:
            if name.lower() in solvers:
                raise UsageError("another entry has this name, as capitals don't count")
            solvers[name.lower()] = _read(name.lower(), entry, file)
        except UsageError as error:
            raise _refusal(file, name, str(error)) from None
    return solvers


def _refusal(file: Path, name: str, cause: str) -> UsageError:
    return UsageError(f"{file}: [{name[:60]}]: {cause.removesuffix('.')}.")


def _read(name: str, entry: object, file: Path) -> OutsideSolver:
    if not isinstance(entry, dict):
        raise UsageError("this is no table. Start each solver with its name, as in [mine]")
    if not _NAME.fullmatch(name):
        raise UsageError("a name has up to 40 letters, digits and the signs _ . + -")
    for key, value in entry.items():
        if key not in _VALUES:
            raise UsageError(f"there is no setting {key!r}. Use {', '.join(_VALUES)}")
        is_fit, wanted = _VALUES[key]
        if not is_fit(value):
            raise UsageError(f"{key} must be {wanted}")
    if sum(sort in entry for sort in _SORTS) != 1:
        raise UsageError("give exactly one of command, python and heuristic")
    if "kind" not in entry:
        raise UsageError('say which puzzles it solves, as in kind = "sliding"')
    kind = kind_named(entry["kind"].lower())
    if name in ("auto", *kind.algorithms):
        raise UsageError(f"{kind.name} already has an algorithm of this name. Choose another")
    if "heuristic" in entry and kind.name != "sliding":
        raise UsageError(f"a heuristic scores sliding boards. For {kind.name}, use python")
    for search, keys in _SETTINGS.items():
        for key in entry.keys() & {"search", *keys}:
            if "heuristic" not in entry:
                raise UsageError(f"{key} is a setting of a heuristic")
            if key != "search" and entry.get("search", OutsideSolver.search) != search:
                raise UsageError(f'{key} needs search = "{search}"')
    command, env = tuple(entry.get("command", ())), tuple(entry.get("env", {}).items())
    values: dict[str, Any] = entry | {"kind": kind.name, "command": command, "env": env}
    return OutsideSolver(name=name, file=file, **values)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_command(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value)) and any(value[:1])


def _is_function(value: object) -> bool:
    parts = value.split(":") if isinstance(value, str) else []
    return len(parts) == 2 and all(word.isidentifier() for word in ".".join(parts).split("."))


def _is_environment(value: object) -> bool:
    return isinstance(value, dict) and all(
        name.isidentifier() and _is_text(text) for name, text in value.items()
    )


def _is_size(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < math.inf


_FUNCTION = (_is_function, 'a module and a function, as in "mylab.search:solve"')
_COUNT = (lambda value: type(value) is int and value > 0, "a whole number above 0")
_VALUES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "kind": (_is_text, 'a kind of puzzle, as in "sliding"'),
    "command": (_is_command, 'a list of words, as in ["./my_solver", "--fast"]: no shell reads it'),
    "python": _FUNCTION,
    "heuristic": _FUNCTION,
    "memory_mb": (_is_size, "a number above 0"),
    "env": (_is_environment, 'a table of texts, as in { OMP_NUM_THREADS = "1" }'),
    "search": (lambda value: value in tuple(_SETTINGS), '"astar" or "beam"'),
    "weight": (_is_size, "a number above 0"),
    "batch": _COUNT,
    "width": _COUNT,
}
