"""An outside solver's CPU time where, as on macOS, psutil tells nothing of ended children.

This imitates that system on Linux. Nor does an orphan become the keeper's child there.
"""

import sys

import pytest

from tests.integration.test_outside_solvers import lab as lab

LIKE_MACOS = """
import sys
if sys.orig_argv[-1].endswith(".keeper"):
    import psutil
    from puzzleq.worker.outside import process_tree
    real = psutil.Process.cpu_times
    psutil.Process.cpu_times = lambda p: real(p)._replace(children_user=0.0, children_system=0.0)
    process_tree._IS_LINUX = False
"""
BURN = f"{sys.executable} -Sc 'import time\nwhile time.process_time() < 0.4: pass'"


@pytest.fixture(autouse=True)
def like_macos(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(LIKE_MACOS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


@pytest.mark.parametrize(
    "script",
    [
        "yes >/dev/null; echo",
        f"while :; do {BURN}; done",
        "(setsid yes >/dev/null & sleep 0.4); sleep 600",
    ],
    ids=["a child", "one child after another", "an orphan"],
)
def test_the_limit_and_the_seconds_cover_what_a_command_starts(lab, script):
    lab.shell(script)
    job = lab.solve(time_limit=0.8)
    assert job.reason == "the time limit of 0.8 s ran out"
    assert job.seconds >= 0.8
    lab.shell("echo RD")
    assert lab.solve(time_limit=0.8).outcome == "solved"


def test_a_python_solver_is_charged_for_the_programs_that_it_runs_in_each_job(lab):
    lab.module(f"import os\ndef solve(*_, **__):\n    os.system({BURN!r})\n    return 'RD'")
    for _ in range(3):
        assert 0.1 < lab.solve().seconds < 0.7
