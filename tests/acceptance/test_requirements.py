"""What pyproject.toml declares is enough. `make test-lowest` runs this on the lower bounds."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.service import Site
from tests.shared import ROOT


def normal(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_packages():
    for folder in ("api_cli", "models", "puzzles", "search", "worker"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def test_every_package_that_is_imported_has_a_lower_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for_users = [extras[name] for name in extras.keys() - {"test", "lint"}]
    requirements = sum(for_users, project["dependencies"])
    bounded = {normal(requirement) for requirement in requirements if ">=" in requirement}
    providers = packages_distributions()
    others = set(imported_packages()) - sys.stdlib_module_names - {"puzzleq"}
    assert {name for name in others if bounded.isdisjoint(map(normal, providers[name]))} == set()


@pytest.mark.parametrize(("proxies", "scheme"), [("127.0.0.0/8", "https"), ("127.0.0.2", "http")])
def test_trusted_proxies_may_be_a_network_range(default, monkeypatch, proxies, scheme):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", proxies)
    with Site(default) as site:
        redirect = site.http("lab").get("/batches/", headers={"X-Forwarded-Proto": "https"})
    assert redirect.headers["Location"].startswith(f"{scheme}://")


@pytest.mark.slow
def test_a_batch_of_every_kind_runs_on_postgresql_and_redis(scaled):
    scaled.cli("run", ROOT / "examples/puzzles.csv", "-o", "out.parquet", "--concurrency", 1)
    assert scaled.client.status().succeeded
