import json
import random

import numpy as np
import pytest

from puzzleq.api_cli.reports.compare import compare, text
from puzzleq.api_cli.reports.compare import json as json_report
from puzzleq.api_cli.terminal.console import plain
from tests.samples import at_limit, batch_of, job, not_done, random_jobs
from tests.shared import ROOT


def compared(a, b):
    return compare(batch_of(a), iter(a), batch_of(b, id=8), iter(b))


def report_of(a, b):
    return json.loads(json.dumps(json_report.render(compared(a, b))))


def rows(finding):
    return [(example["a"]["row"], example["b"]["row"]) for example in finding["examples"]]


@pytest.fixture
def runs():
    a = [job(1, puzzle="p"), job(2, puzzle="q"), job(3, puzzle="r"), at_limit(4, puzzle="s")]
    a += [at_limit(5, puzzle="t"), job(6, puzzle="u"), not_done(7, "invalid", puzzle=None)]
    b = [
        not_done(1, "cancelled", puzzle="t"),
        job(2, puzzle="s", outcome="unsolvable", answer=-1),
        at_limit(3, puzzle="r"),
        job(4, puzzle="q", answer=4, seconds=0.000096, nodes_generated=7, algorithm="bfs"),
        job(5, puzzle="p", seconds=0.000024, nodes_generated=63, algorithm="bfs"),
        job(6, puzzle="u", kind="zuma"),
    ]
    return a, b


def test_jobs_are_matched_by_kind_and_puzzle_not_by_row(runs):
    report = report_of(*runs)
    assert rows(report["disagree"]) == [(2, 4)]
    assert rows(report["only_a_solved"]) == [(3, 3)]
    assert rows(report["only_b_solved"]) == [(4, 2)]
    counts = {"shared": 5, "agree": 1, "neither_solved": 1, "only_in_a": 1, "only_in_b": 1}
    assert report["counts"] == counts
    ratios = {"searched": 2, "time_ratio": 4, "node_ratio": 3}
    assert report["kinds"] == {"sliding": pytest.approx(ratios)}


def test_the_text_gives_disagreements_then_one_sided_results_then_ratios(runs):
    assert plain(text.render(compared(*runs))).splitlines()[3:] == [
        "The answers disagree on 1 puzzle.",
        "5 puzzles in common; 1 solved by neither; 1 in A alone; 1 in B alone.",
        "",
        "Answers that disagree: 1",
        "  sliding  A row 2: 2 moves  B row 4: 4 moves  q",
        "",
        "Only A solved: 1",
        "  sliding  A row 3: 2 moves  B row 3: at a limit  r",
        "",
        "Only B solved: 1",
        "  sliding  A row 4: at a limit  B row 2: unsolvable  s",
        "",
        "sliding: 2 puzzles that both searched",
        "  A by ida-pdb; B by bfs",
        "         total A  total B  B/A, geometric mean",
        "  time   24 µs    120 µs   4 (A is 4× as fast)",
        "  nodes  14       70       3 (B generates 3× the nodes)",
    ]


def test_the_docs_name_every_key_of_the_json_comparison(runs):
    report = report_of(*runs)
    example = report["disagree"]["examples"][0]
    objects = [report, report["counts"], report["kinds"]["sliding"], example, example["a"]]
    docs = (ROOT / "docs/output.md").read_text()
    assert [key for keys in objects for key in keys if f"`{key}`" not in docs] == []


def test_the_ratios_are_the_geometric_means_that_numpy_gives():
    a, b = (
        [j._replace(puzzle=str(j.row), answer=5) for j in random_jobs(6_000, s)] for s in (1, 2)
    )
    ratios = report_of(a, random.Random(0).sample(b, len(b)))["kinds"]["sliding"]
    for key, field in (("time_ratio", "seconds"), ("node_ratio", "nodes_generated")):
        left, right = (np.array([getattr(j, field) for j in jobs]).clip(1e-6) for jobs in (a, b))
        assert ratios[key] == pytest.approx(np.exp(np.log(right / left).mean()))


def test_a_repeated_puzzle_counts_once_by_its_first_decided_job():
    report = report_of([at_limit(1), job(2, seconds=1.0), job(3)], [job(1, seconds=2.0), job(2)])
    assert (report["counts"]["shared"], report["counts"]["agree"]) == (1, 1)
    assert report["kinds"]["sliding"]["time_ratio"] == pytest.approx(2)


def test_a_disagreement_does_not_hide_behind_a_repeat_that_agrees():
    assert rows(report_of([job(1), job(2)], [job(1), job(2, answer=9)])["disagree"]) == [(1, 2)]


def test_puzzles_decided_without_a_search_stay_out_of_the_ratios():
    a = [job(1, puzzle="p", nodes_generated=0), job(2, puzzle="q", seconds=0.0)]
    b = [job(1, puzzle="p"), job(2, puzzle="q", seconds=0.000003)]
    ratios = {"searched": 1, "time_ratio": 3, "node_ratio": 1}
    assert report_of(a, b)["kinds"]["sliding"] == pytest.approx(ratios)


def test_the_examples_are_the_first_rows_of_a_and_the_count_is_whole():
    a, b = ([job(row, puzzle=str(-row), answer=n) for row in range(1, 31)] for n in (1, 2))
    finding = report_of(a, b)["disagree"]
    assert finding["count"] == 30
    assert rows(finding) == [(row, row) for row in range(1, 11)]


def test_batches_with_nothing_in_common_or_unfinished_say_so():
    report = plain(text.render(compared([job(puzzle="p")], [not_done(1, "queued", puzzle="q")])))
    assert "The batches have no puzzle in common" in report
    assert "B: Batch 8, unfinished" in report
