"""The bounds on input. They keep memory small, and lie far above what a puzzle needs."""

MAX_RECORD = 4_000_000  # Characters in a line, a CSV row or a JSON item.
MAX_COLUMNS = 1_000
MAX_NAME, MAX_NAMES = 256, 20_000  # Characters in the name of a column, and in all of a header.
MAX_NESTING = 20
MAX_IN_MEMORY = 512 << 20  # Unpacked bytes of a workbook's shared parts, or a Parquet row group.

_ALWAYS_UNPACKED = 64 << 20
_UNPACKED_RATIO = 200


class Unreadable(Exception):
    """The rest of a file can't be read, not even under `--keep-going`."""

    def __init__(self, cause: str, line: int | str | None = None) -> None:
        super().__init__(cause)
        self.line = line


def record_too_long(what: str, line: int) -> Unreadable:
    return Unreadable(f"{what} is longer than the limit of {MAX_RECORD:,} characters", line)


def require_sane_unpacking(packed: int, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, _UNPACKED_RATIO * packed):
        raise Unreadable(
            f"it unpacks to more than the limit of {_ALWAYS_UNPACKED >> 20} MB and "
            f"{_UNPACKED_RATIO} times its size; if it is genuine, give it as unpacked text"
        )
