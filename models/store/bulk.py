"""Inserting many rows by each driver's fastest way."""

import sqlite3
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Table

_SQLITE_ROWS_PER_STATEMENT = 50


def insert_rows(
    db: Connection,
    table: Table,
    shared: Mapping[str, Any],
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
) -> None:
    """Insert `rows`, which hold the columns `names`, each with the `shared` values added."""
    if not rows:
        return
    # Binding a value is most of the cost, so a column that never varies is bound once.
    constants = dict(shared)
    columns = {}
    for name, values in zip(names, zip(*rows, strict=True), strict=True):
        if values[0] == values[-1] and values.count(values[0]) == len(values):
            constants[name] = values[0]
        else:
            columns[name] = values
    constants = {name: value for name, value in constants.items() if value is not None}
    target = f"{table.name} ({', '.join([*constants, *columns])})"
    driver: Any = db.connection.driver_connection
    insert = _insert_into_sqlite if db.dialect.name == "sqlite" else _copy_into_postgresql
    insert(driver, target, list(constants.values()), list(columns.values()), len(rows))


def _insert_into_sqlite(
    driver: sqlite3.Connection,
    target: str,
    constants: list[Any],
    columns: list[tuple[Any, ...]],
    count: int,
) -> None:
    values = list(chain.from_iterable(zip(*columns, strict=True)))
    width = len(columns)
    marks = [f"?{number}" for number in range(1, len(constants) + 1)] + ["?"] * width
    one_row = f"({','.join(marks)})"
    step = _SQLITE_ROWS_PER_STATEMENT
    whole, rest = divmod(count, step)
    for rows_each, starts in ((step, range(0, whole * step, step)), (rest, [whole * step])):
        if rows_each and starts:
            driver.executemany(
                f"INSERT INTO {target} VALUES {','.join([one_row] * rows_each)}",
                (constants + values[at * width : (at + rows_each) * width] for at in starts),
            )


def _copy_into_postgresql(
    driver: Any, target: str, constants: list[Any], columns: list[tuple[Any, ...]], count: int
) -> None:
    repeated = [[str(value)] * count for value in constants]
    with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in zip(*repeated, *columns, strict=True):
            copy.write_row(row)
