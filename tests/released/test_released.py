"""What a release offered still works, and what it stored still opens. Never edit its folder."""

import csv
import io
import json
import signal
import sys
from pathlib import Path

import pytest

from tests.batches import ENDLESS, assert_all_right, quick
from tests.released import surface
from tests.released.record import contents, restore
from tests.servers import eventually, free_port


@pytest.fixture(
    params=sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json")),
    ids=lambda folder: folder.name,
)
def release(request):
    return request.param


@pytest.fixture
def pinned(release):
    return json.loads((release / "surface.json").read_text())


def test_every_class_keeps_its_bases_attributes_and_parameters(pinned):
    today = surface.python_names()
    for name, old in pinned["python"].items():
        for part in ("bases", "attributes"):
            assert set(old.get(part, ())) <= set(today[name].get(part, ())), name
        for method, parameters in old["calls"].items():
            now = today[name]["calls"][method]
            by_place = [p for p in parameters if p[1] != "KEYWORD_ONLY"]
            assert [p[:2] for p in now[: len(by_place)]] == [p[:2] for p in by_place], method
            defaults = {parameter: default for parameter, _, default in now}
            for parameter, _, default in parameters:
                assert default in ("required", defaults.pop(parameter)), (method, parameter)
            assert "required" not in defaults.values(), method


def test_every_command_keeps_its_arguments_and_flags(pinned):
    today = surface.commands()
    for name, old in pinned["commands"].items():
        arguments, count = today[name]["arguments"], len(old["arguments"])
        assert arguments[:count] == old["arguments"], name
        assert not any(required for _, required in arguments[count:]), name
        for flag, values in old["flags"].items():
            now = today[name]["flags"][flag]
            assert bool(now) == bool(values), (name, flag)
            assert now == ["a value"] or set(values) <= set(now), (name, flag)


def test_a_seed_prints_what_it_printed(pinned, default):
    for arguments, old in pinned["generate"].items():
        assert surface.generated(default, arguments) == old, arguments


def test_every_json_key_keeps_its_place_and_type(release, pinned, default):
    restore(default, release)
    for command, paths in pinned["json"].items():
        assert set(paths) - set(surface.json_keys(default, command)) == set(), command


def test_a_worker_keeps_its_json_keys(default):
    default.client.submit([ENDLESS], algorithm="ida-manhattan")
    default.start_worker(1)
    [worker] = eventually(lambda: [w for w in default.json("workers") if w["running"]])
    assert worker.keys() >= {"name", "host", "pid", "slots", "started_at", "running"}
    assert worker["running"][0].keys() >= {"batch", "first_row", "jobs", "seconds", "activity"}


@pytest.mark.slow
def test_the_exit_codes_hold(default):
    right = default.write("right.csv", quick(1))
    wrong = default.write("wrong.csv", [{"secret": "12", "guess": "21", "expected": "2A0B"}])
    default.cli("run", right, code=0, program=[sys.executable, "-m", "api_cli"])
    for command in (["run", wrong], ["wait"], ["check", wrong]):
        default.cli(*command, code=1)
    default.cli("solve", "zuma", "RRWWRRBBRR", "WB", "--node-limit", 1, code=1)
    for command in ("status 99", "run missing.csv", "show 1 2", "solve bulls 1 22", "nothing"):
        default.cli(*command.split(), code=2)
    default.cli("submit", right)
    default.cli("wait", "--timeout", 0, code=3)
    waiting = default.spawn("wait")
    waiting.says("No worker is alive")
    waiting.send_signal(signal.SIGINT)
    assert waiting.finish() == 130
    default.env["PUZZLEQ_BROKER_URL"] = f"redis://127.0.0.1:{free_port()}"
    default.cli("run", right, code=3)


def _table(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_a_stored_database_opens_whole_and_runs_on(release, deployment):
    stored = restore(deployment, release)
    states = {job["outcome"] or job["status"] for old in stored.values() for job in old["jobs"]}
    assert states >= {"solved", "limit", "failed", "invalid", "cancelled", "running", "queued"}
    today = contents(deployment)
    assert today.keys() == stored.keys()
    for batch, old in stored.items():
        new = today[batch]
        assert new["status"].items() >= old["status"].items()
        assert new["attempts"] == old["attempts"]
        for was, now in zip(old["jobs"], new["jobs"], strict=True):
            assert now.items() >= was.items()
        for was, now in zip(_table(old["csv"]), _table(new["csv"]), strict=True):
            assert now[: len(was)] == was  # A new column goes last.

    client = deployment.client
    deployment.spawn("worker")
    assert client.retry(3) == stored["3"]["status"]["cancelled"] > 0
    for batch in (3, 4, "queued"):
        assert_all_right(deployment, batch)
    assert client.retry("mixed", node_limit=6000) == 3
    assert (deployment.finished("mixed").failed, client.job("mixed", 9).attempts) == (0, 4)
    assert client.submit(quick(1)) == 6
