"""A solution is credited to the algorithm that found it, in jobs, reports and comparisons."""

import csv
import io
import json

import pytest
from sqlalchemy import update

import puzzleq
from puzzleq.models.store.tables import findings
from tests.batches import quick

HARD = {"board": "8 6 7/2 5 4/3 0 1"}  # It takes 31 moves.
LARGE = {"board": "17 1 20 9 16/2 22 19 14 5/15 21 0 3 24/23 18 13 12 7/10 8 6 4 11"}


def compared(deployment, *batches, format="json"):
    text = str(deployment.client.compare(*batches, format=format))
    return json.loads(text) if format == "json" else text


@pytest.mark.parametrize("algorithm", ["table", "bfs", "astar", "ida-manhattan", "ida-pdb", "beam"])
def test_a_named_algorithm_that_runs_out_has_a_bound_and_no_solution(algorithm):
    job = puzzleq.solve(HARD, algorithm=algorithm, node_limit=5)
    assert (job.outcome, job.solution, job.solution_cost) == ("limit", None, None)
    assert job.algorithm.startswith(algorithm)
    assert 0 < job.lower_bound <= 31


@pytest.mark.parametrize(("row", "search"), [(HARD, "table"), (LARGE, "beam")])
def test_auto_names_the_fallback_that_gave_its_solution(row, search):
    job = puzzleq.solve(row, node_limit=5)
    assert (job.outcome, job.algorithm) == ("limit", f"line-by-line+{search}")
    assert job.solution_cost > job.lower_bound


def test_a_comparison_counts_only_what_the_named_algorithm_did(default):
    client = default.client
    default.start_worker(1)
    easy, unsolvable = {"board": "1 2/0 3"}, {"board": "2 1/3 0"}
    rows = [LARGE, easy, unsolvable, *quick(2)]
    for algorithm in ("auto", "bfs", "table"):
        default.finished(client.submit(rows, algorithm=algorithm, node_limit=20_000))
    keys = ("puzzles", "solutions", "unsolvable", "ran_out", "left_out")
    assert [[run.get(key) for key in keys] for run in compared(default, 1, 2, 3)["runs"]] == [
        [5, 4, 1, 0, 0],
        [3, 1, 1, 1, 2],  # Bulls and Cows has no bfs.
        [2, 1, 1, 0, 3],  # Nor does the table fit the large board.
    ]
    assert "left out: 3 jobs that auto ran in its place" in compared(default, 1, 3, format="md")


def test_a_solution_that_outlives_a_retry_stays_its_finders(deployment):
    client = deployment.client
    worker = deployment.start_worker(1)
    for name in ("plain", "retried"):
        deployment.finished(client.submit([LARGE], algorithm="beam", node_limit=20_000, name=name))
    first = client.job("retried", 1)
    worker.terminate()
    worker.finish()
    client.retry("retried", algorithm="ida-manhattan", node_limit=1)
    assert client.job("retried", 1).algorithm == "beam"
    deployment.start_worker(1)
    deployment.finished("retried")
    job = client.job("retried", 1)
    assert (job.algorithm, job.solution, job.attempts) == ("beam", first.solution, 2)
    plain, retried = compared(deployment, "plain", "retried")["runs"]
    assert retried["found_by"] == plain["found_by"] == {"beam": 1}
    # The time and the one node of the last attempt are not what the solution took.
    assert (retried["geomean_seconds"], retried["geomean_nodes"]) == (None, None)
    for format in ("text", "html", "svg"):
        assert "by beam" in compared(deployment, "plain", "retried", format=format)


def test_a_proof_of_an_earlier_solution_names_both_algorithms(default):
    client = default.client
    default.start_worker(1)
    batch = default.finished(client.submit([HARD], algorithm="beam", node_limit=4_000))
    assert (client.job(batch, 1).solution_cost, batch.limits) == (31, 1)
    client.retry(batch, algorithm="ida-manhattan", node_limit="none")
    job = client.job(default.finished(batch), 1)
    assert (job.optimal, job.algorithm) == (True, "beam+ida-manhattan")


def test_headings_and_tables_name_the_algorithm_of_a_retry(default):
    client = default.client
    default.start_worker(1)
    for name in (None, "mine"):
        batch = default.finished(client.submit([HARD], algorithm="bfs", node_limit=9, name=name))
        client.retry(batch, algorithm="astar", node_limit="none")
        assert client.job(default.finished(batch), 1).algorithm == "astar"
    assert "retried with astar, 60 s a job" in client.report(1).to_html()
    assert "1 job, algorithm bfs, then astar: 1 done" in default.cli("status", 1).stdout
    header, _, unnamed, named, *notes = compared(default, 1, 2, format="md").splitlines()
    assert header.endswith("| found by |")
    assert unnamed.startswith("| bfs, then astar #1 |")
    assert named.endswith("| astar |")
    assert "retried with astar, 60 s a job; results by astar (1)" in notes[-1]
    table = csv.DictReader(io.StringIO(compared(default, 1, 2, format="csv")))
    assert [row["algorithm"] for row in table] == ["astar", "astar"]


def test_a_solution_that_was_kept_without_its_finder_is_not_the_next_algorithms(default):
    client = default.client
    worker = default.start_worker(1)
    batch = default.finished(client.submit([HARD], algorithm="beam", node_limit=4_000))
    worker.terminate()
    worker.finish()
    client.retry(batch, algorithm="bfs", node_limit=1)
    with default.database.controlling() as db:  # As a format before 0004 left it.
        db.execute(update(findings).values(algorithm=None))
    default.start_worker(1)
    job = client.job(default.finished(batch), 1)
    assert (job.solution_cost, job.algorithm) == (31, "an earlier attempt")
