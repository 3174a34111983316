"""A cancel keeps every job that a slot has finished."""

import pytest

from tests.packages import install_steps, numbers
from tests.servers import eventually


@pytest.mark.slow
def test_the_jobs_that_were_solved_just_before_a_cancel_are_saved(deployment):
    solve = """
        def solve(number, step):
            time.sleep(0.005)
            with open("solved", "a") as log: print(number, file=log)
            return "m" * number
    """
    install_steps(deployment, solve)
    deployment.cli("submit", numbers(deployment, *range(1, 5001)))
    deployment.spawn("worker", "--concurrency", 2)
    eventually(lambda: deployment.client.status().done > 200)
    cancelled = deployment.client.cancel("last")
    batch = deployment.client.status()
    solved = set(map(int, (deployment.folder / "solved").read_text().split()))
    saved = {job.row for job in deployment.client.results(status="done")}
    assert len(solved - saved) <= 2  # Each slot may be ended in the middle of one job.
    assert (batch.finished, batch.done, batch.cancelled) == (True, len(saved), cancelled)
    assert deployment.client.retry(rows=5000) == 1
    assert deployment.finished().done == len(saved) + 1
