"""The public Python API."""

import re
import subprocess
import sys

import pytest

import api_cli
from api_cli import InputError, UsageError, WaitTimeout
from tests.batches import quick
from tests.shared import ROOT


def test_the_readme_example_works_with_no_set_up(default):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    printed = default.cli(example, program=[sys.executable, "-c"]).stdout
    assert [line.split()[0] for line in printed.splitlines()] == ["2", "2"]
    assert default.processes() == []


def test_results_are_typed_filtered_and_in_input_order(deployment):
    client = deployment.client
    rows = [
        {"id": 7, "board": [[1, 2, 3], [4, 0, 5]], "expected": 2, "tags": ["a", 1]},
        {"secret": "0012", "guess": "2100"},
        {"board": "R", "hand": "Y"},
    ]
    batch = client.submit(iter(rows), name="mixed")
    with pytest.raises(WaitTimeout):
        client.wait(batch, timeout=0, start_worker=False)
    assert client.wait("mixed").done == 3
    sliding, bulls, zuma = client.results(batch)
    assert (sliding.id, sliding.answer, sliding.matches) == ("7", 1, False)
    assert sliding.input["tags"] == ["a", 1]
    assert (bulls.answer, bulls.optimal, bulls.matches) == ("0A4B", None, None)
    assert (zuma.outcome, zuma.answer) == ("unsolvable", -1)
    assert list(client.results(mismatches=True)) == [sliding]
    assert list(client.results(kind="bulls")) == [bulls]
    assert list(client.results(outcome="unsolvable")) == [zuma]
    with pytest.raises(UsageError, match="no status 'finished'"):
        client.results(status="finished")
    with pytest.raises(UsageError, match="rows are 1 to 3"):
        client.job(batch, 4)


def test_a_bad_dict_is_named_and_nothing_is_stored(default):
    with pytest.raises(InputError) as raised:
        default.client.submit([*quick(1), {"board": "RQ", "hand": "R"}])
    assert [problem.split(":")[0] for problem in raised.value.problems] == ["row 2"]
    assert default.client.batches() == []


def test_reading_a_batch_that_is_deleted_meanwhile_fails_instead_of_ending_short(default):
    batch = default.client.submit(quick(1) * 10_001)
    jobs = default.client.results(batch)
    next(jobs)
    default.client.delete(batch)
    with pytest.raises(UsageError, match="no batch 1"):
        list(jobs)


def test_a_script_beside_its_own_models_module_is_told_so(tmp_path):
    (tmp_path / "models.py").touch()
    command = [sys.executable, "-c", "import api_cli"]
    stderr = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "models.py hides puzzleq's own package" in stderr


def test_the_api_page_names_the_whole_public_surface():
    page = (ROOT / "docs/api.md").read_text()
    methods = [name for name in vars(api_cli.Client) if not name.startswith("_")]
    assert [name for name in api_cli.__all__ + methods if f"`{name}" not in page] == []
