"""Reading boards as people write them, and writing them in one way."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from puzzleq.kinds import PuzzleError, quote, unwrap
from puzzleq.puzzles.sliding.board import BLANK, GOALS, SIDES, Puzzle, Shape, shape_of

_MAX_CHARACTERS = 10_000
_EXAMPLE = "1 2 3/4 0 5"

# The first of these that occurs in a board separates its rows. The others then separate tiles.
_ROW_BREAKS = [re.compile(pattern) for pattern in (r"[\])}][\s,;]*[\[({]", r"[/\r\n]", r";", r"\|")]
_WORD = re.compile(r"[^\s,;|/\[\](){}\"'`\u201c\u201d\u2018\u2019\u200b]+")
_BORDER = re.compile(r"\+[-=+]{2,}")  # Of a drawn grid.
_BLANK_MARK = re.compile(r"_+|[-\u2013\u2014]+|[x.*]|null|none")
_TILE = re.compile(r"([0-9]{1,3})(?:\.0*)?|([a-f])")
_PACKED = re.compile(r"([0-9a-fx_.*-]{2,}?)(?:\.0)?")  # One character a tile.
_PACKED_ROW = re.compile(r"[0-9a-fx_.*-]{2,5}")

_NUMBERS = {str(tile): tile for tile in range(SIDES[-1] ** 2 + 1)}


_FILLED = re.compile(r"\w+")
_CELL_END = re.compile(r"[,;|\t]")
_INNER_GAP = re.compile(r"""(?<=[,;|\t])[ "']{0,9}(?=[,;|\t])|(?<=\w) {2,}(?=\w)""")
_OUTER_GAP = re.compile(r"""(?:^|(?<=[/\[]))[ "']{0,9}(?=[,;])|(?<=[,;])[ "']{0,9}(?=[/\]]|\Z)""")
_ALIGNED = 0.5  # How far the middle of a tile of one digit is from that of two digits above it.


def _usual_spellings(shape: Shape) -> list[str]:
    """How programs tend to write a board of `shape`, with 0 for every tile."""
    ours = shape.template.replace("%d", "0")
    nested = str([[0] * shape.columns] * shape.rows)
    flat = str([0] * len(shape.cells))
    spellings = [ours, nested]
    if shape.rows == shape.columns:
        spellings += [ours.replace("/", " "), flat, flat.strip("[]")]
    return spellings + [spelling.replace(" ", "") for spelling in spellings]


# Boards of one-digit tiles come by the million. In a usual spelling they are read without a loop:
# with each digit turned into 0, the text names its shape.
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_DIGIT_VALUES = bytes.maketrans(b"0123456789", bytes(range(10)))
_SMALL_SHAPES = {
    spelling.encode(): shape
    for shape in [shape_of(r, c) for r in SIDES for c in SIDES if r * c <= 10]
    for spelling in _usual_spellings(shape)
}


def parse(board: str, goal: str = "") -> Puzzle:
    """The puzzle with this board, and a goal that is a name, a board or left out."""
    raw = board.encode("ascii", "replace")
    shape = _SMALL_SHAPES.get(raw.translate(_DIGITS_AS_ZERO))
    tiles = raw.translate(_DIGIT_VALUES, b" /,[]")
    if shape is None or shape.cells.translate(None, tiles):  # What is left is a missing tile.
        shape, tiles = _read_ours(board) or _read(board, "the board")
    target = shape.goals.get(goal or "last") or _read_goal(goal, shape)
    # This is faster than calling `Puzzle`.
    return tuple.__new__(Puzzle, (shape.rows, shape.columns, tiles, target))


def write(puzzle: Puzzle) -> tuple[str, str]:
    """The board, and the goal by its name if it has one."""
    rows, columns, tiles, goal = puzzle
    shape = shape_of(rows, columns)
    return shape.template % tuple(tiles), shape.goal_names.get(goal) or shape.template % tuple(goal)


def tile_number(word: str) -> int | None:
    """The tile that a lowercase word names, if any."""
    if word in _NUMBERS:
        return _NUMBERS[word]
    if match := _TILE.fullmatch(word):
        return int(match[1]) if match[1] else int(match[2], 16)
    return BLANK if _BLANK_MARK.fullmatch(word) else None


@lru_cache(64)
def split_row(line: str) -> tuple[str, ...]:
    """The words of a line that is mostly tiles, even if they are too large for any board."""
    words = words_of(line.lower())
    if len(words) == 1 and _PACKED_ROW.fullmatch(words[0]):
        words = list(words[0])
    tiles = [tile for tile in map(tile_number, words) if tile is not None]
    is_row = 2 * len(tiles) > len(words) and max(tiles) <= (2 * SIDES[-1]) ** 2
    return tuple(words) if is_row else ()


def words_of(text: str) -> list[str]:
    """The words of `text`, without the spaces, commas, brackets and quotes between them."""
    return _WORD.findall(text)


@lru_cache(maxsize=64)
def _read_goal(text: str, shape: Shape) -> bytes:
    name = unwrap(text).lower() or "last"
    if name in GOALS:
        return shape.goals[name]
    if not re.search("[0-9]", name):
        raise PuzzleError(f"the goal is {quote(text)}; write {', '.join(GOALS)} or a board")
    goal_shape, goal = _read(text, "the goal", flat_as=shape)
    if goal_shape is not shape:
        raise PuzzleError(f"the goal is {goal_shape} and the board {shape}; give them one shape")
    return goal


def _read_ours(text: str) -> tuple[Shape, bytes] | None:
    """A board of any size as `write` spells it, or as an array or nested lists reach us."""
    if text.startswith("[[") and text.endswith("]]"):
        text = text[2:-2].replace("],[", "/").replace(",", " ")
    rows = text.count("/") + 1
    if rows in SIDES and (columns := text.count(" ") // rows + 1) in SIDES:
        shape = shape_of(rows, columns)
        with suppress(KeyError, TypeError):
            tiles = bytes(map(_NUMBERS.__getitem__, text.replace("/", " ").split(" ")))
            if shape.template % tuple(tiles) == text and not shape.cells.translate(None, tiles):
                return shape, tiles
    return None


def _read(text: str, what: str, flat_as: Shape | None = None) -> tuple[Shape, bytes]:
    if len(text) > _MAX_CHARACTERS:
        raise PuzzleError(f"{what} has {len(text):,} characters, far more than a 10×10 board needs")
    try:
        return _read_tiles(text, what, flat_as)
    except PuzzleError:
        if filled := _with_gap_filled(text):
            with suppress(PuzzleError):
                return _read_tiles(filled, what, flat_as)
        raise


def _read_tiles(text: str, what: str, flat_as: Shape | None) -> tuple[Shape, bytes]:
    rows = _unpack(_split(_BORDER.sub("", unwrap(text).lower())))
    if not rows:
        raise PuzzleError(f"{what} is empty; write it like {_EXAMPLE}")
    words = [word for row in rows for word in row]
    tiles = [tile for tile in map(tile_number, words) if tile is not None]
    if len(tiles) < len(words):
        word = next(word for word in words if tile_number(word) is None)
        raise PuzzleError(
            f"{what} holds {quote(word)}, which is not a tile; write numbers, and 0 for the blank"
        )
    if "b" in words and BLANK not in tiles and len(tiles) not in tiles:  # Else it is tile 11.
        tiles[words.index("b")] = BLANK
    if len(rows) in (1, len(tiles)):
        fits = flat_as is not None and len(flat_as.cells) == len(tiles)
        shape = flat_as if flat_as and fits else _square(tiles, what)
    else:
        shape = _rectangle(len(rows), [len(row) for row in rows], what)
    return shape, _arrangement(tiles, shape, what)


def _split(text: str) -> list[list[str]]:
    """The words of each row."""
    for row_break in _ROW_BREAKS:
        rows = [words for part in row_break.split(text) if (words := words_of(part))]
        if len(rows) > 1:
            break
    return rows


def _unpack(rows: list[list[str]]) -> list[list[str]]:
    """Spell out `123405`, `123/405` and `123 405`, where each character is a tile."""
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        return rows
    matches = [_PACKED.fullmatch(word) for row in rows for word in row]
    packed = [list(match[1]) for match in matches if match]
    # A board of plain numbers has one-digit tiles too, unless it pads them all with zeros.
    if len(packed) < len(matches) or sum(row[0] == "0" for row in packed) > 2:
        return rows
    return packed


def _square(tiles: list[int], what: str) -> Shape:
    count = len(tiles)
    side = math.isqrt(count)
    if side * side == count:
        return _rectangle(side, [side], what)
    if math.isqrt(count + 1) ** 2 == count + 1 and BLANK not in tiles:
        advice = (
            "if a spreadsheet dropped a leading 0, put it back; otherwise separate the rows with /"
        )
    else:
        advice = f"separate its rows with /, as in {_EXAMPLE}"
    raise PuzzleError(f"{what} has {count} tiles in one row, which do not make a square; {advice}")


def _rectangle(rows: int, widths: list[int], what: str) -> Shape:
    columns = widths[0]
    for number, width in enumerate(widths, 1):
        if width != columns:
            raise PuzzleError(
                f"{what} has rows of unequal length: {columns} in row 1, {width} in row {number}"
            )
    if rows not in SIDES or columns not in SIDES:
        raise PuzzleError(f"{what} is {rows}×{columns}; each side must be from 2 to 10")
    return shape_of(rows, columns)


def _arrangement(tiles: list[int], shape: Shape, what: str) -> bytes:
    count = len(tiles)
    if BLANK not in tiles:
        tiles = [BLANK if tile == count else tile for tile in tiles]
    if missing := set(shape.cells).difference(tiles):
        extra = next(tile for tile in tiles if tile >= count or tiles.count(tile) > 1)
        fault = _name(extra) if extra >= count else f"{_name(extra)} more than once"
        raise PuzzleError(
            f"{what} has {fault} and lacks {_name(min(missing))}; "
            f"a {shape} board has each of 1 to {count - 1} once, and one blank"
        )
    return bytes(tiles)


def _name(tile: int) -> str:
    return "the blank" if tile == BLANK else f"tile {tile}"


def _with_gap_filled(board: str) -> str | None:
    """The board with 0 in its empty cell, if it plainly has one."""
    lines = [line for line in board.splitlines() if _FILLED.search(line)]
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
    rows = [_FILLED.findall(line) for line in lines]
    min(rows, key=len).insert(empty[0], "0")
    return "/".join(map(" ".join, rows))


def _places(line: str) -> list[float]:
    """Where each tile stands: in cells if the line has any, else in characters."""
    if _CELL_END.search(line):
        return [at for at, cell in enumerate(_CELL_END.split(line)) if _FILLED.search(cell)]
    return [(word.start() + word.end() - 1) / 2 for word in _FILLED.finditer(line)]
