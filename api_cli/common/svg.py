"""A puzzle's frames as an SVG picture, which may stand alone or inside a page."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, zip_longest

from puzzleq.api_cli.common.phrases import printable
from puzzleq.models.puzzles.kind import Cell, Frame, Tone

_SIDE, _LETTER, _CAPTION_LETTER = 36, 11, 8  # A cell, and the widths of a character.
_CAPTION, _GAP, _WIDTH = 24, 16, 960
_PAPER, _INK = "#f6f7f9", "#1c2128"
# The fill and the ink. Each frame has its own paper, so no colour depends on the page's.
_COLOURS: dict[Tone, tuple[str, str]] = {
    "plain": ("#dde2e9", _INK),
    "faint": (_PAPER, "#636c76"),
    "marked": ("#8250df", "#ffffff"),
    "solid": ("#424a53", "#ffffff"),
    "red": ("#cf222e", "#ffffff"),
    "yellow": ("#f2cc3d", _INK),
    "blue": ("#0969da", "#ffffff"),
    "green": ("#1a7f37", "#ffffff"),
    "white": ("#ffffff", _INK),
}


def as_svg(frames: Sequence[Frame]) -> str:
    """The frames in rows. The markup has no script, style sheet or id, and escapes all text."""
    sizes = list(map(_size, frames))
    width, height = (max(side) + _GAP for side in zip(*sizes, strict=True))
    across = max(1, min(len(frames), _WIDTH // (width + _GAP)))
    down = -(-len(frames) // across)
    whole = across * (width + _GAP) - _GAP, down * (height + _GAP) - _GAP
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" '
        'viewBox="0 0 {0} {1}" font-family="monospace" font-size="18">'.format(*whole),
        f"<title>{_safe(frames[0].caption)}</title>",
    ]
    for number, frame in enumerate(frames):
        x, y = number % across * (width + _GAP), number // across * (height + _GAP)
        parts += [
            f'<g transform="translate({x} {y})">',
            f'<rect width="{width}" height="{height}" rx="6" fill="{_PAPER}"/>',
            f'<text x="10" y="21" font-size="13" fill="{_INK}">{_safe(frame.caption)}</text>',
            *_cells(frame),
            "</g>",
        ]
    return "\n".join([*parts, "</svg>\n"])


def _widths(frame: Frame) -> list[int]:
    """Columns of short texts are all square."""
    columns = zip_longest(*frame.rows, fillvalue=Cell(""))
    letters = (max(len(printable(cell.text)) for cell in column) for column in columns)
    return [max(_SIDE, count * _LETTER + 12) for count in letters]


def _size(frame: Frame) -> tuple[int, int]:
    caption = len(printable(frame.caption)) * _CAPTION_LETTER + 4
    return max(sum(_widths(frame)), caption), _CAPTION + len(frame.rows) * _SIDE


def _cells(frame: Frame) -> Iterator[str]:
    widths = _widths(frame)
    lefts = list(accumulate(widths, initial=_GAP // 2))
    for number, row in enumerate(frame.rows):
        top = _GAP // 2 + _CAPTION + number * _SIDE
        for cell, left, width in zip(row, lefts, widths, strict=False):
            if cell.text.strip():
                fill, ink = _COLOURS[cell.tone]
                yield (
                    f'<rect x="{left + 1}" y="{top + 1}" width="{width - 2}" height="{_SIDE - 2}" '
                    f'rx="4" fill="{fill}" stroke="#c4cbd4"/>'
                    f'<text x="{left + width // 2}" y="{top + 24}" text-anchor="middle" '
                    f'fill="{ink}">{_safe(cell.text)}</text>'
                )


def _safe(text: str) -> str:
    return escape(printable(text)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
