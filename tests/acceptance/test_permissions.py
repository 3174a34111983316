"""Every route and page has a permission, and nobody gets past it."""

import pytest

from puzzleq.api_cli.client.operations import operation
from puzzleq.api_cli.server.access import READER, Caller, Who
from puzzleq.api_cli.server.router import Router
from tests.acceptance.test_service import problem
from tests.batches import quick
from tests.service import Site

# The batch is lab's. `club` is another owner, `guest` may only read, and `root` is an admin.
ADMITTED = {
    "ANYONE": {None, "wrong", "guest", "club", "lab", "root"},
    "READER": {"guest", "club", "lab", "root"},
    "SUBMITTER": {"club", "lab", "root"},
    "OWNER": {"lab", "root"},
}


@pytest.fixture
def site(default):
    with Site(default) as site:
        site.tokens["wrong"] = "pzq_wrong"
        yield site


def least_permission(method, path):
    """What a route must ask for at the least, going by its address alone."""
    if (path in ("/healthz", "/sign-in") and method == "GET") or path.startswith("/static/"):
        return "ANYONE"
    if method == "GET" or path in ("/sign-in", "/sign-out"):
        return "READER"
    return "OWNER" if "{batch}" in path else "SUBMITTER"


def test_every_route_and_page_admits_just_the_tokens_of_its_permission(site):
    lab, routes = site.client("lab"), list(site.routes())
    https = {name: site.http(name, "") for name in ADMITTED["ANYONE"]}
    batch = lab.submit(quick(1))
    assert len(routes) > 40
    for method, declared, _ in routes:
        rule = site.app.state.rules.get((method, declared))
        assert rule, f"{method} {declared} declares no permission"
        admitted = ADMITTED[rule.permission.name]
        assert admitted <= ADMITTED[least_permission(method, declared)], declared
        for name, http in https.items():
            answer = http.request(method, declared.format(batch=batch, row=1, name="site.js"))
            if name in admitted:
                assert answer.status_code in (200, 204, 303, 422), (method, declared, name)
            elif name in (None, "wrong"):
                problem(answer, 401, "unauthorized")
                assert answer.headers["WWW-Authenticate"].startswith("Bearer")
            else:
                problem(answer, 403, "forbidden")
            if name in admitted and method != "GET" and "{batch}" in declared:
                batch = lab.submit(quick(1))


def test_a_route_that_declares_no_permission_runs_for_nobody(site):
    ran = []
    site.app.add_api_route("/forgotten", lambda: ran.append(True))
    for name in (None, "root"):
        problem(site.http(name, "").get("/forgotten"), 500, "error")
    assert ran == []


def test_a_route_with_too_weak_a_permission_still_can_not_change_a_batch(site):
    route = Router()

    @route("GET /careless/{batch}", READER)
    def careless(caller: Who, batch: str):
        return caller.cancel(batch)

    route.add_to(site.app)
    site.client("lab").submit(quick(1))
    for name in ("guest", "club"):
        problem(site.http(name, "").get("/careless/1"), 403, "forbidden")
    assert site.http("lab", "").get("/careless/1").json() == 1


def test_a_new_sort_of_result_is_withheld_from_all_but_admins(site, monkeypatch):
    route = Router()
    new = operation("GET /command")(lambda self: "./mine hush")
    monkeypatch.setattr(Caller, "command", new, raising=False)

    @route("GET /command", READER)
    def command(caller: Who):
        return caller.command()

    route.add_to(site.app)
    assert "hush" not in str(problem(site.http("lab", "").get("/command"), 500, "error"))
    assert "hush" in site.http("root", "").get("/command").text
