from lights_out import KIND

import puzzleq
from puzzleq.kinds import check_kind


def test_it_keeps_the_contract():
    check_kind(KIND, examples=["010/111/010", "10", "0"])


def test_known_answers():
    boards = {"010/111/010": 1, "0": 0, "10": -1, "111/111/111": 5, "/".join(["11111"] * 5): 15}
    assert {lights: puzzleq.solve({"lights": lights}).answer for lights in boards} == boards
