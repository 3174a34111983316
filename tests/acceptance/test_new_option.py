"""One new field of `Options` reaches the routes, the forms and the remote client."""

import subprocess
import sys

from tests.shared import ROOT

# It runs in a process of its own, which imports `models/options.py` with one more line.
SCRIPT = """
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

LINE = '    width: int = declare(int, 7, "How wide.", check=whole_number(1, 9), label="Beam")'
get_code = SourceFileLoader.get_code

def with_the_line(loader, name):
    if name != "puzzleq.models.options":
        return get_code(loader, name)
    start = "    algorithm: str = declare("
    return compile(loader.get_source(name).replace(start, f"{LINE}\\n{start}"), name, "exec")

SourceFileLoader.get_code = with_the_line

from tests.deployment import Deployment
from tests.service import Site

with Site(Deployment(Path(sys.argv[1]))) as site:
    client, http = site.client("lab"), site.http("lab", "")
    assert client.status(client.submit([{"secret": "1", "guess": "1"}], width=3)).options.width == 3
    client.cancel(1)
    client.retry(1, width=4)
    assert client.status(1).latest_options.width == 4
    route = http.get("/openapi.json").json()["paths"]["/api/v1/batches"]["post"]
    [width] = [one for one in route["parameters"] if one["name"] == "width"]
    assert width["description"] == "How wide. Default: 7."
    for page in ("/submit", "/batches/1"):
        assert 'name="width"' in http.get(page).text
    form = {"puzzles": "secret,guess\\n1,1", "width": "10"}
    assert "“Beam” is 10" in http.post("/submit", data=form).text
    http.post("/submit", data=form | {"width": "5"})
    assert client.status(2).options.width == 5
"""


def test_an_option_is_declared_only_once(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
