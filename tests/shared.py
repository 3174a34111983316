"""Things that a test needs from outside the project: a skip locally, a failure in CI."""

import csv
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must have it")
    pytest.skip(f"{what} is missing")


def case_file(name):
    """One of this project's own cases, or else a published list, which only `../shared` has."""
    for path in (ROOT / "tests/cases" / name, SHARED / "cases" / name):
        if path.exists():
            return path
    return missing(f"../shared/cases/{name}")


def case_rows(name):
    with case_file(name).open(newline="") as file:
        return list(csv.DictReader(file))
