from collections import Counter

import pytest
from click.testing import CliRunner

import puzzleq
from puzzleq.api_cli.input.hints import ReadOptions
from puzzleq.api_cli.input.jobs import read_input
from puzzleq.api_cli.input.sources import Input
from tests.doors import KINDS, cli


def generate(*arguments, code=0):
    done = CliRunner().invoke(cli, ["generate", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


@pytest.mark.parametrize(
    ("kind", "fields", "second"),
    [
        ("zuma", "board,hand,rule", "RYGRYRYYGGBB,BGGGRRRY,contact"),
        ("sliding", "board,goal", "7 6 3/4 0 8/1 2 5,last"),
        ("bulls", "secret,guess", "9566,0542"),
        ("tilt", "moves", "RUDURUDLRUDULRLULRUD"),
        (
            "codebreaker",
            "clues,length,digits,repeats",
            "4487=0A3B 5470=0A2B 0487=0A3B,4,0123456789,yes",
        ),
    ],
)
def test_a_seed_gives_the_same_file_on_any_machine(kind, fields, second):
    header, _, row, end = (
        generate(kind, "--count", 2, "--seed", 1).stdout_bytes.decode().split("\n")
    )
    assert (header, row, end) == (f"id,kind,{fields}", f"{kind}-2,{kind},{second}", "")


@pytest.mark.parametrize("kind", tuple(KINDS))
def test_the_file_is_valid_input(kind, tmp_path):
    out = tmp_path / "puzzles.csv"
    assert generate(kind, "--count", 1500, "--seed", 1, "-o", out).stdout == ""
    jobs = list(read_input(Input([str(out)], ()), ReadOptions(), pytest.fail))
    assert [(job.id, job.kind) for job in jobs] == [(f"{kind}-{n}", kind) for n in range(1, 1501)]


def test_the_rows_stream_into_submit(default):
    rows = generate("codebreaker", "--count", 3, "--clues", 0).stdout
    default.cli("submit", "-", input=rows)
    assert default.client.status().total == 3


def test_without_a_seed_it_names_the_one_that_repeats_the_file():
    first = generate("tilt")
    seed = first.stderr.split()[-1].rstrip(".")
    assert generate("tilt", "--seed", seed).stdout == first.stdout


def test_dials_are_options():
    def endings(*flags):
        rows = generate("tilt", "--length", 3, "--count", 300, "--seed", 1, *flags).stdout
        return {row.split(",")[-1] for row in rows.splitlines()[1:]}

    assert endings() - endings("--solvable") == {"LRL", "RLR", "UDU", "DUD"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tilt", "--length", 21], "from 1 to 20"),
        (["tilt", "--count", 0], "--count"),
        (["tilt", "-o", "puzzles.xlsx"], "End it in .csv"),
        (["tilt", "-o", "puzzles.tsv"], "End it in .csv"),
        (["chess"], "not a kind of puzzle"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(arguments, message):
    done = generate(*arguments, code=2)
    assert message in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("kind", "options", "answers", "count"),
    [
        ("sliding", {"shape": "4x4"}, range(12, 41), 100),
        ("sliding", {"shape": "3x3", "goal": "snail"}, range(3, 31), 200),
        ("sliding", {"shape": "2x3"}, range(1, 2), 2),
        ("sliding", {"shape": "5x5"}, range(20, 23), 7),
        ("zuma", {}, range(1, 8), 50),
        ("codebreaker", {"digits": "1-6"}, range(5, 9), 10),
    ],
)
def test_answers_are_right_even_distinct_and_fixed_by_the_seed(kind, options, answers, count):
    options |= {"answer": f"{answers[0]}-{answers[-1]}", "count": count, "seed": 3}
    rows = puzzleq.generate(kind, **options)
    jobs = list(map(puzzleq.solve, rows))
    assert all(job.matches for job in jobs)
    assert len({job.puzzle for job in jobs}) == count
    shares = Counter(job.answer for job in jobs)
    assert sorted(shares) == list(answers)
    assert max(shares.values()) - min(shares.values()) <= 1
    assert rows == puzzleq.generate(kind, **options)


def test_every_board_of_a_length_can_be_had():
    rows = generate("sliding", "--answer", 31, "--count", 2, "--seed", 1).stdout.splitlines()
    assert rows[0] == "id,kind,board,goal,expected"
    assert {row.split(",")[2] for row in rows[1:]} == {"8 6 7/2 5 4/3 0 1", "6 4 7/8 5 0/3 2 1"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sliding --answer 32", "no 3×3 board needs 32 moves for this goal; the most is 31"),
        ("sliding --answer 31 --goal snail", "the most is 30"),
        ("sliding --answer 31 --count 3", "3×3 has only 2"),
        ("sliding --shape 4x4 --answer 10-11 --count 4000", "4×4 has only 1,948"),
        ("sliding --shape 4x4 --answer 81", "too rare to be drawn, or don't exist"),
        ("sliding --shape 5x5 --answer 100", "too long to prove"),
        ("sliding --answer 9-3", "a rising range"),
        ("sliding --answer 5 --scramble 5", "drop one"),
        ("zuma --answer 9", "from 1 to 8"),
        ("zuma --board 1 --hand 2 --answer 2", "too few, or none"),
        ("codebreaker --answer 0", "from 1 to 10,000"),
        ("bulls --answer 1", "No such option"),
    ],
)
def test_an_answer_that_cannot_be_met_is_refused_with_the_reason(arguments, message):
    done = generate(*arguments.split(), code=2)
    assert message in done.stderr
    assert done.stdout == ""
