"""`serve` and `token`, and what only a `Client` with a URL meets."""

import re
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from puzzleq import Batch, Client, InputError, NotFound, Unreachable, UsageError
from puzzleq.api_cli.client import wire
from puzzleq.api_cli.client.connection import Connection
from puzzleq.api_cli.server.serve import exposure_warning
from puzzleq.models.records import Search
from tests.batches import quick
from tests.samples import batch_of, job
from tests.servers import eventually, free_port
from tests.service import Site
from tests.shared import ROOT, missing


@pytest.fixture
def site(default):
    with Site(default) as site:
        yield site


def test_with_no_set_up_it_prints_a_link_solves_and_leaves_no_process(default):
    server = default.spawn("serve", "--port", 0, "--concurrency", 1)
    link = eventually(lambda: re.search(r"(http://\S+)/sign-in#token=(\S+)", server.log))
    with Client(url=link[1], token=link[2]) as client:
        assert client.run(quick(3)).to_dict()["succeeded"]
    assert "in use" in default.cli("serve", "--port", link[1].rpartition(":")[2], code=2).stderr
    server.terminate()
    assert server.finish() == 0
    assert server.log.count(link[2]) == 1
    assert "Traceback" not in server.log
    assert default.processes() == []


@pytest.mark.slow
def test_the_commands_of_the_service_page_run(default):
    if shutil.which("curl") is None:
        missing("curl")
    (default.folder / "examples").symlink_to(ROOT / "examples")
    port, page = free_port(), (ROOT / "docs/service.md").read_text()
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    moved = blocks.replace("8000", str(port)).replace("serve &", f"serve --port {port} &")
    start = f"set -e; PATH='{sys.prefix}/bin':$PATH; trap 'kill $!' EXIT"
    default.cli(f"{start}\n{moved}", program=["sh", "-c"])
    assert "two-chains,zuma" in (default.folder / "results.csv").read_text()
    assert [(b.owner, b.succeeded) for b in default.client.batches()] == [("me", True)] * 2


def test_only_an_address_beyond_loopback_gets_a_warning():
    assert exposure_warning("127.0.0.1") is exposure_warning("::1") is None
    assert "TLS" in exposure_warning("0.0.0.0")


def test_tokens_are_made_listed_and_revoked(default):
    secret = default.cli("token", "create", "lab", "--role", "read").stdout
    assert re.fullmatch(r"pzq_[\w-]{43}\n", secret)
    assert "already named" in default.cli("token", "create", "lab", code=2).stderr
    assert [(t["name"], t["role"]) for t in default.json("token", "list")] == [("lab", "read")]
    default.cli("token", "revoke", "lab")
    assert "No token is named" in default.cli("token", "revoke", "lab", code=2).stderr


@pytest.mark.parametrize("command", ["worker", "token list"])
def test_a_command_that_needs_the_database_makes_none_beside_a_url(default, command):
    default.env["PUZZLEQ_URL"] = f"http://127.0.0.1:{free_port()}"
    assert "where the server runs" in default.cli(*command.split(), code=2).stderr
    assert not default.home.exists()


def test_a_wrong_address_or_token_is_explained_and_not_shown(site):
    for arguments, error, words in [
        ({"url": "127.0.0.1:80", "token": "hidden"}, UsageError, "Write http://"),
        ({"url": f"{site.url}/sign-in?token=hidden"}, UsageError, "Write http://"),
        ({"url": site.url}, UsageError, "needs a token"),
        ({"url": site.url, "token": "hidden\nx"}, UsageError, "needs a token"),
        ({"token": "hidden"}, UsageError, "Give its `url`"),
        ({"url": site.url, "token": "hidden", "home": "x"}, UsageError, "not both"),
        ({"url": site.url, "token": "hidden"}, UsageError, "wrong, or it was revoked"),
        ({"url": f"http://127.0.0.1:{free_port()}", "token": "hidden"}, Unreachable, "refused"),
    ]:
        with pytest.raises(error, match=words) as raised:
            Client(**arguments).batches()
        assert "hidden" not in str(raised.value)
    with pytest.raises(UsageError, match="may only read") as raised:
        site.client("guest").submit(quick(1))
    assert raised.value.code == "forbidden"


def test_a_command_that_starts_during_a_restart_waits_for_it(site):
    site.stop()
    threading.Timer(1, site.start).start()
    assert site.client("lab").batches() == []


def test_values_are_the_same_as_from_the_database(site):
    local, remote = site.deployment.client, site.client("lab")
    rows = [{"board": "1 2/0 3", "id": "é", "tags": {"a": [1.5, None]}}, {"board": "?"}, *quick(2)]
    batch = local.wait(remote.submit(rows, name="a/b ../?#%", keep_going=True, node_limit=99))
    assert remote.status("a/b ../?#%") == batch == remote.batches()[0]
    assert list(remote.results(batch)) == list(local.results(batch))
    assert remote.job(batch, 1) == local.job(batch, 1)
    assert remote.attempts(batch, 1) == local.attempts(batch, 1) != []


def test_fields_of_a_later_release_are_dropped():
    batch = replace(batch_of([job(1)]), searches=(Search(1, 2.0, 3, None, 0.5),))
    sent = httpx.Response(200, content=wire.dumps(batch)).json() | {"later": [1]}
    assert wire.rebuild(Batch, sent) == batch


def test_a_bad_row_far_into_an_upload_leaves_nothing(site):
    with pytest.raises(InputError, match="row 30001"):
        site.client("lab").submit([*quick(1) * 30_000, {"secret": "x"}])
    assert site.deployment.client.batches() == []


def test_a_source_that_fails_as_a_network_does_is_not_taken_to_have_ended(site):
    def rows():
        yield from quick(50)
        raise httpx.ReadError("my own download")

    with pytest.raises(httpx.ReadError, match="my own"):
        site.client("lab").submit(rows())
    assert site.deployment.client.batches() == []


def test_a_batch_that_is_deleted_while_it_is_read_is_an_error(site):
    batch = site.deployment.client.submit([quick(1)[0] | {"note": "x" * 4_000}] * 10_000)
    jobs = site.client("guest").results(batch)
    next(jobs)
    site.deployment.client.delete(batch)
    with pytest.raises(NotFound, match="no batch 1"):
        list(jobs)


def test_an_upload_whose_answer_is_lost_makes_one_batch(site, monkeypatch):
    ask, posts = Connection.ask, []

    def lose_the_first(self, method, path, **request):
        answer = ask(self, method, path, **request)
        posts.extend([answer] * (method == "POST"))
        if posts == [answer]:
            raise self.interrupted("lost")
        return answer

    monkeypatch.setattr(Connection, "ask", lose_the_first)
    assert site.client("lab").submit(iter(quick(50)), name="once") == 1
    assert len(posts) == 2
    assert [batch.total for batch in site.deployment.client.batches()] == [50]


@pytest.mark.slow
def test_an_upload_a_wait_and_a_download_ride_out_restarts(site):
    client, local = site.client("lab"), site.deployment.client

    def restart():
        site.stop()
        threading.Timer(0.5, site.start).start()

    def rows():
        for at, row in enumerate(quick(30_000)):
            if at == 25_000:
                restart()
            yield row | {"note": f"{at:01000}"}

    batch = client.submit(rows())
    assert [found.total for found in local.batches()] == [30_000]

    phases = []
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(client.wait, batch, timeout=60, progress=phases.append)
        eventually(lambda: phases)
        restart()
        local.cancel(batch)
        assert waiting.result().cancelled == 30_000

    jobs = client.results(batch)
    first = next(jobs)
    restart()
    assert [int(job.input["note"]) for job in (first, *jobs)] == list(range(30_000))
