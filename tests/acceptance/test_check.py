import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from puzzleq.api_cli import exporters
from puzzleq.api_cli.commands.main import cli
from puzzleq.api_cli.common.formats import EXPORT_FORMATS
from tests import samples

BOARD = {"board": "1 2 3/4 0 5/7 8 6"}
ZUMA = {"board": "WWRRBBWW", "hand": "WRBRW"}
GAME = {"clues": "", "digits": "123456"}
FAR = 10**9
FAR_BOARD = {"board": "4 1 2/7 5 3/8 0 6"}  # Its best solution is LUURRDD.


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PUZZLEQ_HOME", str(tmp_path / "home"))


def check(*args, files=None, input=None):
    for name, text in (files or {}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    return CliRunner().invoke(cli, ["check", *args], input=input, catch_exceptions=False)


def judged(*args, **kwargs):
    result = check("--json", *args, **kwargs)
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize(
    ("row", "verdict", "detail"),
    [
        (BOARD | {"solution": "5 6", "answer": 2}, "right", None),
        (BOARD | {"solution": [5, 6]}, "right", None),
        (BOARD | {"solution": "RD"}, "right", None),
        (BOARD | {"answer": "2.0"}, "right", None),
        (BOARD | {"solution": "4 4 5 6"}, "longer", "by 2 (moves: 4; the best: 2)"),
        (BOARD | {"solution": "LRRD", "answer": 4}, "longer", "by 2 (moves: 4; the best: 2)"),
        (BOARD | {"solution": "5 1"}, "illegal", "move 2: tile 1 is not beside the blank"),
        (BOARD | {"solution": "5"}, "unfinished", "at the end, tile 6 is not in its place"),
        (BOARD | {"solution": "5 6", "answer": 3}, "wrong", "it is 2, not 3"),
        (BOARD | {"solution": "impossible"}, "wrong", "it is 2, not -1"),
        (BOARD | {"expected": 4}, "wrong", "it is 2, not 4"),
        ({"board": "1 2/3 0", "solution": ""}, "right", None),
        ({"board": "2 1/3 0", "answer": "unsolvable", "solution": ""}, "right", None),
        (ZUMA | {"solution": "R2 B2", "answer": 2}, "right", None),
        (ZUMA | {"solution": "R2 -> B2", "answer": "2 balls"}, "right", None),
        ({"board": "2 1/3 0", "answer": -1, "solution": []}, "right", None),
        ({"board": "2 1/3 0", "answer": "not solvable", "solution": "-"}, "right", None),
        (BOARD | {"solution": "N/A", "answer": 3}, "wrong", "it is 2, not 3"),
        ({"secret": "1807", "guess": "7810", "solution": "1A3B"}, "right", None),
        ({"moves": "LRL", "solution": "possible"}, "wrong", "it is impossible, not possible"),
        ({"clues": "12=2A0B 12=0A0B", "solution": "impossible", "answer": 0}, "right", None),
        (GAME | {"solution": "5566.0"}, "right", None),
        (ZUMA | {"answer": -1}, "wrong", "it is 2, not -1"),
        ({"secret": "1807", "guess": "7810", "answer": "1a3b"}, "right", None),
        ({"secret": "1807", "guess": "7810", "answer": "1A2B"}, "wrong", "it is 1A3B, not 1A2B"),
        ({"moves": "LU", "solution": "ball 99,-50 blocks -1,-50 7,7"}, "right", None),
        ({"moves": "LRLR", "solution": "impossible"}, "right", None),
        ({"moves": "LU", "answer": "impossible"}, "wrong", "it is possible, not impossible"),
        (GAME | {"solution": "5566", "answer": 1296}, "right", None),
        (GAME | {"solution": "1234"}, "longer", "by 56 (secrets left: 312; the best: 256)"),
    ],
)
def test_each_claim_gets_its_verdict(row, verdict, detail):
    code, (found,) = judged("-", input=json.dumps(row))
    assert (found["verdict"], found["detail"]) == (verdict, detail)
    assert code == (verdict != "right")
    assert not Path("home").exists()


def test_verdicts_are_printed_a_line_each_and_counted():
    rows = "id,board,solution\nann,1 2/0 3,3\n\x1b[1m,1 2/0 3,1 1 3\n,1 2/0 3,\n"
    result = check("class.csv", files={"class.csv": rows})
    assert result.stdout.splitlines() == [
        "class.csv:2 (ann): right",
        "class.csv:3 (\\x1b[1m): valid but longer than the best, by 2 (moves: 3; the best: 1)",
        "class.csv:4: unanswered",
    ]
    assert result.stderr.endswith(
        "3 rows: 1 right, 1 valid but longer than the best, 1 unanswered.\n"
    )


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"answer": 7}, "unknown"),
        ({"answer": 1000}, "wrong"),
        ({"solution": "UDLUURRDD"}, "unknown"),
        ({"solution": "LUURRDD", "answer": 9}, "wrong"),
        ({"solution": "LUURRDD", "answer": -1}, "wrong"),
    ],
)
def test_what_the_budget_leaves_open_is_not_called_right(claim, verdict):
    row = json.dumps(FAR_BOARD | claim)
    code, (found,) = judged("-", "--algorithm", "bfs", "--node-limit", "3", input=row)
    assert (code, found["verdict"], found["best"]) == (1, verdict, None)


@pytest.mark.parametrize(
    ("puzzle", "output", "verdict"),
    [
        ("LU", f"{FAR} -{FAR}\r\n1\r\n-1 -{FAR}\r\n", "right"),
        ("LU", "1 -1\n0\n", "illegal"),
        ("LU", "1 -1\n2\n-1 -1\n", "illegal"),
        ("LU", "", "illegal"),
        ("LU", "impossible\n", "wrong"),
        ("LRLR", "impossible\n", "right"),
        ("1807 7810", "1A3B\n", "right"),
        (BOARD["board"], "2\n", "right"),
        (BOARD["board"], "5\n6\n", "right"),
        (BOARD["board"], "2\nRD\n", "right"),
        (BOARD["board"], "2\nRR\n", "illegal"),
        (BOARD["board"], "3\n5\n6\n", "wrong"),
    ],
)
def test_an_output_file_holds_a_solution_an_answer_or_both(puzzle, output, verdict):
    _, (found,) = judged("a.txt", "--solution", "b", files={"a.txt": puzzle, "b": output})
    assert (found["place"], found["verdict"]) == ("b", verdict)


def test_an_output_file_has_a_line_for_each_of_several_puzzles():
    puzzles = {"a.txt": "1807 7810\nLRLR\n12 21"}
    _, found = judged("a.txt", "--solution", "-", files=puzzles, input="1A3B\nimpossible\n2A0B\n")
    assert [row["verdict"] for row in found] == ["right", "right", "wrong"]
    result = check("a.txt", "--solution", "-", input="1A3B\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "a line for each puzzle" in result.stderr


def test_a_folder_pairs_each_input_with_its_outputs():
    files = {"set/1.in": "LU", "set/1.ans": "1 -1\n1\n-1 -1", "set/1.out": "impossible"}
    files |= {"set/2.in": "LRL", "theirs/2.out": "impossible"}
    _, found = judged("set", files=files)
    assert [(row["place"], row["verdict"]) for row in found] == [
        ("set/1.ans", "right"),
        ("set/1.out", "wrong"),
        ("set/2.in:1", "unanswered"),
    ]
    _, found = judged("set", "--solution", "theirs")
    assert [row["verdict"] for row in found] == ["unanswered", "right"]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_our_own_export_is_judged_by_its_results(format):
    jobs = [samples.job(1), samples.job(2, solution="5 1"), samples.at_limit(3)]
    exporters.export(samples.batch_of(jobs), jobs, Path("out"), format)
    _, found = judged("out")
    assert [row["verdict"] for row in found] == ["right", "illegal", "unanswered"]


def test_bad_rows_stop_the_check_before_any_verdict_unless_it_keeps_going():
    rows = "moves,answer\nLRL,impossible\nLL,possible\n"
    result = check("-", input=rows)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("<stdin>:3: ")
    code, found = judged("-", "--keep-going", input=rows)
    assert (code, [row["verdict"] for row in found]) == (1, ["right", "invalid"])


def test_a_file_that_claims_nothing_is_a_usage_error():
    result = check("-", input="LU")
    assert result.exit_code == 2
    assert "--solution" in result.stderr


def test_expected_never_stands_in_for_a_missing_answer():
    rows = [BOARD | {"expected": 2}, BOARD | {"expected": 2, "answer": 3}]
    _, found = judged("-", input=json.dumps(rows))
    assert [row["verdict"] for row in found] == ["unanswered", "wrong"]


def test_it_is_said_when_expected_is_judged():
    result = check("-", input="moves,expected\nLU,possible")
    assert result.exit_code == 0
    assert "the expected answers are judged" in result.stderr


@pytest.mark.parametrize(
    ("header", "problem"),
    [("Student answer,expected", "If 'Student answer' holds"), ("answer,Answer", "two columns")],
)
def test_a_doubt_about_which_column_to_judge_is_refused(header, problem):
    result = check("-", input=f"moves,{header}\nLU,impossible,possible")
    assert (result.exit_code, result.stdout) == (2, "")
    assert problem in result.stderr


def test_a_pasted_test_result_is_judged_by_its_output():
    _, (found,) = judged("-", input='Input\nboard =\n"G"\nhand =\n"GG"\nOutput\n-1\nExpected\n2')
    assert (found["verdict"], found["detail"]) == ("wrong", "it is 2, not -1")
