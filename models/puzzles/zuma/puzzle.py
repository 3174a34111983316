"""What a Zuma puzzle is, and how it is read and written."""

from typing import Literal, NamedTuple, TypeAlias

from puzzleq.models.puzzles.kind import PuzzleError
from puzzleq.models.puzzles.text import quote, squeeze, unwrap

Rule: TypeAlias = Literal["contact", "sweep"]

COLOURS = "RYBGW"
MAX_BALLS = 16  # On the board, and in the hand.
RULE_HELP = (
    "What becomes of a run of 3 or more that a Zuma board starts with: under contact "
    "(the default) it stays until it is touched, under sweep the first move removes it."
)

_RULES: dict[str, Rule] = {"": "contact", "contact": "contact", "sweep": "sweep"}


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
