"""A puzzle's frames, drawn as lines of text or as SVG."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import accumulate, islice, zip_longest

from rich.text import Text

from puzzleq.api_cli.output.files import Out, as_target, format_for, writing
from puzzleq.api_cli.output.notations import notations_named
from puzzleq.api_cli.output.phrases import printable
from puzzleq.api_cli.output.terminal import output_width
from puzzleq.models.errors import UsageError
from puzzleq.models.kinds import frames_of, stored_kind
from puzzleq.models.kinds.kind import Cell, Frame, Tone
from puzzleq.models.records import Job

MOST_FRAMES = 100
_HEAD_FRAMES, _TAIL_FRAMES = 8, 4  # What is drawn of a longer solution.
_FLAT_ROWS = 2  # A row, and marks under it.
_GAP = Text(" " * 4)

_STYLES: dict[Tone, str] = {
    "plain": "",
    "faint": "dim",
    "marked": "bold reverse",
    "solid": "reverse",
    "red": "bold red",
    "yellow": "bold yellow",
    "blue": "bold bright_blue",
    "green": "bold green",
    "white": "bold",  # The terminal's own colour, as white ink is lost on a light one.
}


_SIDE, _LETTER, _CAPTION_LETTER = 36, 11, 8  # A cell, and the widths of a character.
_CAPTION, _MARGIN, _WIDTH = 24, 16, 960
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


def as_lines(frames: Iterable[Frame], width: int, all_steps: bool = False) -> Iterator[Text]:
    """The lines of a drawing. A long one loses its middle, unless `all_steps` is set."""
    head, left_out, tail = ends_of(frames, all_steps)
    yield from _lay_out(head, width)
    if left_out:
        yield from map(Text, ("", f"... {left_out}, which --all-steps draws ...", ""))
        yield from _lay_out(tail, width)


def ends_of(frames: Iterable[Frame], all_steps: bool) -> tuple[list[Frame], str, list[Frame]]:
    """The first frames and, if there are too many, words for those left out and the last ones."""
    rest = iter(frames)
    shown = list(rest if all_steps else islice(rest, MOST_FRAMES + 1))
    if all_steps or len(shown) <= MOST_FRAMES:
        return shown, "", []
    tail = deque(enumerate(shown, 1), _TAIL_FRAMES)
    tail.extend(enumerate(rest, len(shown) + 1))
    left_out = tail[-1][0] - _HEAD_FRAMES - _TAIL_FRAMES
    return shown[:_HEAD_FRAMES], f"{left_out:,} more steps", [frame for _, frame in tail]


def _lay_out(frames: Sequence[Frame], width: int) -> Iterator[Text]:
    captions = [Text(printable(frame.caption)) for frame in frames]
    pictures = [_picture(frame.rows) for frame in frames]
    heights = [len(picture) for picture in pictures]
    if len(frames) > 1 and 1 in heights and max(heights) <= _FLAT_ROWS:
        return _one_under_another(captions, pictures)
    return _side_by_side([[c, *lines] for c, lines in zip(captions, pictures, strict=True)], width)


def _one_under_another(captions: list[Text], pictures: list[list[Text]]) -> Iterator[Text]:
    """Flat pictures are easiest to compare in a column, each with its caption beside it."""
    room = max((line.cell_len for picture in pictures for line in picture), default=0)
    for caption, picture in zip(captions, pictures, strict=True):
        first, *others = picture or [Text()]
        yield _GAP.join([_padded(first, room), caption])
        yield from others


def _side_by_side(panels: list[list[Text]], width: int) -> Iterator[Text]:
    room = max(line.cell_len for panel in panels for line in panel)
    across = max(1, (width + len(_GAP)) // (room + len(_GAP)))
    for start in range(0, len(panels), across):
        if start:
            yield Text()
        for lines in zip_longest(*panels[start : start + across], fillvalue=Text()):
            row = _GAP.join(_padded(line, room) for line in lines)
            row.rstrip()
            yield row


def _picture(rows: Sequence[Sequence[Cell]]) -> list[Text]:
    """The lines of a frame, with the cells of a column aligned to the right."""
    columns = zip_longest(*rows, fillvalue=Cell(""))
    widths = [max(len(printable(cell.text)) for cell in column) for column in columns]
    return [Text(" ").join(map(_styled, row, widths)) for row in rows]


def _styled(cell: Cell, width: int) -> Text:
    return Text(printable(cell.text).rjust(width), _STYLES[cell.tone])


def _padded(line: Text, width: int) -> Text:
    return line + " " * (width - line.cell_len)


def as_svg(frames: Sequence[Frame]) -> str:
    """The frames in rows. The markup has no script, style sheet or id, and escapes all text."""
    sizes = list(map(_size, frames))
    width, height = (max(side) + _MARGIN for side in zip(*sizes, strict=True))
    across = max(1, min(len(frames), _WIDTH // (width + _MARGIN)))
    down = -(-len(frames) // across)
    whole = across * (width + _MARGIN) - _MARGIN, down * (height + _MARGIN) - _MARGIN
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" '
        'viewBox="0 0 {0} {1}" font-family="monospace" font-size="18">'.format(*whole),
        f"<title>{_safe(frames[0].caption)}</title>",
    ]
    for number, frame in enumerate(frames):
        x, y = number % across * (width + _MARGIN), number // across * (height + _MARGIN)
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
    lefts = list(accumulate(widths, initial=_MARGIN // 2))
    for number, row in enumerate(frame.rows):
        top = _MARGIN // 2 + _CAPTION + number * _SIDE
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


def draw(
    job: Job,
    *,
    all_steps: bool = False,
    steps: bool = True,
    notation: str | None = None,
    out: Out | None = None,
) -> Text:
    """The puzzle of `job`, and each step of its solution. `print` it, or end a cell with it.

    Past 100 steps the middle is left out, unless `all_steps` is set. `steps=False` draws the
    puzzle alone. `out` also gets the drawing as SVG. `notation` is the one that `solve` was given.
    """
    if job.kind is None or job.puzzle is None:
        raise UsageError(f"Row {job.row} is no puzzle, so it can't be drawn: {job.reason}")
    kind = stored_kind(job.kind)
    solution = job.solution if steps else None
    if solution and (way := notations_named(notation, [kind.name]).get(kind.name)):
        solution = (
            None if job.outcome == "unsolvable" else way.read(kind.decode(job.puzzle), solution)
        )
    if out is not None:
        format_for(target := as_target(out), None, {".svg": "svg"})
        head, left_out, tail = ends_of(frames_of(job.kind, job.puzzle, solution), all_steps)
        with writing(target) as file:
            file.write(as_svg([*head, *[Frame(left_out, [])] * bool(left_out), *tail]).encode())
    return Text("\n").join(
        as_lines(frames_of(job.kind, job.puzzle, solution), output_width(), all_steps)
    )
