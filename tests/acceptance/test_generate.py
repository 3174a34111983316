import pytest
from click.testing import CliRunner

from puzzleq.api_cli.commands.main import cli
from puzzleq.api_cli.readers import ReadOptions, read_input
from puzzleq.api_cli.readers.inputs import Input
from puzzleq.models.puzzles import KIND_NAMES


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


@pytest.mark.parametrize("kind", KIND_NAMES)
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
        (["chess"], "no kind of puzzle"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(arguments, message):
    done = generate(*arguments, code=2)
    assert message in done.stderr
    assert done.stdout == ""
