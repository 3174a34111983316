"""Rows as a user picks them: `1-500,502`."""

import operator
import re
from bisect import bisect_right
from collections.abc import Iterable

from puzzleq.models.errors import UsageError
from puzzleq.models.messages import option

_RANGE = re.compile(r"([0-9]{1,18})(?:-([0-9]{1,18}))?")


class RowRanges:
    """The rows in a text such as `1-500,502`, or given as one or more numbers."""

    def __init__(self, rows: str | int | Iterable[int], total: int) -> None:
        self._firsts: list[int] = []
        self._lasts: list[int] = []
        for first, last in sorted(_ends(rows)):
            if not 1 <= first <= last <= total:
                span = first if first == last else f"{first}-{last}"
                raise UsageError(f"{option('rows')} has {span}. The batch's rows are 1 to {total}.")
            self._firsts.append(first)
            self._lasts.append(max([last, *self._lasts[-1:]]))

    def __str__(self) -> str:
        return ",".join(map("{}-{}".format, self._firsts, self._lasts))

    def __contains__(self, row: int) -> bool:
        return self.meets(row, row)

    def meets(self, first: int, last: int) -> bool:
        """Whether any row from `first` to `last` is picked."""
        before = bisect_right(self._firsts, last)
        return before > 0 and self._lasts[before - 1] >= first


def _ends(rows: str | int | Iterable[int]) -> list[tuple[int, int]]:
    if isinstance(rows, str):
        matches = [_RANGE.fullmatch(part.replace(" ", "")) for part in rows.split(",")]
        if all(matches):
            return [(int(match[1]), int(match[2] or match[1])) for match in matches if match]
    else:
        numbers = list(rows) if isinstance(rows, Iterable) else [rows]
        if all(hasattr(number, "__index__") for number in numbers):
            return [(row, row) for row in map(operator.index, numbers)]
    raise UsageError(
        f"{option('rows')} is {str(rows)[:40]!r}. Give numbers and ranges, such as 3,10-20."
    )
