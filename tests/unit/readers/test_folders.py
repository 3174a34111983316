"""Which files of a folder are read."""

import pytest


@pytest.mark.parametrize("mark", ["solvers.toml", "pyproject.toml"])
def test_the_puzzles_beside_code_are_read_and_the_code_is_passed_over(files, mark):
    code = (mark, "a.py", "src/b.cpp", "Makefile", "requirements.txt", "a.egg-info/SOURCES.txt")
    for name in (*code, "env/pyvenv.cfg", "env/lib/x.json", "__pycache__/a.pyc"):
        files.write(f"set/mine/{name}", "no puzzle")
    files.write("set/mine/solver", b"\x7fELF\0")
    files.write("set/mine/start", "#!/bin/sh\n")
    for name in ("1.in", "mine/2.in", "mine/deep/3"):
        files.write(f"set/{name}", "LU")
    assert [job.id for job in files.read("set")] == ["1.in", "mine/2.in", "mine/deep/3"]
    assert [job.id for job in files.read("set/mine")] == ["2.in", "deep/3"]
    assert files.warnings == []


def test_any_other_file_that_is_skipped_is_named(files):
    for name in ("1.in", "mine/solvers.toml", "mine/boards.lst", "boards.py"):
        files.write(f"set/{name}", "LU")
    files.read("set")
    (warning,) = files.warnings
    assert "set/boards.py and 1 more" in warning


def test_a_name_that_only_looks_like_litter_is_read(files):
    names = ["__hard/1.in", "license.csv", "~2.in"]
    for name in (*names, "~$book.xlsx", "__MACOSX/1.in", "LICENSE", "README.txt"):
        files.write(f"set/{name}", "LU")
    assert [job.id for job in files.read("set")] == names
    assert files.warnings == []


def test_a_linked_folder_is_read_and_no_folder_twice(files):
    for name in ("set/v2/1.in", "far/2.in", "beside.in"):
        files.write(name, "LU")
    links = {"far": "../far", "far2": "../far", "latest": "v2", "v2/loop": "..", "up": ".."}
    for name, target in links.items():
        (files.folder / "set" / name).symlink_to(target)
    assert [job.id for job in files.read("set")] == ["far/2.in", "v2/1.in"]


def test_a_link_to_a_hidden_subfolder_is_read(files):
    files.write("set/a.txt", "LU")
    files.write("set/.store/b.txt", "RD")
    (files.folder / "set/more").symlink_to(".store")
    assert [job.puzzle for job in files.read("set")] == ["LU", "RD"]
