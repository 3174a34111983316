"""Where output goes, and in which format: standard output, a stream, or a file replaced whole."""

import fcntl
import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import IO, Any, BinaryIO, TypeAlias, cast

from puzzleq.api_cli.output.phrases import printable
from puzzleq.models.errors import UsageError
from puzzleq.models.settings import Settings

# What a caller may name: a path, `-` for standard output, or a file that is open for bytes.
Out: TypeAlias = str | os.PathLike[str] | BinaryIO
Target: TypeAlias = Path | BinaryIO

_STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"), Path("/dev/fd/1"), Path("/proc/self/fd/1"))
_DESCRIPTOR_FOLDERS = (Path("/dev/fd"), Path("/proc/self/fd"))
_DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal", "-reserve")
_SCRATCH_NAME = ".puzzleq-{}.part"

_FOR_PAPERS = ("csv", "md", "tex", "svg", "pdf")
EXPORT_FORMATS = ("csv", "jsonl", "xlsx", "parquet")
REPORT_FORMATS = ("text", "json", "html")
COMPARISON_FORMATS = (*REPORT_FORMATS, *_FOR_PAPERS)

EXPORT_EXTENSIONS = {f".{name}": name for name in EXPORT_FORMATS} | {".ndjson": "jsonl"}
REPORT_EXTENSIONS = {".txt": "text", ".json": "json", ".html": "html", ".htm": "html"}
COMPARISON_EXTENSIONS = REPORT_EXTENSIONS | {f".{name}": name for name in _FOR_PAPERS}


def as_target(out: Out) -> Target:
    if isinstance(out, str | os.PathLike):
        return Path(out)
    if isinstance(out, io.TextIOBase) or not hasattr(out, "write"):
        raise UsageError("out must be a path, - for standard output, or a file open for bytes.")
    return out


def is_standard_output(out: Target) -> bool:
    return out in _STANDARD_OUTPUT


def is_terminal(out: Target) -> bool:
    """Whether a person reads `out`, in a terminal or in a notebook."""
    return is_standard_output(out) and (sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"))


def replaced_file(out: Out) -> Path | None:
    """The existing file that writing to `out` would replace, if there is one."""
    if not isinstance(path := as_target(out), Path) or is_standard_output(path):
        return None
    return path if path.exists() and not _is_stream(path) else None


def name_of(out: Target) -> str:
    if is_standard_output(out):
        return "standard output"
    return str(out) if isinstance(out, Path) else "the open file"


def file_identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """The device and inode, which every path and link to a file share. None if not a file."""
    with suppress(OSError, ValueError, AttributeError):
        file = sys.stdout if file in _STANDARD_OUTPUT else file
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None


def format_for(out: Target, format: str | None, extensions: Mapping[str, str]) -> str:
    """`format`, or else the one for `out`'s extension. A stream gets the first of `extensions`.

    Refuses an `out` that can't be written, so that nobody finds out after the work is done.
    """
    default, *others = dict.fromkeys(extensions.values())
    format = format and format.lower()
    if format not in (None, default, *others):
        raise UsageError(f"There is no format {format!r}. Use {', '.join([default, *others])}.")
    _refuse_our_own_file(out)
    if not isinstance(out, Path) or is_standard_output(out):
        return format or default
    with _explaining(out):
        _require_writable(out)
        chosen = format or extensions.get(out.suffix.lower(), default if _is_stream(out) else None)
    if chosen is None:
        raise UsageError(
            f"Can't tell a format from the name {out}. End it in one of {', '.join(extensions)}."
        )
    return chosen


@contextmanager
def writing(out: Target) -> Iterator[BinaryIO]:
    """Open `out`. If the block raises, a file that was there stays as it was."""
    if not isinstance(out, Path):
        yield out
        return
    with _explaining(name_of(out)):
        if is_terminal(out):
            yield cast(BinaryIO, _Screen())
        elif is_standard_output(out):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif _is_stream(out):
            with out.open("ab") as stream:
                yield stream
        else:
            with _replacing(_behind_links(out)) as file:
                yield file


class _Screen:
    """Takes the place of the file on a terminal, and spells out control codes."""

    def write(self, lines: bytes) -> None:
        print(*map(printable, lines.decode().split("\n")), sep="\n", end="")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    with scratch_folder(target.parent) as folder:
        draft = folder / "draft"
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def _is_stream(out: Path) -> bool:
    """Whether `out` is a device, a pipe or an open descriptor, which a rename would destroy."""
    if out == Path("/dev/stderr") or out.parent in _DESCRIPTOR_FOLDERS:
        return True
    return out.exists() and not out.is_file()


def _behind_links(out: Path) -> Path:
    return Path(os.path.realpath(out))


def _refuse_our_own_file(out: Target) -> None:
    path, written = _behind_links(out) if isinstance(out, Path) else None, file_identity(out)
    for file, what in _our_own_files(path):
        if _behind_links(file) == path or (written and written == file_identity(file)):
            raise UsageError(f"Can't write {name_of(out)}: it is {what}. Choose another file.")


def _our_own_files(near: Path | None) -> Iterator[tuple[Path, str]]:
    """The database and the solvers file, of the settings and of any other home that `near` is in.

    No file is opened, as closing a database's file would drop this process's locks on it.
    """
    databases, solvers = [], [os.environ.get("PUZZLEQ_SOLVERS")]
    with suppress(UsageError):
        settings = Settings.load()
        database = settings.database_url.removeprefix("sqlite:///")
        databases += [database, os.path.realpath(database)]
        solvers.append(str(settings.home / "solvers.toml"))
    if near:
        stems = (str(near).removesuffix(ending) for ending in _DATABASE_ENDINGS)
        databases += [stem for stem in stems if os.path.lexists(f"{stem}-reserve")]
        solvers.append(str(near.parent / "solvers.toml"))
    for database, ending in product(databases, _DATABASE_ENDINGS):
        yield Path(database + ending), "part of puzzleq's database"
    for name in filter(None, solvers):
        yield Path(os.path.expanduser(name)), "the file that lists your solvers"  # noqa: PTH111


def _require_writable(out: Path) -> None:
    folder = _behind_links(out).parent
    if out.is_dir():
        raise UsageError(f"Can't write {out}: it is a folder. Name a file in it.")
    if out.exists() and not os.access(out, os.W_OK):
        raise UsageError(f"Can't write {out}: it is read-only. Choose another name.")
    if _is_stream(out):
        return
    if not folder.is_dir():
        raise UsageError(f"Can't write {out}: there is no folder {folder}. Make it first.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(f"Can't write {out}: the folder {folder} is read-only. Choose another.")


@contextmanager
def _explaining(place: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"Can't write {place}: {error.strerror or error}.") from None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`, locked while in use. Unlocked leftovers are removed."""
    for path in parent.glob(_SCRATCH_NAME.format("?" * 12)):
        with suppress(OSError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(path, ignore_errors=True)
    while True:
        folder = parent / _SCRATCH_NAME.format(secrets.token_hex(6))
        folder.mkdir(0o700)
        with ExitStack() as lock:
            try:
                with suppress(OSError):  # With no locks on the file system, nobody else removes it.
                    lock.enter_context(_locked(folder, fcntl.LOCK_EX))
                if folder.exists():  # Another process may have removed it before it was locked.
                    yield folder
                    return
            finally:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(path: Path, operation: int) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)
