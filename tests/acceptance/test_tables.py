import os
import subprocess
import sys

import pytest

from puzzleq.models.settings import cache_folder


def puzzleq(*arguments, **variables):
    command = [sys.executable, "-m", "puzzleq", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


@pytest.mark.slow
def test_after_tables_no_goal_of_a_usual_board_needs_anything_built():
    def files():
        return {path: path.stat().st_mtime_ns for path in cache_folder().glob("tables/*4x4*")}

    done = puzzleq("tables")
    assert (done.returncode, done.stdout) == (0, "")
    assert f"ready in {cache_folder()}" in done.stderr
    built = files()
    for goal in ("123456789abcdef0", "1023456789abcdef", "1234506789abcdef"):
        assert puzzleq("solve", "sliding", goal, "--goal", goal).returncode == 0
    assert files() == built != {}


def test_a_cache_that_cannot_be_written_is_named_with_the_fix(tmp_path):
    (tmp_path / "file").touch()
    done = puzzleq("tables", PUZZLEQ_CACHE=str(tmp_path / "file/cache"))
    assert done.returncode == 2
    assert f"Can't keep the tables in {tmp_path}/file/cache" in done.stderr
    assert "Set PUZZLEQ_CACHE" in done.stderr
    assert "Traceback" not in done.stderr
