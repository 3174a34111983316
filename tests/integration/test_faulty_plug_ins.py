"""A fault in another package's kind spoils its own job at most."""

import json
import sqlite3
import struct
from contextlib import closing

import pytest

from tests.packages import install_steps, numbers
from tests.released.record import restore
from tests.servers import eventually
from tests.shared import ROOT

# Ways never to come back, and never to call `step`.
STUCK = {
    "a loop": "while True: pass",
    "a sleep": "time.sleep(600)",
    "a loop that catches everything": """while True:
            try:
                while True: pass
            except BaseException: pass""",
    "native code that holds the GIL": "re.match('(a+)+$', 'a' * 80 + 'b')",
}


def stuck_on_7(way):
    return f"""
def solve(number, step):
    if number == 7:
        Path("stuck").touch()
        {STUCK[way]}
    return good_solve(number, step)
"""


def run(deployment, *values, options=()):
    """The jobs of a batch of these numbers, solved on one slot."""
    deployment.cli("submit", numbers(deployment, *values), *options)
    deployment.spawn("worker", "--concurrency", 1)
    deployment.client.wait(timeout=60, start_worker=False)
    return deployment.json("jobs")


def verdicts(deployment, *claims):
    rows = [{"number": number, "solution": solution} for number, solution in claims]
    done = deployment.cli("check", deployment.write("claims.csv", rows), "--json", code=1)
    return [(found["verdict"], found["detail"]) for found in json.loads(done.stdout)]


def test_an_exit_or_a_wrong_type_fails_its_own_job_and_numpys_numbers_are_numbers(deployment):
    install_steps(
        deployment,
        """
        def solve(number, step):
            if number == 1: sys.exit(3)
            if number == 2: raise KeyboardInterrupt
            return good_solve(number, step)

        def check(number, solution):
            import numpy
            if number == 3: sys.exit()
            return {
                4: Replay("four", 4), 5: Replay(5, b"5"), 6: True, 7: Replay(7, 6.5),
                8: Replay(8, 2**70), 9: Replay(numpy.int64(9), numpy.uint8(9)),
                10: (numpy.float32(10), 10.0),
            }[number]
        """,
    )
    jobs = run(deployment, *range(1, 11))
    assert [job["status"] for job in jobs] == ["failed"] * 8 + ["done"] * 2
    causes = ["SystemExit: 3", "KeyboardInterrupt", "SystemExit", "'four'", "b'5'", "True", "6.5"]
    assert [cause in job["reason"] for cause, job in zip(causes, jobs, strict=False)] == [True] * 7
    columns = ("answer", "solution_cost", "lower_bound", "nodes_expanded", "nodes_generated")
    assert [[job[name] for name in columns] for job in jobs[8:]] == [
        [9, 9, 9, None, 1],
        [10, 10, 10, None, 1],
    ]
    assert json.loads(deployment.cli("report", "--format", "json").stdout)["counts"]["solved"] == 2


def test_numbers_that_a_release_stored_as_bytes_are_read_as_numbers(default):
    restore(default, ROOT / "tests/released/1.1.0")
    with closing(sqlite3.connect(default.home / "puzzleq.db")) as db, db:
        solved = "SELECT batch_id, row, lower_bound FROM results WHERE optimal LIMIT 1"
        batch, row, cost = db.execute(solved).fetchone()
        db.execute(
            "UPDATE results SET lower_bound = ?1, solution_cost = ?1, answer = 'many' "
            "WHERE batch_id = ?2 AND row = ?3",
            (struct.pack("q", cost), batch, row),
        )
    job = default.client.job(batch, row)
    assert (job.lower_bound, job.solution_cost, job.answer) == (cost, cost, None)
    assert "'many'" in job.reason
    assert default.client.report(batch).to_html()


@pytest.mark.slow
@pytest.mark.parametrize("way", STUCK)
def test_the_time_limit_ends_a_solver_that_never_steps_and_the_slot_goes_on(default, way):
    default.shorten_leases()
    install_steps(default, stuck_on_7(way))
    jobs = run(default, 1, 7, 2, 7, 3, options=("--time-limit", 0.3))
    assert [job["outcome"] for job in jobs] == ["solved", "limit"] * 2 + ["solved"]
    assert "time limit of" in jobs[1]["reason"]
    assert [job["attempts"] for job in jobs] == [1] * 5
    assert [worker.obstacle for worker in default.client.workers()] == [None]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["a sleep", "native code that holds the GIL"])
@pytest.mark.parametrize("command", ["cancel", "delete", "pause"])
def test_a_command_frees_the_slot_of_a_solver_that_never_steps(default, way, command):
    install_steps(default, stuck_on_7(way))
    default.cli("submit", numbers(default, 7), "--time-limit", 3600)
    default.spawn("worker", "--concurrency", 1)
    eventually((default.folder / "stuck").exists)
    getattr(default.client, command)(1)
    other = default.client.submit([{"secret": "12", "guess": "21"}])
    assert default.client.wait(other, timeout=30, start_worker=False).succeeded
    assert [batch.failed for batch in default.client.batches() if batch.failed] == []


def test_the_time_limit_holds_with_no_queue_too(default):
    install_steps(default, stuck_on_7("a loop"))
    solving = default.spawn("solve", "steps", 7, "--time-limit", 0.2)
    assert solving.finish(30) == 1
    assert "the time limit of 0.2 s ran out" in solving.log


def test_importing_a_large_library_is_off_the_clock(default):
    install_steps(default, "def solve(number, step):\n import heavy\n return 'm' * number")
    busy = "import time\nend = time.thread_time() + 0.7\nwhile time.thread_time() < end: pass"
    (default.folder / "site/heavy.py").write_text(busy)
    job = default.json("solve", "steps", 2, "--time-limit", 0.3)
    assert (job["outcome"], job["seconds"] < 0.3) == ("solved", True)


def test_an_error_in_parse_makes_its_row_invalid(default):
    install_steps(default, "def parse(n): return sys.exit(1) if n == '0' else int(n)")
    refused = default.cli("submit", numbers(default, 1, "x", 0), code=2).stderr
    assert "numbers.csv:3: the parse of steps raised ValueError: invalid literal" in refused
    jobs = run(default, 1, "x", 0, options=["--keep-going"])
    assert [job["status"] for job in jobs] == ["done", "invalid", "invalid"]


def test_check_gives_every_row_a_verdict_whatever_the_kind_does(default):
    install_steps(
        default,
        """
        def check(number, solution):
            if number == 3: return 1 / 0
            return int(solution) if solution == "x" else good_check(number, solution)

        def solve(number, step):
            return {4: lambda: sys.exit(), 5: lambda: None, 6: lambda: "wmmmmmm"}.get(
                number, lambda: "m" * number
            )()
        """,
    )
    found = verdicts(default, (1, "m"), (2, "x"), *((n, "m" * n) for n in range(3, 7)))
    assert [verdict for verdict, _ in found] == ["right", "illegal"] + ["unknown"] * 4
    causes = ["ValueError", "ZeroDivisionError", "SystemExit", "there is none", "none is so short"]
    assert all(cause in detail for cause, (_, detail) in zip(causes, found[1:], strict=True))


def test_what_a_plug_in_prints_goes_to_standard_error(default):
    install_steps(
        default,
        """
        def loud(function):
            def call(*given):
                print("chatter")
                sys.stdout.buffer.write(b"chatter")
                os.system("echo chatter")
                return function(*given)
            return call

        def generate(dice):
            while True:
                yield loud(dice.below)(5)

        parse, check, solve = map(loud, (parse, check, solve))
        more = {"generate": generate}
        print("chatter")
        """,
    )
    done = default.cli("solve", "steps", 2, "--json")
    assert (json.loads(done.stdout)["answer"], "chatter" in done.stderr) == (2, True)
    assert [v for v, _ in verdicts(default, (1, "m"), (2, "m"), (3, "mmm"))][1] == "unfinished"
    assert len(default.cli("generate", "steps", "--count", 3).stdout.splitlines()) == 4
    assert default.cli("submit", numbers(default, 1)).stdout == "1\n"


@pytest.mark.slow
def test_a_drawing_that_fails_or_a_puzzle_that_no_longer_parses_spoils_no_report(default):
    install_steps(default, "more = {'render': lambda number, solution: [][0]}")
    run(default, 1, 2)
    assert "the render of steps raised IndexError" in default.cli("show", 1, 1).stdout
    assert "</html>" in default.cli("report", "--format", "html").stdout
    install_steps(default, "def parse(number): raise PuzzleError('only letters now')")
    assert "</html>" in default.cli("report", "--format", "html").stdout
    assert "solved" in default.cli("show", 1, 1).stdout


LEAKS = """
    kept = []
    def solve(number, step):
        kept.append(number)
        if len(kept) > 3 or number == 9: %s
        return good_solve(number, step)
"""


@pytest.mark.slow
def test_a_job_that_runs_out_of_memory_is_tried_in_a_fresh_process(default):
    install_steps(default, LEAKS % "raise MemoryError")
    jobs = run(default, *range(1, 12))
    assert [job["row"] for job in jobs if job["status"] != "done"] == [9]
    assert {job["attempts"] for job in jobs} == {1}
    assert "MemoryError" in jobs[8]["reason"]


@pytest.mark.slow
def test_a_jobs_last_try_after_crashes_is_in_a_fresh_process(default):
    install_steps(default, LEAKS % "os._exit(1)")
    default.cli("submit", numbers(default, 1, 2, 3))
    default.cli("submit", numbers(default, 4), "--priority", -1, "--name", "innocent")
    with closing(sqlite3.connect(default.home / "puzzleq.db")) as db, db:
        db.execute("UPDATE chunks SET crashes = 2 WHERE batch_id = 2")  # On two leaky slots.
    default.spawn("worker", "--concurrency", 1)
    assert default.finished("innocent").succeeded


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wrong", "claim"), [("'ww' + 'm' * number", "at least 5 moves"), ("None", "no solution")]
)
def test_a_claim_that_a_stored_solution_refutes_fails_the_job(default, wrong, claim):
    install_steps(default, f"def solve(number, step): return {wrong}")
    default.home.mkdir()
    (default.home / "solvers.toml").write_text('[mine]\nkind="steps"\ncommand=["echo", "mmm"]')
    run(default, 3, options=("--algorithm", "mine"))
    default.cli("retry", "--outcome", "solved", "--algorithm", "auto")
    default.finished()
    [job] = default.json("jobs")
    assert (job["status"], job["solution"], job["solution_cost"]) == ("failed", "mmm", 3)
    assert (job["optimal"], job["lower_bound"], claim in job["reason"]) == (False, None, True)
