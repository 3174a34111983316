"""The columns of an export and their types, which all formats share."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from puzzleq.models.kinds import stored_kind
from puzzleq.models.records import RESULT_COLUMNS, Batch, Job, blocks, by_field

_LEADING_COLUMNS = {"row": int, "id": str, "kind": str}


class Column(NamedTuple):
    name: str
    type: type  # Any value may be None. `object` stands for any JSON value.


class Table:
    """Rows of values under their columns. It can be read once."""

    def __init__(self, columns: list[Column], rows: Iterable[Any]) -> None:
        self.columns = columns
        self.header = [column.name for column in columns]
        self.rows_read = 0
        self._rows = rows

    def blocks(self) -> Iterator[list[Any]]:
        for block in blocks(self._rows):
            self.rows_read += len(block)
            yield block

    def values(self, block: Sequence[Any]) -> list[Sequence[Any]]:
        """The values of a block, one sequence for each column."""
        return list(zip(*block, strict=True))

    def typed_values(self, block: Sequence[Any]) -> list[Sequence[Any]]:
        """As `values`, for formats that need one type in a column: mixed ones become text."""
        return [
            list(map(as_text, values)) if column.type is object else values
            for column, values in zip(self.columns, self.values(block), strict=True)
        ]


class BatchTable(Table):
    """The jobs of a batch as rows."""

    def __init__(self, batch: Batch, jobs: Iterable[Job], filters: str) -> None:
        self.batch = batch
        self.filters = filters
        answer_types = {stored_kind(name).answer_type for name in batch.kinds}
        types = RESULT_COLUMNS | ({"answer": answer_types.pop()} if len(answer_types) == 1 else {})
        columns = [
            *map(Column._make, _LEADING_COLUMNS.items()),
            # An old batch may have an input column with the name of a newer result column.
            *(Column("input_" * (name in types) + name, object) for name in batch.columns),
            *map(Column._make, types.items()),
        ]
        super().__init__(columns, jobs)

    def values(self, block: Sequence[Job]) -> list[Sequence[Any]]:
        fields = by_field(block)
        return [
            *(fields[name] for name in _LEADING_COLUMNS),
            *([row.get(name) for row in fields["input"]] for name in self.batch.columns),
            *(fields[name] for name in RESULT_COLUMNS),
        ]


def as_text(value: Any) -> str | None:
    """Text and None as they are, and any other value as JSON."""
    if value is None or type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
