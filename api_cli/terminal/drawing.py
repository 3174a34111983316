"""A puzzle's frames as lines of text."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from rich.text import Text

from puzzleq.api_cli.common.phrases import printable
from puzzleq.models.puzzles.kind import Cell, Frame, Tone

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


def draw(frames: Iterable[Frame], width: int, all_steps: bool = False) -> Iterator[Text]:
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
