"""Finding the files that some paths name, and getting at their bytes."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from puzzleq.api_cli.readers.inputs import File
from puzzleq.api_cli.readers.limits import Unreadable, require_sane_unpacking
from puzzleq.api_cli.readers.options import Warn
from puzzleq.api_cli.readers.rows import storable
from puzzleq.models.errors import InputError

SOLUTION_SUFFIXES = (".ans", ".out")

_CHUNK_BYTES = 1 << 18
_PUZZLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".txt", ".in", ".dat", ""),
)
# What a folder holds that nobody would take for input.
_BYSTANDER = re.compile(r"(?i)[.~].*|__\w+|(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini")
_NUMBER = re.compile("[0-9]+")  # In a name: `2.in` comes before `10.in`.
_CODE_MARKS = ("solvers.toml", "pyproject.toml")


class Source(NamedTuple):
    """One file."""

    path: Path | None  # None for an open file, or else for standard input.
    label: str | None = None  # The id of its puzzle, if it holds only one.
    open_file: IO[Any] | None = None

    @property
    def name(self) -> str:
        unnamed = "<stdin>" if self.open_file is None else "<file>"
        return storable(str(self.path or getattr(self.open_file, "filename", unnamed)))

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix


def find_sources(paths: Sequence[File], warn: Warn) -> Iterator[Source]:
    for text in paths:
        if not isinstance(text, str):
            yield Source(None, open_file=text)
        elif text == "-":
            yield Source(None)
        elif text and os.path.isdir(text):  # noqa: PTH112 (`is_dir` raises on a name too long)
            yield from _folder(Path(text), warn)
        else:
            yield Source(Path(text), storable(Path(text).name))


def _folder(folder: Path, warn: Warn) -> list[Source]:
    def refuse(error: OSError) -> None:
        raise InputError([f"{error.filename}: {error.strerror}"])

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        code = [n for n in folders if any(Path(parent, n, mark).exists() for mark in _CODE_MARKS)]
        folders[:] = [name for name in folders if not (_BYSTANDER.fullmatch(name) or name in code)]
        paths = [Path(parent, name) for name in names if not _BYSTANDER.fullmatch(name)]
        found += [Source(path, storable(path.relative_to(folder).as_posix())) for path in paths]
    found.sort(key=lambda s: Path(_NUMBER.sub(lambda n: n[0].zfill(20), s.name)).parts)
    others = [s.name for s in found if s.suffix not in _PUZZLE_SUFFIXES + SOLUTION_SUFFIXES]
    if others:
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        warn(f"Skipped {others[0]}{more}, going by the extension. To read such a file, name it.")
    sources = [source for source in found if source.suffix in _PUZZLE_SUFFIXES]
    if not sources:
        raise InputError([f"{folder}: the folder holds no files of puzzles"])
    return sources


def chunks_of(source: Source) -> Iterator[bytes]:
    """The bytes of a file, unpacked if it is gzip."""
    try:
        with _opened(source) as file:
            head = _Stream(file).read(_CHUNK_BYTES)
            if head.startswith(b"\x1f\x8b"):
                with suppress(EOFError, gzip.BadGzipFile):  # The head may end anywhere.
                    list(map(len, _unpacked(_Stream(io.BytesIO(head)))))  # Meet the limit at once.
                yield from _unpacked(_Stream(file, head))
            elif head:
                yield head
                if len(head) >= _CHUNK_BYTES or source.open_file is not None:  # No second Ctrl-D.
                    yield from iter(partial(_Stream(file).read, _CHUNK_BYTES), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("the gzip file is damaged or cut short") from None
    except FileNotFoundError:
        raise Unreadable("there is no such file") from None
    except OSError as error:
        raise Unreadable(f"it can't be read: {error.strerror or error}") from None


def _opened(source: Source) -> AbstractContextManager[IO[Any]]:
    if source.path:
        return source.path.open("rb")
    file = getattr(sys.stdin, "buffer", None) if source.open_file is None else source.open_file
    if file is None or getattr(file, "closed", False):
        raise Unreadable("it is closed")
    return nullcontext(file)


class _Stream(io.RawIOBase):
    """The bytes of a file, even of one that is open for text, after any that are put back."""

    def __init__(self, file: IO[Any], put_back: bytes = b"") -> None:
        self._head, self._file, self.given = io.BytesIO(put_back), file, 0

    def read(self, size: int = -1, /) -> bytes:
        data = self._head.read(size) or self._file.read(size)
        self.given += len(data)
        return data.encode(errors="replace") if isinstance(data, str) else data


def _unpacked(packed: _Stream) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=packed) as file:
        while chunk := file.read(_CHUNK_BYTES):
            require_sane_unpacking(packed.given, file.tell())
            yield chunk
