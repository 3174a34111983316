"""What a Zuma puzzle is, and playing a solution by its rules to check it or to draw it.

A *run* is a longest stretch of one colour. Gap 0 is the left end of the row.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from puzzleq.kinds import (
    Cell,
    Frame,
    GoalNotReached,
    IllegalMove,
    PuzzleError,
    Replay,
    Tone,
    quote,
    squeeze,
    unwrap,
)

Rule: TypeAlias = Literal["contact", "sweep"]

COLOURS = "RYBGW"
MAX_BALLS = 16  # On the board, and in the hand.
RULE_HELP = (
    "What becomes of a run of 3 or more that a Zuma board starts with: under contact "
    "(the default) it stays until it is touched, under sweep the first move removes it."
)

_RULES: dict[str, Rule] = {"": "contact", "contact": "contact", "sweep": "sweep"}


# A move, or else any other word. Moves may be parted by spaces or punctuation, or by nothing.
_WORD = re.compile(
    r"""([A-Z])[\s,:@"']*([0-9]{1,9})(?![0-9])"""
    r"""|(?![-/|>.\u2192])[^\s,;\[\]()"'`\u201c\u201d\u2018\u2019]+""",
    re.IGNORECASE,
)
MOVES = (re.compile(rf"""(?i:[{COLOURS}][ ,:@"']{{0,3}}[0-9]{{1,2}})+"""),)
_LONG_RUN = re.compile(r"(.)\1{2,}")
_TONES: dict[str, Tone] = {"R": "red", "Y": "yellow", "B": "blue", "G": "green", "W": "white"}


class Zuma(NamedTuple):
    board: str
    hand: str  # Sorted, as its order means nothing.
    rule: Rule


def parse(board: str, hand: str, rule: str = "") -> Zuma:
    return Zuma(_balls(board, "board"), "".join(sorted(_balls(hand, "hand"))), parse_rule(rule))


def write(puzzle: Zuma) -> tuple[str, ...]:
    return tuple(puzzle)


def parse_rule(text: str) -> Rule:
    if rule := _RULES.get(text) or _RULES.get(unwrap(text).lower()):
        return rule
    raise PuzzleError(f"the rule is {quote(text)}; use contact or sweep")


def _balls(text: str, field: str) -> str:
    balls = squeeze(text) if text.strip(COLOURS) else text
    if strangers := balls.strip(COLOURS):
        raise PuzzleError(
            f"the {field} {quote(text)} holds {strangers[0]!r}, which is no colour; "
            "use R, Y, B, G and W"
        )
    if not balls:
        raise PuzzleError(f"the {field} is empty; give 1 to {MAX_BALLS} balls of R, Y, B, G and W")
    if len(balls) > MAX_BALLS:
        raise PuzzleError(f"the {field} has {len(balls):,} balls; give at most {MAX_BALLS}")
    return balls


class Removal(NamedTuple):
    """The run `row[start:end]` vanishes."""

    row: str
    start: int
    end: int
    swept: bool


class Turn(NamedTuple):
    """One move and all that follows from it."""

    colour: str
    gap: int
    placed: str  # The row with the new ball in it.
    removals: list[Removal]
    row: str  # What is left.


def check(puzzle: Zuma, solution: str) -> Replay:
    turns = list(_turns(puzzle, solution))
    if row := turns[-1].row if turns else puzzle.board:
        raise GoalNotReached(f"the row is not empty at the end: {row} is left")
    return Replay(len(turns), len(turns))


def render(puzzle: Zuma, solution: str | None) -> Iterator[Frame]:
    hand = puzzle.hand
    yield Frame(f"Start, with {hand} in hand", [_cells(puzzle.board)])
    for number, turn in enumerate(_turns(puzzle, solution or ""), 1):
        hand = hand.replace(turn.colour, "", 1)
        yield Frame(
            f"Move {number}: {turn.colour} into gap {turn.gap}, with {hand or 'nothing'} in hand",
            _underlined(turn.placed, turn.gap, turn.gap + 1, "^"),
        )
        for step, (row, start, end, swept) in enumerate(turn.removals):
            fate = "is swept away" if swept else "meets and vanishes" if step else "vanishes"
            yield Frame(f"{row[start:end]} {fate}", _underlined(row, start, end, "x"))
        if turn.removals:
            caption = f"After move {number}" if turn.row else "The row is empty"
            yield Frame(caption, [_cells(turn.row)] if turn.row else [])


def _turns(puzzle: Zuma, solution: str) -> Iterator[Turn]:
    row, hand, rule = puzzle
    for number, word in enumerate(_WORD.finditer(solution), 1):
        if fault := _fault(word, row, hand):
            raise IllegalMove(f"move {number}, {quote(word[0])}, {fault}")
        turn = _play(row, word[1].upper(), int(word[2]), rule)
        row, hand = turn.row, hand.replace(turn.colour, "", 1)
        yield turn


def _fault(word: re.Match[str], row: str, hand: str) -> str | None:
    """Why `word` is no legal move, if it isn't."""
    if not word[1] or (colour := word[1].upper()) not in COLOURS:
        return "is no move; write a colour (R, Y, B, G or W) and a gap, such as R2"
    if not row:
        return "comes after the row is empty"
    if colour not in hand:
        return f"plays {colour}, but the hand holds {hand or 'nothing'} by then"
    if int(word[2]) > len(row):
        return f"misses the row {row}, whose gaps are 0 to {len(row)}"
    return None


def _play(row: str, colour: str, gap: int, rule: Rule) -> Turn:
    row = placed = row[:gap] + colour + row[gap:]
    removals = []
    start, end = _run_at(row, gap)
    while end - start >= 3:
        removals.append(Removal(row, start, end, swept=False))
        row = row[:start] + row[end:]
        if not 0 < start < len(row) or row[start - 1] != row[start]:
            break
        start, end = _run_at(row, start)
    while rule == "sweep" and (run := _LONG_RUN.search(row)):
        removals.append(Removal(row, run.start(), run.end(), swept=True))
        row = row[: run.start()] + row[run.end() :]
    return Turn(colour, gap, placed, removals, row)


def _run_at(row: str, place: int) -> tuple[int, int]:
    colour = row[place]
    return len(row[:place].rstrip(colour)), len(row) - len(row[place:].lstrip(colour))


def _cells(row: str) -> list[Cell]:
    return [Cell(ball, _TONES[ball]) for ball in row]


def _underlined(row: str, start: int, end: int, mark: str) -> list[list[Cell]]:
    marks = [
        Cell(mark, "marked") if start <= place < end else Cell(" ") for place in range(len(row))
    ]
    return [_cells(row), marks]
