"""Finding a blank that was left as an empty cell."""

import re

_WORD = re.compile(r"\w+")
_CELL_END = re.compile(r"[,;|\t]")
_INNER_GAP = re.compile(r"""(?<=[,;|\t])[ "']{0,9}(?=[,;|\t])|(?<=\w) {2,}(?=\w)""")
_OUTER_GAP = re.compile(r"""(?:^|(?<=[/\[]))[ "']{0,9}(?=[,;])|(?<=[,;])[ "']{0,9}(?=[/\]]|\Z)""")
_ALIGNED = 0.5  # How far the middle of a tile of one digit is from that of two digits above it.


def with_gap_filled(board: str) -> str | None:
    """The board with 0 in its empty cell, if it plainly has one."""
    lines = [line for line in board.splitlines() if _WORD.search(line)]
    for gaps in (_INNER_GAP, _OUTER_GAP):
        filled, count = gaps.subn(" 0 ", board)
        if count == 1 and (gaps is _INNER_GAP or len(lines) == 1):
            return filled
    return _by_alignment(lines) if len(lines) > 1 else None


def _by_alignment(lines: list[str]) -> str | None:
    """The blank is in the one column of a full row that has nothing in the short row."""
    short, *_, full = sorted(map(_places, lines), key=len)
    empty = [at for at, place in enumerate(full) if all(abs(place - p) > _ALIGNED for p in short)]
    if len(empty) != 1:
        return None
    rows = [_WORD.findall(line) for line in lines]
    min(rows, key=len).insert(empty[0], "0")
    return "/".join(map(" ".join, rows))


def _places(line: str) -> list[float]:
    """Where each tile stands: in cells if the line has any, else in characters."""
    if _CELL_END.search(line):
        return [at for at, cell in enumerate(_CELL_END.split(line)) if _WORD.search(cell)]
    return [(word.start() + word.end() - 1) / 2 for word in _WORD.finditer(line)]
