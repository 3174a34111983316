"""Installed from a wheel, an sdist or a git URL, with the clone gone, beside a user's modules."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.acceptance.test_docs import code_blocks
from tests.shared import ROOT

PROGRAM = """
import models, worker
assert (models.MINE, worker.MINE) == (1, 2)
assert "site-packages" in puzzleq.__file__
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def clone(folder, docker=False):
    """The working tree as a repository of its own, or else just what the Dockerfile copies."""
    names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).split()
    if docker:
        lines = (ROOT / "Dockerfile").read_text().splitlines()
        copied = {word for line in lines if line.startswith("COPY") for word in line.split()}
        allowed = {line[1:] for line in (ROOT / ".dockerignore").read_text().split()}
        names = [name for name in names if Path(name).parts[0] in copied & allowed]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        assert not (ROOT / name).is_symlink()  # A clone on Windows would not have it.
        shutil.copy(ROOT / name, folder / name)
    if not docker:
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
            run("git", *command, cwd=folder)


def new_environment(folder):
    """It borrows our dependencies, but not our own editable install of puzzleq."""
    venv.create(folder)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin", packages


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "sdist", "git", "docker"])
def test_an_install_adds_one_name_and_works_anywhere(default, tmp_path_factory, way):
    scratch = tmp_path_factory.mktemp(way)
    source = scratch / "clone"
    clone(source, docker=way == "docker")
    requirement = f"git+{source.as_uri()}" if way == "git" else source
    if way in ("wheel", "sdist"):
        run(sys.executable, "-m", "build", "-n", f"--{way}", "-o", scratch / "dist", source)
        [requirement] = (scratch / "dist").iterdir()
    programs, packages = new_environment(scratch / "venv")
    alone = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(programs / "python", "-m", "pip", "install", *alone, requirement)
    shutil.rmtree(source)

    added = {path.name for path in packages.iterdir() if path.is_dir() and not path.suffix}
    assert added == {"puzzleq"}
    for name in ("api_cli", "models", "puzzles", "search", "worker"):
        ours = {path.relative_to(ROOT) for path in (ROOT / name).rglob("*.*")}
        lacking = [path for path in ours if not (packages / "puzzleq" / path).exists()]
        assert [path for path in lacking if path.suffix != ".pyc"] == []

    (default.folder / "models").mkdir()
    (default.folder / "models/__init__.py").write_text("MINE = 1")
    (default.folder / "worker.py").write_text("MINE = 2")
    example = "\n".join([*code_blocks("README.md"), PROGRAM])
    default.cli(example, program=[programs / "python", "-c"])
    for program in ([programs / "puzzleq"], [programs / "python", "-m", "puzzleq"]):
        assert "Finished." in default.cli("status", program=program).stdout
