"""Real file systems that are small or read-only. Mounting one needs root."""

import errno
import subprocess
from contextlib import contextmanager

from tests.shared import missing


@contextmanager
def mounted(folder, *how):
    folder.mkdir(exist_ok=True)
    if subprocess.run(["mount", *map(str, how), folder], capture_output=True).returncode:
        missing("the right to mount a file system")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def small_disk(folder, megabytes):
    return mounted(folder, "-t", "tmpfs", "-o", f"size={megabytes}m", "none")


def read_only(source, folder):
    return mounted(folder, "--bind", "-o", "ro", source)


def fill(folder):
    """Use up the disk with one file, and return that."""
    file = folder / "filler"
    with file.open("ab", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(1 << 16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    return file
