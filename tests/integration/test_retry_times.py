"""Which retried jobs a comparison may time: only those whose last attempt found the result."""

import pytest

HARD = {"board": "8 6 7/2 5 4/3 0 1"}


def retried(deployment, first, second):
    """The job after a retry, and its run in a comparison with a run that was not retried."""
    client = deployment.client
    deployment.start_worker(1)
    deployment.finished(client.submit([HARD], name="plain"))
    deployment.finished(client.submit([HARD], name="retried", **first))
    before = client.job("retried", 1)
    assert before.outcome == "limit"
    client.retry("retried", **second)
    return before, client.job(deployment.finished("retried"), 1), client.compare(1, 2)


@pytest.mark.parametrize(("algorithm", "nodes"), [("beam", 4_000), ("auto", 5)])
def test_a_solution_kept_through_a_retry_with_the_same_algorithm_has_no_time(
    default, algorithm, nodes
):
    first = {"algorithm": algorithm, "node_limit": nodes}
    before, after, comparison = retried(default, first, {"node_limit": 1})
    assert (after.solution, after.attempts) == (before.solution, 2)
    run = comparison.to_dict()["runs"][1]
    assert (run["solutions"], run["geomean_seconds"], run["geomean_nodes"]) == (1, None, None)
    assert "not timed: 1 job" in " ".join(comparison.to_text().split())


def test_a_retry_that_finds_and_proves_its_own_solution_is_timed(default):
    first = {"algorithm": "astar", "node_limit": 5}
    before, after, comparison = retried(default, first, {"node_limit": "none"})
    assert (before.solution, after.optimal) == (None, True)
    run = comparison.to_dict()["runs"][1]
    assert run["geomean_nodes"] == after.nodes_generated
