import re

import puzzleq

ROWS = [
    {"id": "\x1b[2Jone", "moves": "LU", "expected": "impossible", "note": "x" * 600},
    {"kind": "tilt", "moves": "LL"},
    {"board": "RRWWRRBBRR", "hand": "WB"},
]


def show(deployment, row):
    """The output, with each run of spaces as one."""
    return re.sub(" +", " ", deployment.cli("show", "last", row).stdout)


def test_a_job_is_shown_in_every_state(default):
    default.client.submit(ROWS, keep_going=True, node_limit=1)
    queued = show(default, 1)
    assert "status queued\n\ntilts\nL U\n" in queued
    assert "attempt" not in queued
    assert re.search("status invalid: .*tilts 1 and 2 are both L", show(default, 2))

    default.client.cancel("last")
    assert "status cancelled\n" in show(default, 1)

    default.client.retry()
    default.client.wait(timeout=120)
    solved = show(default, 1)
    assert "id \\x1b[2Jone\n" in solved
    assert "... (600 characters)\n" in solved
    assert "matches NO: impossible was expected\nanswer possible\n" in solved
    assert ". O . . O . . @ .\n# . @ # @ < # ^ +\n" in solved
    assert "answer unknown\noutcome limit: the node limit of 1 ran out\n" in show(default, 3)

    default.client.retry(node_limit=10**6)
    default.client.wait(timeout=120)
    *_, first, second = show(default, 3).splitlines()
    assert re.fullmatch(" 1 .* limit the node limit of 1 ran out", first)
    assert re.fullmatch(" 2 .* solved", second)

    assert "Its rows are 1 to 3" in default.cli("show", "last", 4, code=2).stderr


def test_what_an_attempt_found_is_shown_while_the_job_is_queued_again(default):
    default.client.submit(
        puzzleq.generate("sliding", shape="6x6", count=1, seed=1), node_limit=9999
    )
    default.client.wait(timeout=120)
    default.client.retry()
    assert re.search(
        r"status queued\nanswer unknown\nsolution \d.*\noptimal not proved", show(default, 1)
    )
