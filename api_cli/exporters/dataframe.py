"""A pandas or Polars frame, with a type for each column."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from puzzleq.api_cli.exporters.table import BatchTable, Column, as_text
from puzzleq.models.errors import UsageError
from puzzleq.models.records import Batch, Job

LIBRARIES = ("pandas", "polars")
_NULLABLE = {int: "Int64", float: "Float64", bool: "boolean", str: "string"}  # As pandas says.


def as_frame(batch: Batch, jobs: Iterable[Job], library: str) -> Any:
    if library not in LIBRARIES:
        raise UsageError(f"library is {library!r}. Use {' or '.join(LIBRARIES)}.")
    try:
        module = import_module(library)
    except ImportError:
        raise UsageError(f"{library} is not installed. Run `pip install {library}`.") from None
    series = _pandas_series if library == "pandas" else _polars_series
    table = BatchTable(batch, jobs, "")
    gathered = _gather(table)
    return module.DataFrame(
        {column.name: series(module, *_typed(column, gathered.pop(0))) for column in table.columns}
    )


def _gather(table: BatchTable) -> list[list[Any]]:
    """The values of each column. `expected` is read as the answer is, so that the two compare."""
    gathered: list[list[Any]] = [[] for _ in table.columns]
    is_count = Column("answer", int) in table.columns
    for block in table.blocks():
        for column, whole, part in zip(table.columns, gathered, table.values(block), strict=True):
            if column.name == "expected":
                part = [int(j.expected) if is_count and j.expected else j.expected for j in block]
            elif column.type is str:  # Most such columns repeat a few texts. Keep each once.
                part = list(map({text: text for text in part}.__getitem__, part))
            whole += part
    return gathered


def _typed(column: Column, values: list[Any]) -> tuple[list[Any], type]:
    """A user's column keeps its type if all its values have the same one, and is text if not."""
    if column.type is not object:
        return values, column.type
    types = set(map(type, values)) - {type(None)}
    if types == {int, float}:
        return [None if value is None else float(value) for value in values], float
    if len(types) == 1 and dict not in types:
        return values, types.pop()
    return list(map(as_text, values)), str


def _pandas_series(pandas: Any, values: list[Any], type_: type) -> Any:
    return pandas.Series(values, dtype=_NULLABLE.get(type_, object))


def _polars_series(polars: Any, values: list[Any], type_: type) -> Any:
    if type_ is not list:
        return polars.Series(values, dtype=type_)
    try:
        series = polars.Series(values)
        if series.to_list() == values:
            return series
    except (TypeError, polars.exceptions.PolarsError):
        pass
    return polars.Series(list(map(as_text, values)), dtype=str)  # The lists differ in their types.
