from itertools import islice, product

import pytest

from puzzleq.kinds import Dice, GoalNotReached, IllegalMove, PuzzleError
from puzzleq.puzzles.zuma import KIND, Zuma
from tests.unit.zuma_oracle import fewest, has_long_run


def dealt(count, seed=1, **dials):
    return list(islice(KIND.generate(Dice(seed), **dials), count))


def drawing(board, hand, solution, rule=""):
    return [
        (frame.caption, *("".join(cell.text for cell in row).rstrip() for row in frame.rows))
        for frame in KIND.render(KIND.parse(board, hand, rule), solution)
    ]


@pytest.mark.parametrize(
    "board", ["WWRB", "wwrb", " W W R B ", '"WWRB"', "['w', 'w', 'r', 'b']", "W,W,R,B", "“WWRB”"]
)
def test_a_board_is_read_however_it_is_written(board):
    assert KIND.parse(board, "wrb", " Sweep ") == Zuma("WWRB", "BRW", "sweep")


def test_a_puzzle_has_one_spelling():
    assert KIND.encode(KIND.parse("wr", "YRB", "")) == "WR|BRY|contact"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (("", "R", ""), "the board is empty"),
        (("R", "[]", ""), "the hand is empty"),
        (("RXR", "R", ""), "the board 'RXR' holds 'X', which is not a colour"),
        (("R", "R\x1b", ""), r"holds '\\x1b'"),
        (("R" * 17, "R", ""), "the board has 17 balls; give at most 16"),
        (("R", "R" * 17, ""), "the hand has 17 balls"),
        (("R", "R", "touch"), "the rule is 'touch'; use contact or sweep"),
    ],
)
def test_a_bad_puzzle_is_refused_with_its_cause(fields, message):
    with pytest.raises(PuzzleError, match=message):
        KIND.parse(*fields)


@pytest.mark.parametrize("solution", ["R2 B2", "r2,b2", "R2B2", '["R2", "B2"]', "(R, 4), (B, 3)"])
def test_a_solution_is_read_however_it_is_written(solution):
    assert KIND.check(KIND.parse("WWRRBBWW", "WRBRW"), solution) == (2, 2)


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        ("R2 X1", "move 2, 'X1', is not a move"),
        ("R-1", "move 1, 'R-1', is not a move"),
        ("R2 B", "move 2, 'B', is not a move"),
        ("R" + "1" * 5000, "move 1, .* is not a move"),
        ("G0", "move 1, 'G0', plays G, but the hand holds BRRWW"),
        ("B0 B0 X0", "move 2, 'B0', plays B, but the hand holds RRWW"),
        ("R2 B7", "move 2, 'B7', misses the row WWBBWW, whose gaps are 0 to 6"),
        ("R2 B2 W0", "move 3, 'W0', comes after the row is empty"),
    ],
    ids=lambda text: text[:12],
)
def test_the_first_illegal_move_is_named(solution, message):
    with pytest.raises(IllegalMove, match=message):
        KIND.check(KIND.parse("WWRRBBWW", "WRBRW"), solution)


@pytest.mark.parametrize(
    ("board", "rule", "solution", "left"),
    [
        ("WWRR", "contact", "", "WWRR"),
        ("WWW", "sweep", "", "WWW"),
        ("RWWWRR", "contact", "B0", "BRWWWRR"),
        ("RWWWRR", "sweep", "B0", "B"),
        ("RRWWW", "contact", "R0", "WWW"),  # A long run that meets nothing stays.
        ("BRRWWW", "contact", "R1", "BWWW"),  # So does one that meets another colour.
        ("WWWRRW", "contact", "R3 B0", None),
        ("RRRWWWR", "sweep", "B7", "RB"),  # The leftmost goes first, and the Rs never meet.
        ("RRRWWWRB", "sweep", "W3", "B"),  # But the run that was hit goes before it.
    ],
)
def test_a_row_is_left_as_the_rule_says(board, rule, solution, left):
    with pytest.raises(
        GoalNotReached if left else IllegalMove, match=f": {left} is left" if left else "is empty"
    ):
        KIND.check(KIND.parse(board, "RBW", rule), solution)


def test_the_drawing_shows_each_step_of_a_chain_without_colour():
    assert drawing("WWRRW", "RB", "R2") == [
        ("Start, with BR in hand", "WWRRW"),
        ("Move 1: R into gap 2, with B in hand", "WWRRRW", "  ^"),
        ("RRR vanishes", "WWRRRW", "  xxx"),
        ("WWW meets and vanishes", "WWW", "xxx"),
        ("The row is empty",),
    ]


def test_the_drawing_shows_a_sweep_and_the_row_after_it():
    assert drawing("WWWR", "RR", "R3 R0", "sweep")[2:4] == [
        ("WWW is swept away", "WWWRR", "xxx"),
        ("After move 1", "RR"),
    ]


def test_a_puzzle_without_a_solution_is_drawn_alone():
    assert drawing("WR", "B", None) == [("Start, with B in hand", "WR")]


def test_a_seed_fixes_the_puzzles():
    assert dealt(1) == [Zuma("YYGYYRBYYRRY", "BBBGGRYY", "contact")]
    assert dealt(1, solvable=True) == [Zuma("YYRYYRRGGYYG", "BGRRRRYY", "contact")]


@pytest.mark.parametrize(("runs", "solvable"), list(product((False, True), repeat=2)))
@pytest.mark.parametrize(("board", "hand", "colours"), [(3, 3, 2), (9, 1, 3), (16, 16, 5)])
def test_generated_puzzles_follow_the_dials(board, hand, colours, runs, solvable):
    dials = {"board": board, "hand": hand, "colours": colours, "runs": runs, "solvable": solvable}
    puzzles = dealt(100, rule="sweep", **dials)
    shapes = {(len(p.board), len(p.hand), p.rule, has_long_run(p.board)) for p in puzzles}
    assert shapes == {(board, hand, "sweep", runs)}
    assert set("".join(p.board + p.hand for p in puzzles)) == set("RYBGW"[:colours])
    assert all(KIND.decode(KIND.encode(puzzle)) == puzzle for puzzle in puzzles)


@pytest.mark.parametrize("rule", ["contact", "sweep"])
@pytest.mark.parametrize("runs", [False, True])
def test_puzzles_dealt_as_solvable_are(rule, runs):
    for board, colours in product(range(4, 17), (2, 4)):
        for puzzle in dealt(
            3, board=board, hand=2, colours=colours, rule=rule, runs=runs, solvable=True
        ):
            assert fewest(*puzzle) > 0


@pytest.mark.parametrize(
    ("dials", "message"),
    [
        ({"board": 17}, "`board` is 17; use 1 to 16"),
        ({"hand": 0}, "`hand` is 0; use 1 to 16"),
        ({"colours": 1}, "`colours` is 1; use 2 to 5"),
        ({"rule": "x"}, "use contact or sweep"),
        ({"board": 2, "runs": True}, "`runs` needs a `board` of 3 or more"),
        ({"board": 7, "hand": 1, "solvable": True}, "raise `hand`"),
    ],
)
def test_dials_that_no_puzzle_fits_are_refused_at_once(dials, message):
    with pytest.raises(PuzzleError, match=message):
        KIND.generate(Dice(1), **dials)
