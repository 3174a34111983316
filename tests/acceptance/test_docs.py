"""The examples in the docs run as they stand."""

import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.shared import ROOT


def code_blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/api.md"])
def test_the_python_of_a_page_runs_and_prints_what_its_comments_say(default, page):
    program = "\n".join(code_blocks(page))
    default.env["MPLBACKEND"] = "agg"
    printed = default.cli(program, program=[sys.executable, "-c"]).stdout.splitlines()
    promised = re.findall(r"(?m)^ *print\(.*\)  +# (.*)$", program)
    assert promised
    assert [line for line in printed if line in promised] == promised
    assert default.processes() == []


@pytest.mark.slow
def test_the_commands_of_the_readme_run(default):
    lines = "".join(code_blocks("README.md", "sh")).splitlines()
    commands = [line for line in lines if line.startswith("puzzleq ")]
    assert commands
    script = "\n".join(["set -e", f"PATH='{sys.prefix}/bin':$PATH", *commands])
    default.cli(script, program=["sh", "-c"])
    assert default.client.status().succeeded


@pytest.mark.slow
def test_a_notebook_gets_one_bar_and_a_drawn_report(default, monkeypatch):
    monkeypatch.setenv("PUZZLEQ_HOME", str(default.home))
    cells = [
        "import puzzleq; client = puzzleq.Client()",
        "batch = client.wait(client.submit(puzzleq.generate('bulls')), progress=True)",
        "client.report(batch)",
        "puzzleq.draw(client.job(batch, 1))",
    ]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    bars = []

    class Watcher(NotebookClient):
        def process_message(self, message, cell, index):
            bars.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, cell, index)

    Watcher(book, timeout=120, resources={"metadata": {"path": default.folder}}).execute()
    _, waiting, report, drawing = (cell.outputs for cell in book.cells)
    assert any("0/10 jobs: starting a worker" in bar for bar in bars)
    assert [output.data for output in waiting] == [{"text/plain": ""}]
    assert "Did it finish?" in report[0].data["text/html"]
    assert "secret over guess" in drawing[0].data["text/html"]
