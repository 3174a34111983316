"""Zuma: clear a row of coloured balls with the fewest balls from a hand."""

from puzzleq.kinds import Field, Kind, parse_move_count
from puzzleq.puzzles.zuma.generator import DIALS, aim, generate
from puzzleq.puzzles.zuma.rules import (
    COLOURS,
    MAX_BALLS,
    MOVES,
    RULE_HELP,
    Zuma,
    check,
    parse,
    render,
    write,
)

__all__ = ["COLOURS", "KIND", "MAX_BALLS", "Zuma"]

KIND: Kind[Zuma] = Kind(
    name="zuma",
    place=1,
    summary="Clear a row of coloured balls with the fewest balls from a hand.",
    fields=(
        Field("board", "The row: 1 to 16 balls of R, Y, B, G and W, such as WWRRBBWW."),
        Field("hand", "The balls to play: 1 to 16, in any order, such as WRBRW."),
        Field("rule", RULE_HELP, required=False),
    ),
    algorithms=("ida", "bfs", "brute"),
    answer_type=int,
    answer_label="balls",
    cost_label="balls",
    parse=parse,
    write=write,
    parse_answer=parse_move_count,
    check=check,
    solve="puzzleq.puzzles.zuma.solver",
    render=render,
    generate=generate,
    dials=DIALS,
    moves=MOVES,
    aim=aim,
)
