"""Tilt: design a maze in which a given sequence of tilts drops the ball into the hole."""

import re

from puzzleq.kinds import (
    Dial,
    Field,
    Kind,
    Notation,
)
from puzzleq.puzzles.tilt.rules import (
    MAX_TILTS,
    check,
    generate,
    parse,
    parse_answer,
    render,
    write_for_contest,
)

KIND: Kind[str] = Kind(
    name="tilt",
    place=4,
    summary="Design the smallest maze that a sequence of tilts solves.",
    fields=(Field("moves", "1 to 20 tilts from L, R, U and D, no two neighbours equal."),),
    algorithms=(),
    answer_type=str,
    answer_label="answer",
    cost_label="cells a side",
    parse=parse,
    write=lambda tilts: (tilts,),
    parse_answer=parse_answer,
    check=check,
    solve="puzzleq.puzzles.tilt.solver",
    render=render,
    generate=generate,
    moves=(re.compile(r"(?i:ball|blocks?)|[-+]?[0-9]{1,18}"),),
    dials=(
        Dial("length", "Tilts in a puzzle.", int, MAX_TILTS),
        Dial("solvable", "Only puzzles that have a maze.", bool, False),
    ),
    notations=(
        Notation(
            "contest",
            "The start, the number of blocks, then a block a line.",
            write_for_contest,
        ),
    ),
)
