"""Random Zuma puzzles."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count, product
from typing import Any, NamedTuple

from puzzleq.kinds import Dial, Dice, Draw, PuzzleError, option
from puzzleq.puzzles.zuma.rules import COLOURS, MAX_BALLS, RULE_HELP, Zuma, parse_rule

DIALS = (
    Dial("board", "Balls on the board, 1 to 16.", int, 12),
    Dial("hand", "Balls in the hand, 1 to 16.", int, 8),
    Dial("colours", "Colours in play, 2 to 5.", int, 4),
    Dial("rule", RULE_HELP, str, "contact"),
    Dial("runs", "Start each board with a run of 3 or more, where the rules differ.", bool, False),
    Dial("solvable", "Only puzzles that have a solution.", bool, False),
)


class Cluster(NamedTuple):
    """Balls that vanish together, and the balls from the hand that this takes."""

    size: int
    cost: int


_PLAYED = (Cluster(1, 2), Cluster(2, 1))
_CHAINED = (Cluster(3, 0), Cluster(4, 0))  # Two short runs that meet.
_LONG = (Cluster(3, 1), Cluster(4, 1), Cluster(5, 1))


def generate(
    dice: Dice,
    board: int = 12,
    hand: int = 8,
    colours: int = 4,
    rule: str = "contact",
    runs: bool = False,
    solvable: bool = False,
) -> Iterator[Zuma]:
    _require("board", board, 1, MAX_BALLS)
    _require("hand", hand, 1, MAX_BALLS)
    _require("colours", colours, 2, len(COLOURS))
    if runs and board < 3:
        raise PuzzleError(f"{option('runs')} needs a {option('board')} of 3 or more, not {board}")
    if solvable and not _clusters(board, hand, runs):
        raise PuzzleError(
            f"a hand of {hand} clears no board of {board} that has no run of 3; "
            f"raise {option('hand')}"
        )
    palette, chosen_rule = COLOURS[:colours], parse_rule(rule)

    def deal() -> Zuma:
        if solvable:
            row, balls = _solvable_row(dice, board, hand, palette, runs)
        else:
            row, balls = _random_row(dice, board, palette, runs), ""
        return Zuma(row, _filled_hand(dice, balls, hand, palette), chosen_rule)

    return (deal() for _ in count())


def aim(dice: Dice, wanted: Mapping[int, int], **dials: Any) -> Draw[Zuma]:
    """Each row is made so that the wanted number of balls, or a few more, can clear it."""
    dials["solvable"] = True
    generate(dice, **dials)  # Refuses bad dials.
    board, hand, runs = dials["board"], dials["hand"], dials["runs"]
    least = next(balls for balls in range(1, hand + 1) if _clusters(board, balls, runs))
    most = min(hand, 2 * board)
    if not least <= min(wanted) <= max(wanted) <= most:
        raise PuzzleError(
            f"a board of {board} and a hand of {hand} give answers from {least} to {most}; "
            f"change {option('answer')}, {option('board')} or {option('hand')}"
        )
    palette, rule = COLOURS[: dials["colours"]], parse_rule(dials["rule"])

    def draw(answer: int, shortfall: float) -> tuple[Zuma, None]:
        row, balls = _solvable_row(dice, board, min(answer + int(shortfall), hand), palette, runs)
        return Zuma(row, _filled_hand(dice, balls, hand, palette), rule), None

    return draw


def _require(dial: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise PuzzleError(f"{option(dial)} is {value}; use {least} to {most}")


def _random_row(dice: Dice, length: int, palette: str, runs: bool) -> str:
    while True:
        row = ""
        while len(row) < length:
            row += dice.pick(_next_runs(row[-1:], palette, runs))
        row = row[:length]
        if not runs or any(ball * 3 in row for ball in palette):
            return row


@cache
def _next_runs(last: str, palette: str, runs: bool) -> list[str]:
    """Every way to put three runs after the ball `last`. Pairs count twice, as they make chains."""
    sizes = (1, 2, 2, 3, 4) if runs else (1, 2, 2)
    choices = [colour * size for colour in palette for size in sizes]
    return [
        first + second + third
        for first, second, third in product(choices, repeat=3)
        if last != first[0] != second[0] != third[0]
    ]


def _filled_hand(dice: Dice, balls: str, size: int, palette: str) -> str:
    while len(balls) < size:
        balls += dice.pick(_fours(palette))
    return "".join(sorted(balls[:size]))


@cache
def _fours(palette: str) -> list[str]:
    return ["".join(balls) for balls in product(palette, repeat=4)]


def _solvable_row(dice: Dice, length: int, hand: int, palette: str, runs: bool) -> tuple[str, str]:
    """Play a game backwards from the empty row. Returns the row and the balls that clear it.

    A cluster differs in colour from its neighbours, and the next cluster splits a chained one in
    the middle. So only the last cluster, which the first move hits, can be a long run, and the
    same moves work under both rules.
    """
    row, balls, gap = "", "", 0
    while len(row) < length:
        size, cost = dice.pick(_clusters(length - len(row), hand - len(balls), runs))
        while not (unlike := _unlike_neighbours(row, gap, palette)):
            gap = dice.below(len(row) + 1)
        colour = dice.pick(unlike)
        row = row[:gap] + colour * size + row[gap:]
        balls += colour * cost
        gap = dice.below(len(row) + 1) if cost else gap + (size + dice.below(2)) // 2
    return row, balls


def _unlike_neighbours(row: str, gap: int, palette: str) -> str:
    return palette.replace(row[gap - 1 : gap], "").replace(row[gap : gap + 1], "")


@cache
def _clusters(length: int, hand: int, runs: bool) -> tuple[Cluster, ...]:
    """The clusters that can come next, if `hand` balls must pay for exactly `length` more."""
    last = [
        cluster
        for cluster in (_LONG if runs else _PLAYED)
        if cluster.size == length and cluster.cost <= hand
    ]
    earlier = [
        cluster
        for cluster in _PLAYED + _CHAINED
        if cluster.size < length and _clusters(length - cluster.size, hand - cluster.cost, runs)
    ]
    return (*last, *earlier)
