"""A user's integers keep every digit, on each way in and out."""

import json
from decimal import Decimal

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from puzzleq import InputError
from tests.doors import EXPORT_FORMATS

COLUMNS = {
    "signed": [2**53 + 1, -(2**63), None],
    "unsigned": [2**63 + 1, 2**64 - 1, None],
    "both": [2**63 + 1, -1, None],
    "huge": [2**70 + 1, -(2**70) - 1, 1],
    "beside_a_fraction": [2**53 + 1, 0.5, None],
}


def rows_of(columns):
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True)) | {"moves": "LU"} for row in rows]


def digits(values):
    return [
        None if value is None or value is pd.NA or value == "" else str(value) for value in values
    ]


def stored(client, puzzles, name):
    return digits(job.input[name] for job in client.results(client.submit(puzzles)))


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("name", COLUMNS)
def test_a_data_frame_has_every_digit(default, library, name):
    batch = default.client.submit(rows_of({name: COLUMNS[name]}))
    column = default.client.dataframe(batch, library=library)[name]
    assert digits(column.to_list()) == digits(COLUMNS[name])
    assert ("Int64" in str(column.dtype)) == (name in ("signed", "unsigned"))


def test_the_type_of_a_number_does_not_depend_on_the_rest_of_its_row(default):
    jobs = default.client.results(default.client.submit(rows_of(COLUMNS)))
    assert [(job.input["signed"], job.input["unsigned"]) for job in jobs] == list(
        zip(COLUMNS["signed"], COLUMNS["unsigned"], strict=True)
    )


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize(
    "lists", [[[2**63 + 1], [1]], [[1, 2**63 + 1], [-1]], [[0.5], [2**53 + 1]]]
)
def test_a_data_frame_has_every_digit_of_a_list(default, library, lists):
    rows = [{"board": "1 2/0 3", "seeds": seeds} for seeds in lists]
    frame = default.client.dataframe(default.client.submit(rows), library=library)
    assert [json.loads(str(seeds)) for seeds in frame["seeds"].to_list()] == lists


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_every_export_reads_back_with_every_digit(default, format):
    out = default.folder / f"out.{format}"
    default.client.export(default.client.submit(rows_of(COLUMNS)), out)
    for name, values in COLUMNS.items():
        assert stored(default.client, out, name) == digits(values)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("signed", lambda values: pd.Series(values, dtype="Int64")),
        ("unsigned", lambda values: pd.Series(values, dtype="UInt64")),
        ("unsigned", lambda values: pd.Series(values, dtype="uint64[pyarrow]")),
        ("unsigned", lambda values: pd.Series(values, dtype="UInt64").astype("category")),
        ("signed", lambda values: pd.Series(pd.Categorical.from_codes([0, 1, -1], values[:2]))),
        ("huge", lambda values: pd.Series(values, dtype=object)),
        ("unsigned", lambda values: pl.Series(values, dtype=pl.UInt64)),
        ("huge", lambda values: pl.Series(values, dtype=pl.Int128)),
        ("unsigned", lambda values: pa.array(values, pa.uint64())),
        ("huge", lambda values: pa.array(map(Decimal, values), pa.decimal128(38))),
    ],
)
def test_a_frame_gives_every_digit(default, name, column):
    values = column(COLUMNS[name])
    frame = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(type(values), pa.table)
    puzzles = frame({name: values, "moves": ["LU"] * 3})
    assert stored(default.client, puzzles, name) == digits(COLUMNS[name])


def test_parquet_gives_every_digit_or_says_why_not(default):
    path, moves = default.folder / "in.parquet", {"moves": ["LU"] * 3}
    pq.write_table(pa.table({"n": pa.array(COLUMNS["unsigned"], pa.uint64())} | moves), path)
    assert stored(default.client, path, "n") == digits(COLUMNS["unsigned"])
    pl.DataFrame({"n": pl.Series(COLUMNS["huge"], dtype=pl.Int128)} | moves).write_parquet(path)
    with pytest.raises(InputError, match="128-bit integers, which Arrow can't read; cast"):
        default.client.submit(path)


def test_a_workbook_gives_every_digit_that_it_holds(default):
    book, numbers = openpyxl.Workbook(), [10**15 + 1, 2**53 + 1, -(2**70) - 1]
    book.active.append(["id", "seed", "moves"])
    for number in numbers:
        book.active.append([str(number), str(number), "LU"])
        for cell in book.active[book.active.max_row][:2]:
            cell.data_type = "n"  # Given a number, openpyxl would round it as it writes.
    book.save(path := default.folder / "in.xlsx")
    jobs = default.client.results(default.client.submit(path))
    assert [(job.id, str(job.input["seed"])) for job in jobs] == [(str(n),) * 2 for n in numbers]
