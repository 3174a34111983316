"""The frames of pandas, Polars, Arrow and the like, through Narwhals."""

from collections.abc import Iterator
from typing import Any

import narwhals as nw
from narwhals.exceptions import DuplicateError

from puzzleq.api_cli.readers.parquet import cells_of
from puzzleq.models.errors import InputError

_ROWS_AT_ONCE = 10_000


def rows_of_frame(native: Any) -> Iterator[dict[str, Any]]:
    """Each row as a dict, with None for every sort of missing value."""
    frame = _eager(native)
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame[start : start + _ROWS_AT_ONCE]
        names = part.columns
        for cells in zip(*map(_values, part.iter_columns()), strict=True):
            yield dict(zip(names, cells, strict=True))


def _eager(native: Any) -> nw.DataFrame[Any]:
    try:
        frame = nw.from_native(native, allow_series=True, pass_through=True)
    except DuplicateError:
        raise InputError(["Two columns of the frame have the same name. Rename one."]) from None
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    if isinstance(frame, nw.Series):  # One column without a name can only be boards.
        frame = frame.alias(frame.name or "board").to_frame()
    if not isinstance(frame, nw.DataFrame):
        return nw.from_arrow(native, backend="pyarrow")
    index = nw.maybe_get_index(frame)  # Of pandas. One that has a name, such as `id`, is data.
    names = [] if index is None else [n for n in index.names if n and n not in frame.columns]
    return _eager(frame.to_native().reset_index(names)) if names else frame


def _values(column: nw.Series[Any]) -> list[Any]:
    values = (
        cells_of(column.to_native()) if column.implementation.is_pyarrow() else column.to_list()
    )
    if not column.null_count():
        return values
    gaps = column.is_null().to_list()
    return [None if is_gap else value for value, is_gap in zip(values, gaps, strict=True)]
