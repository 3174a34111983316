"""A batch is solved only by the definition of its solver or kind that it was submitted with."""

import shutil
import sys

import pytest

import puzzleq
from tests.packages import install_steps, numbers
from tests.servers import eventually

BOARD = {"board": "1 2 3/4 0 5/7 8 6"}
SHORT, LONG = "RD", "RLRD"

# Projects that differ in one file, where MOVES stands.
PROJECTS = {
    "entry": {"solvers.toml": 'command = ["echo", "MOVES"]'},
    "variable": {"solvers.toml": 'command = ["sh", "-c", "echo $M"]\nenv = { M = "MOVES" }'},
    "program": {"solvers.toml": 'command = ["./go"]', "go": "#!/bin/sh\necho MOVES"},
    "script": {"solvers.toml": f'command = ["{sys.executable}", "s.py"]', "s.py": "print('MOVES')"},
    "program of a script": {
        "solvers.toml": 'command = ["sh", "-e", "s.sh"]',
        "s.sh": "exec ./go",
        "go": "#!/bin/sh\necho MOVES",
    },
    "module": {"solvers.toml": 'command = ["python3", "-m", "s"]', "s.py": "print('MOVES')"},
    "import": {
        "solvers.toml": 'python = "lab.search:solve"',
        "lab/search.py": "def solve(puzzle):\n from .parts import moves\n return moves.BEST",
        "lab/parts/moves.py": "BEST = 'MOVES'",
    },
    "trained model": {
        "solvers.toml": 'python = "s:solve"',
        "s.py": "def solve(puzzle): return open('net.pt').read()",
        "net.pt": "MOVES",
    },
    "listed file": {
        "solvers.toml": 'command = ["sh", "-c", "cat data/*"]\nfiles = ["data/*.bin"]',
        "data/a.bin": "MOVES",
    },
}


def project(folder, moves, sort="script"):
    """Write it, and return its solvers.toml."""
    for name, text in PROJECTS[sort].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        head = '[mine]\nkind = "sliding"\n' if name == "solvers.toml" else ""
        (folder / name).write_text(head + text.replace("MOVES", moves))
        (folder / name).chmod(0o755)
    return str(folder / "solvers.toml")


def start_worker(deployment):
    deployment.spawn("worker", "--concurrency", 1)
    [worker] = eventually(deployment.client.workers)
    return worker.name


@pytest.mark.parametrize("sort", PROJECTS)
def test_a_definition_is_told_by_its_code_and_not_by_its_folder(default, monkeypatch, sort):
    def needs(folder, moves):
        monkeypatch.setenv("PUZZLEQ_SOLVERS", project(default.folder / folder, moves, sort))
        return default.client.status(default.client.submit([BOARD], algorithm="mine")).needs

    assert needs("a", SHORT) == needs("copy", SHORT) != needs("b", LONG)
    assert puzzleq.solve(BOARD, algorithm="mine").solution == LONG


def test_what_a_solver_writes_is_no_part_of_its_definition(default, monkeypatch):
    monkeypatch.setenv("PUZZLEQ_SOLVERS", project(default.folder, SHORT))
    writes = "for name in ('calls.log', 'table.bin', './count'): open(name, 'a').write('x')"
    (default.folder / "s.py").write_text(f"{writes}\nprint('RD')")
    before = default.client.submit([BOARD], algorithm="mine")
    puzzleq.solve(BOARD, algorithm="mine")
    after = default.client.submit([BOARD], algorithm="mine")
    assert default.client.status(before).needs == default.client.status(after).needs


@pytest.mark.slow
def test_run_starts_its_own_worker_beside_another_projects(deployment):
    boards = deployment.write("boards.csv", [BOARD] * 3)
    deployment.env["PUZZLEQ_SOLVERS"] = project(deployment.folder / "first", SHORT)
    first = start_worker(deployment)
    for folder, moves, is_by_first in [("second", LONG, False), ("copy", SHORT, True)]:
        deployment.env["PUZZLEQ_SOLVERS"] = project(deployment.folder / folder, moves)
        deployment.cli("run", boards, "--algorithm", "mine")
        found = {(job.solution, job.worker == first) for job in deployment.client.results()}
        assert found == {(moves, is_by_first)}


@pytest.mark.slow
@pytest.mark.parametrize("version", ["2.0", "2.1"])
def test_the_same_holds_for_two_versions_of_a_plug_in(default, version):
    install_steps(default, "def solve(number, step): return 'w' + 'm' * number")
    start_worker(default)
    shutil.rmtree(default.folder / "site")
    install_steps(default, version=version)
    default.cli("run", numbers(default, 2))
    assert default.client.job("last", 1).solution == "mm"


@pytest.mark.slow
def test_a_worker_follows_an_edit_and_a_batch_keeps_to_its_definition(default, monkeypatch):
    client, folder = default.client, default.folder / "lab"
    monkeypatch.setenv("PUZZLEQ_SOLVERS", project(folder, SHORT))
    edits = "import time; open('started', 'w'); time.sleep(0.2); print(open('net.pt').read())"
    (folder / "s.py").write_text(edits)
    (folder / "net.pt").write_text(SHORT)
    old = client.submit([BOARD] * 200, algorithm="mine")
    start_worker(default)
    eventually(lambda: client.status(old).done)
    (folder / "net.pt").write_text(LONG)
    new = client.submit([BOARD], algorithm="mine")
    assert client.wait(new, timeout=60, start_worker=False).succeeded
    assert client.job(new, 1).solution == LONG
    assert {job.solution for job in client.results(old)} == {SHORT, None}
    assert "definition that the batch was submitted with" in client.progress(old).waiting_for

    with pytest.raises(puzzleq.UsageError, match="unfinished jobs for another definition"):
        client.retry(old, outcome="solved")
    client.cancel(old)
    assert client.retry(old, rows=200) == 1
    default.finished(old)
    assert client.job(old, 200).solution == LONG
    assert len({setup["definition"] for setup in client.status(old).setups}) == 2


@pytest.mark.slow
def test_a_name_that_only_workers_have_must_mean_one_thing(default):
    for moves in (SHORT, LONG):
        default.env["PUZZLEQ_SOLVERS"] = project(default.folder / moves, moves)
        default.start_worker(1)
    with pytest.raises(puzzleq.UsageError, match="different definitions of the sliding solver"):
        default.client.submit([BOARD], algorithm="mine")
    assert default.client.batches() == []


@pytest.mark.parametrize(
    ("slip", "cause"),
    [('[bad]\nkind = "sliding"', "[bad]: give exactly one of"), ("[bad", "is not valid TOML")],
)
def test_a_bad_entry_is_named_and_refuses_only_a_batch_that_asks_for_it(default, slip, cause):
    default.env["PUZZLEQ_SOLVERS"] = project(default.folder / "lab", SHORT)
    with (default.folder / "lab/solvers.toml").open("a") as file:
        file.write(f"\n{slip}")
    rows = default.write("rows.csv", [{"secret": "12", "guess": "21"}])
    assert cause in default.cli("run", rows, "--concurrency", 1).stderr
    boards = default.write("boards.csv", [BOARD])
    assert cause in default.cli("submit", boards, "--algorithm", "bad", code=2).stderr
    default.cli("submit", boards, "--algorithm", "mine", code=2 if "TOML" in cause else 0)


def test_a_program_on_the_path_is_part_of_the_definition(default, monkeypatch):
    def needs(moves):
        project(default.folder / moves, moves, "program")
        monkeypatch.setenv("PATH", f"{default.folder / moves}:/usr/bin:/bin")
        return default.client.status(default.client.submit([BOARD], algorithm="mine")).needs

    default.home.mkdir()
    (default.home / "solvers.toml").write_text('[mine]\nkind = "sliding"\ncommand = ["go"]')
    assert needs(SHORT) != needs(LONG)
