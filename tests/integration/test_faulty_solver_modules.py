"""A fault in a plug-in's solver module spoils its own job at most."""

import json
import sys
import textwrap

import pytest

from tests.packages import install_steps, numbers

SOLVER = """
import sys, time
import numpy
from puzzleq.search import *

def good(number, budget):
    cost = numpy.int64(number)
    return Result("solved", "count", cost, "m" * number, numpy.True_, cost, cost, cost)

def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass

def prepare(number, algorithm, notify):
    return search

search = good
"""


def install(deployment, changes):
    install_steps(deployment, "solve = 'steps_solver'")
    (deployment.folder / "site/steps_solver.py").write_text(SOLVER + textwrap.dedent(changes))


def run(deployment, *values, options=()):
    deployment.cli("submit", numbers(deployment, *values), *options)
    deployment.spawn("worker", "--concurrency", 1)
    deployment.finished()
    return [deployment.client.job(1, row) for row in range(1, len(values) + 1)]


def test_an_exit_an_error_or_a_bad_result_fails_only_its_own_job(default):
    install(
        default,
        """
        def search(number, budget):
            return {
                1: sys.exit,
                2: lambda: 1 / 0,
                3: lambda: "mmm",
                4: lambda: Result("won", "count"),
                5: lambda: Result("limit", "count", lower_bound="five"),
                6: lambda: Handover(Result("limit", "count")),
                7: lambda: Result("unsolvable", "count"),
            }.get(number, lambda: good(number, budget))()
        """,
    )
    *failed, solved = run(default, *range(1, 9))
    causes = ["SystemExit", "ZeroDivision", "'mmm'", "'won'", "'five'", "may_pause", "an answer"]
    assert [c for c, job in zip(causes, failed, strict=True) if c not in str(job.reason)] == []
    assert {job.status for job in failed} == {"failed"}
    assert (solved.outcome, solved.optimal, solved.lower_bound) == ("solved", True, 8)


def test_without_a_queue_it_can_neither_end_the_program_nor_print_into_its_output(default):
    install(
        default,
        """
        print("chatter")
        def search(number, budget):
            print("chatter")
            return sys.exit() if number == 1 else good(number, budget)
        """,
    )
    done = default.cli("solve", "steps", 2, "--json")
    assert (json.loads(done.stdout)["answer"], done.stderr.count("chatter")) == (2, 2)
    claims = default.write("claims.csv", [{"number": n, "answer": n} for n in (1, 2)])
    verdicts = default.cli("check", claims, "--json", code=1).stdout
    assert [row["verdict"] for row in json.loads(verdicts)] == ["unknown", "right"]


def test_an_error_of_the_callers_progress_function_is_not_blamed_on_it(default):
    install(default, "")
    program = """
import puzzleq
try: puzzleq.solve({"number": "1"}, progress=lambda progress: 1 / 0)
except ZeroDivisionError: print("ours")
"""
    assert default.cli(program, program=[sys.executable, "-c"]).stdout == "ours\n"


@pytest.mark.slow
def test_a_long_silent_compile_is_not_timed_but_a_silent_search_is(default):
    install(
        default,
        """
        def prepare(number, algorithm, notify):
            if number == 1:
                notify(Activity("compiling"))
                work(3.5)
            if number == 2:
                notify(Activity("compiling"))
                return lambda number, budget: work(600)
            return good
        """,
    )
    jobs = run(default, 1, 2, 3, options=("--time-limit", 0.1))
    assert [job.outcome for job in jobs] == ["solved", "limit", "solved"]
    assert "0.1 s" in jobs[1].reason or "2.3 s" in jobs[1].reason
