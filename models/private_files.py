"""Making files and folders that only the right people can open, whatever the umask is."""

import os
import stat
from contextlib import suppress
from pathlib import Path

PRIVATE = 0o700


def mode_within(folder: Path) -> int:
    """The mode for a new folder in `folder`: open to those who may change `folder` itself."""
    mode = folder.stat().st_mode
    if mode & stat.S_ISVTX:  # As in /tmp, whose users share nothing.
        return PRIVATE
    group = stat.S_IRWXG | mode & stat.S_ISGID if mode & stat.S_IWGRP else 0
    return PRIVATE | group | (stat.S_IRWXO if mode & stat.S_IWOTH else 0)


def make_folder(path: Path, mode: int = PRIVATE) -> None:
    """Make `path` and its missing parents. A folder that exists stays as it is."""
    if path.is_dir():
        return
    make_folder(path.parent)
    try:
        path.mkdir(mode)
    except FileExistsError:
        if not path.is_dir():
            raise
    else:
        _set_mode(path, mode)


def make_file(path: Path, mode: int) -> None:
    """Make `path` empty, with the rights to read and write of `mode`, unless it exists."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode & 0o666))
        _set_mode(path, mode & 0o666)


def _set_mode(path: Path, mode: int) -> None:
    """Set the permissions that the umask removed."""
    with suppress(OSError):  # Some file systems have no modes.
        path.chmod(mode)
