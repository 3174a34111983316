"""Tables by column: Parquet files, and the frames of pandas, Polars, Arrow and the like."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import narwhals as nw
from narwhals.exceptions import DuplicateError

from puzzleq.api_cli.input import headers
from puzzleq.api_cli.input.limits import MAX_IN_MEMORY, Unreadable
from puzzleq.api_cli.input.rows import Rows, storable, typed_row
from puzzleq.models.errors import InputError

_FRAME_ROWS = 10_000
_PARQUET_ROWS = 256  # One packed value may fill a whole batch with its copies.
_NO_ARROW = 'Parquet needs the extra `parquet`: run pip install ".[parquet]" in a clone of puzzleq'


def read_parquet(file: IO[bytes]) -> Rows:
    try:
        import pyarrow.parquet
    except ImportError:
        raise Unreadable(_NO_ARROW) from None
    try:
        table = pyarrow.parquet.ParquetFile(file)
        indexes = _range_indexes(table.schema_arrow, table.metadata.num_rows)
        header = headers.checked_header([*indexes, *table.schema_arrow.names], None)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_IN_MEMORY for group in groups):
            cause = f"a row group unpacks to over the limit of {MAX_IN_MEMORY >> 20} MB"
            raise Unreadable(f"{cause}; write smaller ones")
        batches = table.iter_batches(_PARQUET_ROWS, use_threads=False)
        rows = (row for some in batches for row in zip(*map(_cells, some.columns), strict=True))
        for number, cells in enumerate(rows, 1):
            if any(cell not in (None, "") for cell in cells):
                labels = (index[number - 1] for index in indexes.values())
                yield typed_row(number, header, (*labels, *cells) if indexes else cells)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        if "Integers with more than 64 bits" in str(error):
            cause = "it has a column of 128-bit integers, which Arrow can't read"
            raise Unreadable(f"{cause}; cast that column to text") from None
        detail = storable(" ".join(str(error).split())[:100])
        raise Unreadable(f"it is damaged or not a Parquet file ({detail})") from None


def rows_of_frame(native: Any) -> Iterator[dict[str, Any]]:
    """Each row as a dict, with None for every sort of missing value."""
    frame = _eager(native)
    for start in range(0, len(frame), _FRAME_ROWS):
        part, names = frame[start : start + _FRAME_ROWS], frame.columns
        for cells in zip(*map(_values, part.iter_columns()), strict=True):
            yield dict(zip(names, cells, strict=True))


def _eager(native: Any) -> nw.DataFrame[Any]:
    try:
        frame = nw.from_native(native, allow_series=True, pass_through=True)
    except DuplicateError:
        raise InputError(["Two columns of the frame have the same name. Rename one."]) from None
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    if isinstance(frame, nw.Series):
        frame = frame.alias(frame.name or headers.default_column()).to_frame()
    if not isinstance(frame, nw.DataFrame):
        frame = nw.from_arrow(native, backend="pyarrow")
    if frame.implementation.is_pyarrow():
        table = frame.to_native()
        for name, labels in _range_indexes(table.schema, len(table)).items():
            table = table.add_column(0, name, [labels])
        frame = nw.from_native(table, eager_only=True)
    index = nw.maybe_get_index(frame)  # Of pandas. One that has a name, such as `id`, is data.
    names = [] if index is None else [n for n in index.names if n and n not in frame.columns]
    return _eager(frame.to_native().reset_index(names)) if names else frame


def _range_indexes(schema: Any, rows: int) -> dict[str, range]:
    """The named indexes that pandas stores as a start, a stop and a step, and not as columns."""
    found = {}
    with suppress(KeyError, TypeError, ValueError, OverflowError):  # Not from pandas.
        for index in schema.pandas_metadata["index_columns"]:
            if isinstance(index, dict) and index["name"] and index["name"] not in schema.names:
                labels = range(index["start"], index["stop"], index["step"])
                if len(labels) == rows:  # A table that was cut keeps the whole one's metadata.
                    found[str(index["name"])] = labels
    return found


def _values(column: nw.Series[Any]) -> list[Any]:
    values = _cells(column.to_native()) if column.implementation.is_pyarrow() else column.to_list()
    gaps = column.is_null().to_list()
    return [None if is_gap else value for value, is_gap in zip(values, gaps, strict=True)]


def _cells(column: Any) -> list[Any]:
    """The values of an Arrow column. Without pandas, nanoseconds can only be kept as text."""
    try:
        return list(column.to_pylist())
    except ValueError:
        return list(column.cast(_with_times_as_text(column.type)).to_pylist())


def _with_times_as_text(type_: Any) -> Any:
    import pyarrow

    if pyarrow.types.is_struct(type_):
        return pyarrow.struct([(field.name, _with_times_as_text(field.type)) for field in type_])
    if hasattr(type_, "value_field"):
        return pyarrow.large_list(_with_times_as_text(type_.value_type))
    return pyarrow.string() if getattr(type_, "unit", "") == "ns" else type_
