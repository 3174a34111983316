"""From a file to its bytes, to text, and to lines, a block at a time."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from puzzleq.api_cli.input import limits
from puzzleq.api_cli.input.hints import Warn
from puzzleq.api_cli.input.limits import CHUNK_BYTES, MAX_RECORD, Unreadable, too_long
from puzzleq.api_cli.input.sources import Source
from puzzleq.models.messages import option

_MARKS = {
    "utf-8-sig": (codecs.BOM_UTF8,),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_CONTROL = re.compile(b"[\0-\x08\x0e-\x19\x1c-\x1f]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def chunks_of(source: Source) -> Iterator[bytes]:
    """The bytes of a file, unpacked if it is gzip."""
    given: Any = getattr(sys.stdin, "buffer", None) if source.file is None else source.file
    if given is None or getattr(given, "closed", False):
        raise Unreadable("it is closed")
    try:
        with given.open("rb") if isinstance(given, Path) else nullcontext(given) as file:
            head = _Stream(file).read(CHUNK_BYTES)
            if head.startswith(b"\x1f\x8b"):
                with suppress(EOFError, gzip.BadGzipFile):  # The head may end anywhere.
                    sum(map(len, _unpacked(_Stream(io.BytesIO(head)))))  # Hit the size limit early.
                yield from _unpacked(_Stream(file, head))
            elif head:
                yield head
                if len(head) >= CHUNK_BYTES or source.file is not None:  # Avoid a second Ctrl-D.
                    yield from iter(lambda: _Stream(file).read(CHUNK_BYTES), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("the gzip file is damaged or cut short") from None
    except FileNotFoundError:
        raise Unreadable("there is no such file") from None
    except OSError as error:
        raise Unreadable(f"it can't be read: {error.strerror or error}") from None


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
        while chunk := file.read(CHUNK_BYTES):
            limits.require_sane_unpacking(packed.given, file.tell())
            yield chunk


def decode(chunks: Iterator[bytes], encoding: str | None, warn: Warn) -> Iterator[str]:
    """Blocks of text, none empty. Without `encoding`, a mark or the bytes themselves decide."""
    head = next(chunks, b"")
    marked = next((name for name, marks in _MARKS.items() if head.startswith(marks)), None)
    encoding = marked or encoding or _unmarked_encoding(head[:1024])
    may_be_windows = encoding is None  # For as long as all is ASCII.
    decoder, line = codecs.getincrementaldecoder(encoding := encoding or "utf-8")(), 1
    for chunk in chain([head], chunks, [b""]):
        pending = decoder.getstate()[0]
        try:
            block = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            block = (pending + chunk).decode("cp1252", "replace")
            if not (may_be_windows and good.isascii()) or "\ufffd" in block:
                advice = f"name its encoding, as in {option('encoding', 'cp1251')}"
                cause = f"it is not {encoding.removesuffix('-sig')} text; {advice}"
                raise Unreadable(cause, line + good.count(b"\n")) from None
            warn(
                "is not UTF-8, and was read as Windows-1252. "
                f"If text looks wrong, use {option('encoding')}."
            )
            decoder = codecs.getincrementaldecoder(encoding := "cp1252")()
        may_be_windows = may_be_windows and block.isascii()
        if (at := block.find("\0")) >= 0:
            cause = "it holds a NUL byte, so it is damaged or not text"
            raise Unreadable(cause, line + _line_ends(block[:at]))
        if encoding != "utf-8" and _SURROGATE.search(block):
            raise Unreadable(f"it is not {encoding}; name its encoding with {option('encoding')}")
        line += _line_ends(block)
        if block := block.removesuffix("\x1a"):  # The end of a file, to DOS and Windows' `copy`.
            yield block


def _unmarked_encoding(head: bytes) -> str | None:
    """UTF-16 that is mostly ASCII has a zero in every other byte. Control bytes mean binary."""
    half, even, odd = len(head) // 2, head[::2].count(0), head[1::2].count(0)
    if half > 1 and max(even, odd) > 0.6 * half and min(even, odd) < 0.1 * half:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(_CONTROL.findall(head)) > max(2, len(head) // 20):
        nul = " with NUL bytes" if b"\0" in head else ""
        raise Unreadable(f"it is binary data{nul}, not text, a workbook or Parquet")
    return None


def whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """The same text in blocks that each end with a line."""
    rest, line = "", 1
    for block in blocks:
        text = rest + block
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1  # A last \r may get its \n yet.
        if end and not text.isspace():
            text, rest = text[:end], text[end:]
            if len(text) > MAX_RECORD and max(map(len, lines_of(text))) > MAX_RECORD:
                raise too_long("the line", line)
            line += _line_ends(text)
            yield text
        elif len(rest := text) > MAX_RECORD:
            raise too_long("the empty space" if text.isspace() else "the line", line)
    if rest:
        yield rest


def lines_of(block: str) -> Iterator[str]:
    """The lines with their ends. `splitlines` would also break at form feeds and the like."""
    return io.StringIO(block, newline="")


def all_lines(blocks: Iterable[str]) -> Iterator[str]:
    # A program that writes \r\n to a text file on Windows ends its lines with \r\r\n.
    mended = (block.replace("\r\r\n", "\r\n") for block in whole_lines(blocks))
    return chain.from_iterable(map(lines_of, mended))


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")
