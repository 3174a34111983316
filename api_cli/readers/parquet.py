"""Parquet files."""

from typing import IO, Any

from puzzleq.api_cli.readers import headers
from puzzleq.api_cli.readers.limits import MAX_IN_MEMORY, Unreadable
from puzzleq.api_cli.readers.rows import Rows, storable, typed_row

_BATCH_ROWS = 256  # One packed value may fill a whole batch with its copies.


def read_parquet(file: IO[bytes]) -> Rows:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise Unreadable(
            'Parquet needs the extra `parquet`: run pip install ".[parquet]" in a clone of puzzleq'
        ) from None
    try:
        table = pyarrow.parquet.ParquetFile(file)
        header = headers.checked_header(table.schema_arrow.names, None)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_IN_MEMORY for group in groups):
            limit = f"{MAX_IN_MEMORY >> 20} MB"
            raise Unreadable(
                f"a row group unpacks to over the limit of {limit}; write smaller ones"
            )
        number = 0
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            for cells in zip(*map(cells_of, batch.columns), strict=True):
                number += 1
                if any(cell not in (None, "") for cell in cells):
                    yield typed_row(number, header, cells)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        detail = storable(" ".join(str(error).split())[:100])
        raise Unreadable(f"it is damaged or no Parquet file ({detail})") from None


def cells_of(column: Any) -> list[Any]:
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
