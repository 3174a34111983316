"""`report`, `export` and `compare` on a batch that a real worker ran."""

import json

import numpy as np
import pytest

from tests.deployment import Deployment
from tests.doors import EXPORT_FORMATS

ROWS = [
    {"id": "=2+2", "board": "8 6 7/2 5 4/3 0 1", "expected": 31, "=note": "-x"},
    {"id": "007", "board": [[1, 2, 3], [4, 0, 5], [7, 8, 6]], "expected": 5, "status": "mine"},
    {"id": "'=été", "board": "2 1/3 0", "expected": -1, "=note": 'a,"b"\r\nc\x1b_x0041_'},
    {"id": "<r>x</r>", "secret": "0123", "guess": "0132"},
    {"id": "-1", "moves": "LU"},
    {"id": "bad", "board": "1 1/2 0"},
]


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("reports"))
    deployment.client.submit(ROWS, name="first", keep_going=True)
    deployment.client.wait("first", timeout=240, concurrency=1)
    yield deployment
    deployment.close()


def test_the_reports_statistics_are_numpys_on_the_exported_rows(ran):
    report = json.loads(ran.cli("report", "first", "--format", "json").stdout)
    rows = [row for row in ran.export("first") if row["status"] == "done"]
    assert list(report["kinds"]) == ["sliding", "bulls", "tilt"]
    for name, kind in report["kinds"].items():
        for column in ("seconds", "nodes_generated"):
            values = [float(row[column]) for row in rows if row["kind"] == name]
            right = [*np.percentile(values, [0, 50, 90, 99, 100]), np.sum(values)]
            assert list(kind[column].values()) == pytest.approx(right)


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.txt", "Batch 1 (first)"), ("r.json", "{"), ("r.html", "<!doctype html>")],
)
def test_a_report_takes_its_format_from_the_name_of_its_file(ran, name, start):
    assert ran.cli("report", "first", "-o", name).stdout == ""
    written = (ran.folder / name).read_text(encoding="utf-8")
    assert written.startswith(start)
    assert "\x1b" not in written


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ("--mismatches", [2]),
        ("--status invalid", [6]),
        ("--kind sliding --outcome solved", [1, 2]),
        ("--status failed", []),
    ],
)
def test_filters_pick_rows(ran, filters, rows):
    lines = ran.cli("export", "first", "--format", "jsonl", *filters.split()).stdout.splitlines()
    assert [json.loads(line)["row"] for line in lines] == rows


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_an_export_is_valid_input_again(ran, format):
    assert "Wrote 6 rows" in ran.cli("export", "first", "-o", f"out.{format}").stderr
    again = ran.cli("submit", f"out.{format}", "--keep-going").stdout.strip()
    assert set(ran.client.status(again).columns) == set(ran.client.status("first").columns)

    def essence(job):
        own = [job.input.get(name) or None for name in ("=note", "input_status")]
        return job.id, job.kind, job.puzzle, job.expected, own

    assert [*map(essence, ran.client.results(again))] == [
        *map(essence, ran.client.results("first"))
    ]
    assert "unfinished" in ran.cli("export", again).stderr
    ran.client.delete(again)


def test_two_runs_are_compared_by_puzzle_however_it_was_written(ran):
    boards = [{"board": "1,2,3,4,0,5,7,8,6"}, {"board": "867254301"}, {"board": "1 2/3 0"}]
    ran.client.submit(boards, name="second", algorithm="bfs", node_limit=1000)
    ran.client.wait("second", timeout=240, concurrency=1)
    report = json.loads(ran.cli("compare", "first", "second", "--format", "json").stdout)
    counts = {"shared": 2, "agree": 1, "neither_solved": 0, "only_in_a": 3, "only_in_b": 1}
    assert report["counts"] == counts
    [example] = report["only_a_solved"]["examples"]
    assert (example["a"]["answer"], example["b"]["state"]) == (31, "limit")
    assert ran.cli("report", "second").stdout.endswith("--node-limit 10000\n")


@pytest.mark.parametrize(
    ("name", "start"), [("t.csv", b"run,"), ("t.md", b"| run"), ("p.pdf", b"%PDF")]
)
def test_a_comparison_takes_its_format_from_the_name_of_its_file(ran, name, start):
    ran.client.compare("first", 1, "first", out=ran.folder / name)
    assert (ran.folder / name).read_bytes().startswith(start)


def test_a_name_that_tells_no_format_is_refused_and_nothing_is_written(ran):
    assert ".txt, .json, .html" in ran.cli("report", "-o", "r.pdf", code=2).stderr
    assert not (ran.folder / "r.pdf").exists()
