import errno
import os
import stat
from pathlib import Path

import pytest

from puzzleq import UsageError
from puzzleq.api_cli.output import export
from puzzleq.api_cli.output.export import choose_format
from puzzleq.api_cli.output.files import writing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    return path


def write(out, data=b"new", then=None):
    with writing(out) as file:
        file.write(data)
        if then:
            raise then


@pytest.mark.parametrize(
    ("name", "format", "chosen"),
    [
        ("a.XLSX", None, "xlsx"),
        ("a.ndjson", None, "jsonl"),
        ("a.txt", "jsonl", "jsonl"),
        ("/dev/null", None, "csv"),
        ("/dev/stdout", None, "csv"),
    ],
)
def test_the_format_follows_the_option_and_then_the_extension(tmp_path, name, format, chosen):
    assert choose_format(tmp_path / name, format) == chosen


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.xls", "End it in one of .csv, .jsonl, .xlsx, .parquet"),
        ("results", "Can't tell a format"),
        ("nowhere/a.csv", "there is no folder"),
        (".", "it is a folder"),
        ("n" * 300 + ".csv", "too long"),
    ],
)
def test_a_place_that_cannot_be_written_is_refused_beforehand(tmp_path, name, cause):
    with pytest.raises(UsageError, match=cause):
        choose_format(tmp_path / name, None)


@pytest.mark.parametrize(("name", "cause"), [("out.csv", "it is"), ("new.csv", "the folder .* is")])
def test_a_read_only_place_is_refused(old, monkeypatch, name, cause):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
    with pytest.raises(UsageError, match=f"{cause} read-only"):
        choose_format(old.with_name(name), None)


def test_parquet_without_its_extra_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"extra `parquet`.*pip install"):
        choose_format(tmp_path / "a.parquet", None)


def test_a_file_is_replaced_only_once_the_new_one_is_whole(old):
    with writing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), UsageError)],
)
def test_a_fault_half_way_leaves_the_old_file_and_nothing_else(old, fault, raised):
    with pytest.raises(raised):
        write(old, then=fault)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual(old):
    new = old.with_name("new.csv")
    write(new)
    assert new.stat().st_mode == old.stat().st_mode
    old.chmod(0o640)
    write(old)
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_link_stays_a_link_and_its_file_is_replaced(old):
    link = old.with_name("link.csv")
    link.symlink_to(old.name)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_file_behind_an_open_descriptor_is_added_to(old):
    with old.open("ab") as log:
        write(Path(f"/dev/fd/{log.fileno()}"))
    assert old.read_bytes() == b"oldnew"


@pytest.mark.parametrize("out", [Path("-"), Path("/dev/stdout")])
def test_standard_output_goes_by_any_of_its_names(out, capsysbinary):
    write(out)
    assert capsysbinary.readouterr().out == b"new"
