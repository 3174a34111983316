"""The guide "Compare your solver" and the example solvers work as they stand."""

import re
import sys

import pytest

import puzzleq
from puzzleq.worker.outside import keepers
from tests.shared import ROOT

GUIDE = (ROOT / "docs/compare.md").read_text()
FILES = dict(re.findall(r"Save this as `(\S+)`:\n\n```\w+\n(.*?)```", GUIDE, re.DOTALL))
EXAMPLES = ROOT / "examples/solvers"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


@pytest.mark.slow
def test_the_guide_ends_with_four_runs_in_one_table_and_one_plot(default):
    for name, text in FILES.items():
        (default.folder / name).write_text(text)
    script = "\n".join(["set -e", f"PATH='{sys.prefix}/bin':$PATH", *blocks("sh")])
    printed = default.cli(script, program=["sh", "-c"]).stdout.splitlines()
    [promised] = blocks("text")
    for row in promised.splitlines()[1:5]:  # Up to the mean cost, as times differ.
        assert row.split()[:7] in [line.split()[:7] for line in printed]
    table = (default.folder / "table.tex").read_text()
    assert r"solver python3 best\_first.py 3" in table
    assert "learned & 20 & 20 & 0 & 0 & 0 &" in table
    assert (default.folder / "plot.pdf").read_bytes().startswith(b"%PDF")
    assert "distances:estimate" in (default.folder / "comparison.html").read_text()


@pytest.mark.parametrize("name", ["best_first.py", "distances.py"])
def test_the_guide_shows_the_examples(name):
    assert FILES[name] == (EXAMPLES / name).read_text()


@pytest.mark.parametrize("name", ["mine", "both-ends", "learned"])
def test_each_example_solves_a_board_and_knows_an_unsolvable_one(name, monkeypatch):
    monkeypatch.setenv("PUZZLEQ_SOLVERS", str(EXAMPLES / "solvers.toml"))
    boards = "4 1 2/7 5 3/8 0 6", "1 2/3 0", "2 1 3/4 5 0"
    answers = [puzzleq.solve({"board": board}, algorithm=name).answer for board in boards]
    keepers.close_all()
    assert answers == [7, 0, -1]
