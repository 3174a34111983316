"""No output takes the place of the user's puzzles, or of what puzzleq runs on."""

import io
import os
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

import puzzleq
from tests.deployment import PUZZLEQ
from tests.doors import EXPORT_FORMATS, cli

ROWS = "id,secret,guess,answer\na,1807,7810,1A3B\n"


@pytest.fixture(autouse=True)
def client(default, monkeypatch):
    monkeypatch.chdir(default.folder)
    monkeypatch.setenv("PUZZLEQ_HOME", str(default.home))
    write("a.csv", ROWS)
    return default.client


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def write_workbook(name):
    book = openpyxl.Workbook()
    for line in ROWS.splitlines():
        book.active.append(line.split(","))
    book.create_sheet("Budget").append(["rent", 900])
    book.save(name)


def command(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def refused(line, kept):
    before = Path(kept).read_bytes()
    message = command(line, code=2).stderr
    assert Path(kept).read_bytes() == before
    assert "Can't write" in message
    return message


@pytest.mark.parametrize("verb", ["run", "check"])
@pytest.mark.parametrize("out", ["book.xlsx", "d/../book.xlsx", "soft.xlsx", "hard.xlsx"])
def test_an_output_that_is_an_input_by_any_path_is_refused_before_any_work(client, verb, out):
    write_workbook("book.xlsx")
    Path("d").mkdir()
    Path("soft.xlsx").symlink_to("book.xlsx")
    Path("hard.xlsx").hardlink_to("book.xlsx")
    assert "the input book.xlsx" in refused(f"{verb} a.csv book.xlsx -o {out}", "book.xlsx")
    assert client.batches() == []


@pytest.mark.parametrize(
    "line", ["run - -o a.csv < a.csv", "check a.csv -o - >> a.csv", "check - -o a.csv < a.csv"]
)
def test_a_redirection_hides_no_input(line):
    done = subprocess.run(f"{PUZZLEQ} {line}", shell=True, capture_output=True, text=True)
    assert (done.returncode, Path("a.csv").read_text()) == (2, ROWS), done.stderr


@pytest.mark.parametrize("verb", ["run", "check"])
def test_the_library_knows_an_input_as_an_open_file_and_among_lazy_paths(client, verb):
    call, memory = {"run": client.run, "check": puzzleq.check}[verb], io.BytesIO(ROWS.encode())
    with open("a.csv") as reading, open("a.csv", "ab") as appending:  # noqa: PTH123
        for puzzles, out in [
            (reading, "a.csv"),
            ("a.csv", appending),
            (Path().glob("*.csv"), "a.csv"),
            (memory, memory),
            (pd.read_csv("a.csv"), "a.csv"),
            (io.StringIO(ROWS), "a.csv"),
        ]:
            with pytest.raises(puzzleq.UsageError, match="Can't write"):
                call(puzzles, out=out)
    assert Path("a.csv").read_text() == ROWS


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("set/1.in --solution mine/1.out", "mine/1.out"),
        ("set --solution mine", "mine/1.out"),
        ("set/1.in", "set/1.ans"),
        ("set", "set/1.ans"),
    ],
)
def test_check_writes_over_no_file_of_solutions(line, out):
    for name, text in {"set/1.in": "LRL", "set/1.ans": "-1", "mine/1.out": "-1"}.items():
        write(name, text)
    refused(f"check {line} --format csv -o {out}", out)


@pytest.mark.parametrize("verb", ["run", "check"])
def test_an_output_in_the_folder_that_is_read_doubles_no_row_and_replaces_no_input(verb):
    write("d/a.csv", ROWS)
    refused(f"{verb} d -o d/a.csv", "d/a.csv")
    command(f"{verb} d -o d/results.csv")
    assert "outside the folder" in refused(f"{verb} d -o d/results.csv", "d/results.csv")
    assert len(pd.read_csv("d/results.csv")) == 1


def test_a_copy_of_the_input_is_another_file_and_may_be_replaced():
    write("copy.csv", ROWS)
    command("check a.csv -o copy.csv")
    assert "verdict" in Path("copy.csv").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "run --resume 1",
        "run --from-batch 1",
        "export",
        "report --format text",
        "compare 1 1 --format md",
    ],
)
def test_a_stored_batch_is_not_written_over_the_file_that_it_came_from(client, line):
    write_workbook("book.xlsx")
    client.submit("book.xlsx", on_warning=str)
    os.rename("book.xlsx", "moved.xlsx")  # noqa: PTH104
    assert "puzzles" in refused(f"{line} -o moved.xlsx", "moved.xlsx")
    assert [batch.done for batch in client.batches()] == [0]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("start,note\n1 2/0 3,x\n", "d --column board=start"),
        ("x;y;1 2/0 3\n", "d/in.csv --fields _,_,board"),
    ],
)
def test_that_file_is_known_even_if_it_is_read_only_with_options(text, line):
    write("d/in.csv", text)
    command(f"submit {line}")
    refused("export -o d/in.csv", "d/in.csv")


def test_an_exported_workbook_that_has_gained_a_sheet_is_kept(client):
    client.export(client.submit("a.csv"), "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("Notes")
    book.save("out.xlsx")
    refused("export -o out.xlsx", "out.xlsx")


@pytest.mark.parametrize("suffix", [*EXPORT_FORMATS, "txt", "json"])
def test_an_earlier_output_is_replaced_even_if_it_has_the_name_of_the_input(client, suffix):
    write(f"in/set.{suffix}", ROWS)
    for _ in range(3):
        client.submit(f"in/set.{suffix}", input_format="csv")
    if suffix in EXPORT_FORMATS:
        lines = ["export", "export --mismatches", "check a.csv"] + ["compare 1 2"] * (
            suffix == "csv"
        )
    else:
        lines = ["report", "compare 1 2", "compare 1 2 3"]
    for line in [*lines, lines[0]]:
        command(f"{line} -o set.{suffix}")


@pytest.mark.parametrize("suffix", ["html", "md", "tex", "svg"])
def test_a_page_a_table_or_a_plot_is_not_taken_for_puzzles(client, suffix):
    batches = [client.submit("a.csv") for _ in range(2)]
    for _ in range(2):
        client.compare(*batches, out=f"out.{suffix}")


@pytest.mark.parametrize("suffix", ["", "-wal", "-shm", "-reserve", "-journal"])
def test_the_database_and_its_side_files_are_no_outputs(client, suffix, monkeypatch):
    batch, out = client.submit("a.csv"), f"home/puzzleq.db{suffix}"
    for line in ("export --format csv", "generate bulls", "check a.csv --format csv"):
        assert "database" in command(f"{line} -o {out}", code=2).stderr
    monkeypatch.setenv("PUZZLEQ_HOME", "another")
    Path("link.html").symlink_to(out)
    with pytest.raises(puzzleq.UsageError, match="database"):
        client.report(batch).save("link.html")
    assert client.status(batch).total == 1


@pytest.mark.parametrize("name", ["home/solvers.toml", "mine.toml"])
def test_the_file_of_solvers_is_no_output(name, monkeypatch):
    write(name, "# Mine\n")
    monkeypatch.setenv("PUZZLEQ_SOLVERS", "mine.toml")
    refused(f"generate bulls -o {name}", name)


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_piped_file_that_needs_options_to_be_read_is_kept(default, command):
    text = "x,1807,7810,1A3B,first note\ny,1123,0111,1A1B,second note\n"
    (default.folder / "p.csv").write_text(text)
    fields = "_,secret,guess,answer,_"
    done = default.cli(command, "-", "--fields", fields, "-o", "p.csv", input=text, code=2)
    assert "may be the input" in done.stderr
    assert (default.folder / "p.csv").read_text() == text
