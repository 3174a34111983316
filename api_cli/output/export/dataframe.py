"""A pandas or Polars frame, with a type for each column."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from puzzleq.api_cli.output.export.table import BatchTable, Column, as_text
from puzzleq.models.errors import UsageError
from puzzleq.models.records import Batch, Job

LIBRARIES = ("pandas", "polars")
_NULLABLE = {float: "Float64", bool: "boolean", str: "string"}  # The names of pandas.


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
    """The values of each column. `expected` gets the answer's type, so the two can be compared."""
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
    """A column keeps its type if one type holds all its values exactly, and is text if not."""
    types = set(map(type, values)) - {type(None)} if column.type is object else {column.type}
    if types == {int, float}:
        if (floats := [None if value is None else float(value) for value in values]) == values:
            return floats, float
    elif len(types) == 1 and dict not in types and (int not in types or _integer_type(values)):
        return values, types.pop()
    return list(map(as_text, values)), str


def _integer_type(values: list[int | None]) -> str | None:
    """The 64-bit type that holds all the values, by the name that both libraries use."""
    least, most = (pick(filter(None, values), default=0) for pick in (min, max))
    if least >= -(2**63) and most < 2**63:
        return "Int64"
    return "UInt64" if least >= 0 and most < 2**64 else None


def _pandas_series(pandas: Any, values: list[Any], type_: type) -> Any:
    dtype = _integer_type(values) if type_ is int else _NULLABLE.get(type_, object)
    return pandas.Series(values, dtype=dtype)


def _polars_series(polars: Any, values: list[Any], type_: type) -> Any:
    if type_ is int:
        return polars.Series(values, dtype=getattr(polars, str(_integer_type(values))))
    if type_ is not list:
        return polars.Series(values, dtype=type_)
    try:
        series = polars.Series(values)
        if series.to_list() == values:
            return series
    except (TypeError, OverflowError, polars.exceptions.PolarsError):
        pass
    return polars.Series(list(map(as_text, values)), dtype=str)  # The lists differ in their types.
