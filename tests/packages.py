"""Plug-ins for the tests."""

import shutil
import textwrap
from pathlib import Path


def install(folder, package, entry, source, version="2.0"):
    """What pip would leave of a package with one module."""
    record = folder / f"{package}-{version}.dist-info"
    record.mkdir(parents=True, exist_ok=True)
    (record / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    (record / "entry_points.txt").write_text(f"[puzzleq.kinds]\n{entry} = {package}:KIND\n")
    (folder / f"{package}.py").write_text(source)


# A number is taken to 0 by moves `m`, which take 1 away. A move `w` only waits.
_STEPS = """
import os, re, sys, time
from pathlib import Path
from puzzleq.kinds import *

def parse(number):
    return int(number)

def check(number, solution):
    if set(solution) - set("mw"):
        raise IllegalMove("a move is m or w")
    if solution.count("m") != number:
        raise GoalNotReached("it does not end at 0")
    return Replay(len(solution), len(solution))

def solve(number, step):
    step()
    return "m" * number

good_parse, good_check, good_solve, more = parse, check, solve, {}
%s
KIND = Kind(
    name="steps", summary="Count down.", fields=(Field("number", "The start."),),
    parse=parse, check=check, solve=solve, **more,
)
"""


def install_steps(deployment, changes="", site="site", version="2.0"):
    """Give the deployment's processes the kind `steps`, with some functions written anew."""
    source = _STEPS % textwrap.dedent(changes)
    install(deployment.folder / site, "steps", "steps", source, version)
    deployment.env |= {"PYTHONPATH": str(deployment.folder / site), "PYTHONDONTWRITEBYTECODE": "1"}


def install_coins(deployment):
    """Give the deployment's processes the package in `tests/coins`."""
    site = deployment.folder / "site"
    install(site, "coins", "coins", "")
    (site / "coins.py").unlink()
    shutil.copytree(Path(__file__).with_name("coins"), site / "coins")
    deployment.env["PYTHONPATH"] = str(site)


def numbers(deployment, *values):
    return deployment.write("numbers.csv", [{"number": value} for value in values])
