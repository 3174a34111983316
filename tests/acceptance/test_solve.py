import json

import pytest
from click.testing import CliRunner

from tests.doors import KINDS, cli


def solve(*arguments, code=0):
    done = CliRunner().invoke(cli, ["solve", *arguments], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["zuma", "WWRRBBWW", "WRBRW"], "2"),
        (["zuma", "RWWWRR", "RRB"], "-1"),
        (["zuma", "RWWWRR", "RRB", "--rule", "sweep"], "1"),
        (["sliding", "1 2 3/4 0 5/7 8 6"], "2"),
        (["sliding", "1", "0", "2", "3", "--goal", "first"], "1"),
        (["Bulls", "1807", "7810"], "1A3B"),
        (["tilt", "LRLR"], "impossible"),
        (["codebreaker", "1234=0A1B", "5678=1A1B"], "516"),
        (["codebreaker", "--digits", "123456"], "1296"),
        (["codebreaker", "", "--repeats", "no"], "5040"),
    ],
)
def test_the_answer_comes_first(arguments, answer):
    assert solve(*arguments).stdout.splitlines()[0].split() == ["answer", answer]


def test_the_solution_is_drawn_without_colour_in_a_pipe():
    assert solve("sliding", "1 2 3/4 0 5").stdout.splitlines()[-2:] == [
        "1 2 3        1 2 3",
        "4 _ 5        4 5 _",
    ]


def test_json_holds_the_fields_and_the_result():
    found = json.loads(solve("sliding", "[[1,2,3],[4,0,5],[7,8,6]]", "--json").stdout)
    assert (found["board"], found["goal"]) == ("1 2 3/4 0 5/7 8 6", "last")
    assert (found["answer"], found["solution"], found["optimal"]) == (2, "5 6", True)


@pytest.mark.parametrize(
    ("moves", "printed"), [("LU", "1 -1\n1\n-1 -1\n"), ("LRL", "impossible\n")]
)
def test_a_notation_prints_nothing_else(moves, printed):
    assert solve("tilt", moves, "--notation", "contest").stdout == printed


def test_a_limit_exits_with_1_and_gives_no_answer():
    lines = solve("zuma", "RRWWRRBBRR", "WB", "--node-limit", "1", code=1).stdout
    assert lines.split()[:2] == ["answer", "unknown"]
    assert "limit: the node limit of 1 ran out" in lines


def test_a_notation_never_passes_a_limit_off_as_unsolvable():
    limited = ["--algorithm", "bfs", "--node-limit", "1", "--notation", "directions"]
    done = solve("sliding", "8 6 7/2 5 4/3 0 1", *limited, code=1)
    assert "unsolvable" not in done.stdout
    assert "node limit" in done.stderr


def test_a_solution_that_is_not_proved_best_says_so():
    assert "not proved (cells a side: " in solve("tilt", "LURD" * 5, "--node-limit", "1").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], "use one of zuma, sliding"),
        (["zuma", "RR"], "Give BOARD and HAND"),
        (["tilt"], "the moves are empty"),
        (["bulls", "1123", "111"], "leading zero"),
        (["tilt", "LU", "--goal", "first"], "No such option"),
        (["tilt", "LU", "--algorithm", "bfs"], "The choices are tilt: auto"),
        (["tilt", "LU", "--time-limit", "0"], "above 0"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_fix(arguments, message):
    done = solve(*arguments, code=2)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("name", tuple(KINDS))
def test_the_help_names_each_field(name):
    text = solve(name, "--help").stdout
    for field in KINDS[name].fields:
        assert (field.name.upper() if field.required else f"--{field.name}") in text


def test_solving_makes_no_database(default):
    assert "1A3B" in default.cli("solve", "bulls", "1807", "7810").stdout
    assert not default.home.exists()
