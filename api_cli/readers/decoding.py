"""From bytes to text, and from text to lines, a block at a time."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from puzzleq.api_cli.readers.limits import MAX_RECORD, Unreadable, record_too_long
from puzzleq.api_cli.readers.options import Warn

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS = "cp1252"
_SNIFFED_BYTES = 1024
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(chunks: Iterator[bytes], encoding: str | None, warn: Warn) -> Iterator[str]:
    """Blocks of text, none empty. Without `encoding`, a mark or the bytes themselves decide."""
    head = next(chunks, b"")
    encoding = _marked(head) or encoding or _unmarked_utf_16(head[:_SNIFFED_BYTES])
    if encoding is None:
        _refuse_binary(head[:_SNIFFED_BYTES].decode("latin-1"))
    may_be_windows = encoding is None  # For as long as all is ASCII.
    decoder = codecs.getincrementaldecoder(encoding := encoding or "utf-8")()
    line = 1
    for chunk in chain([head], chunks, [b""]):
        pending = decoder.getstate()[0]
        try:
            block = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            if not (may_be_windows and _is_windows(error)):
                raise _undecodable(error, encoding, line) from None
            warn("is not UTF-8, and was read as Windows-1252. If text looks wrong, use --encoding.")
            decoder = codecs.getincrementaldecoder(encoding := _WINDOWS)()
            block = decoder.decode(pending + chunk)
        may_be_windows = may_be_windows and block.isascii()
        if (at := block.find("\0")) >= 0:
            cause = "it holds a NUL byte, so it is damaged or no text"
            raise Unreadable(cause, line + _line_ends(block[:at]))
        if encoding != "utf-8" and _SURROGATE.search(block):
            raise Unreadable(f"it is not {encoding}; name its encoding with --encoding")
        line += _line_ends(block)
        if block := block.removesuffix("\x1a"):  # The end of a file, to DOS and Windows' `copy`.
            yield block


def whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """The same text in blocks that each end with a line."""
    rest, line = "", 1
    for block in blocks:
        text = rest + block
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1  # A last \r may get its \n yet.
        if end and not text.isspace():
            text, rest = text[:end], text[end:]
            if len(text) > MAX_RECORD and max(map(len, lines_of(text))) > MAX_RECORD:
                raise record_too_long("the line", line)
            line += _line_ends(text)
            yield text
        elif len(rest := text) > MAX_RECORD:
            raise record_too_long("the empty space" if text.isspace() else "the line", line)
    if rest:
        yield rest


def lines_of(block: str) -> Iterator[str]:
    """The lines with their ends. `splitlines` would also break at characters that end no line."""
    return io.StringIO(block, newline="")


def all_lines(blocks: Iterable[str]) -> Iterator[str]:
    # A program that writes \r\n to a text file on Windows ends its lines with \r\r\n.
    mended = (block.replace("\r\r\n", "\r\n") for block in whole_lines(blocks))
    return chain.from_iterable(map(lines_of, mended))


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _marked(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS if head.startswith(mark)), None)


def _unmarked_utf_16(head: bytes) -> str | None:
    """Text that is mostly ASCII has a zero in every other byte."""
    half = len(head) // 2
    even, odd = head[::2].count(0), head[1::2].count(0)
    if half > 1 and max(even, odd) > 0.6 * half and min(even, odd) < 0.1 * half:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _refuse_binary(head: str) -> None:
    if len(_CONTROL.findall(head)) > max(2, len(head) // 20):
        nul = " with NUL bytes" if "\0" in head else ""
        raise Unreadable(f"it is binary data{nul}, not text, a workbook or Parquet")


def _is_windows(error: UnicodeError) -> bool:
    """Whether the bytes that are no UTF-8 are Windows-1252, with no real UTF-8 among them."""
    if not isinstance(error, UnicodeDecodeError) or not error.object[: error.start].isascii():
        return False
    return "\ufffd" not in error.object.decode(_WINDOWS, "replace")


def _undecodable(error: UnicodeError, encoding: str, line: int) -> Unreadable:
    if isinstance(error, UnicodeDecodeError):
        line += error.object[: error.start].count(b"\n")
    name = encoding.removesuffix("-sig")
    return Unreadable(f"it is not {name} text; name its encoding, as in --encoding cp1251", line)
