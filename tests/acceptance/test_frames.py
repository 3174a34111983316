"""Data frames, in and out."""

import io
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import puzzleq
from tests.doors import RESULT_COLUMNS
from tests.shared import case_file

BOARD = [[1, 2, 3], [4, 0, 5], [7, 8, 6]]
COLUMNS = {
    "id": ["a", "b"],
    "board": [BOARD, [[1, 2], [0, 3]]],
    "expected": [2, None],
    "goal": [None, "last"],
    "weight": [0.5, None],
}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).set_index("id"),
        pd.DataFrame(COLUMNS | {"board": map(np.array, COLUMNS["board"])}, index=[7, 7]),
        pa.table(COLUMNS).to_pandas(),
        pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pa.table(COLUMNS),
        pa.record_batch(COLUMNS),
        pa.table(COLUMNS).to_reader(),
    ],
)
def test_every_sort_of_frame_gives_the_same_jobs(default, frame):
    jobs = list(default.client.results(default.client.submit(frame)))
    assert [(job.id, job.puzzle, job.expected) for job in jobs] == [
        ("a", "1 2 3/4 0 5/7 8 6|last", "2"),
        ("b", "1 2/0 3|last", None),
    ]
    assert [job.input["weight"] for job in jobs] == [0.5, None]
    assert jobs[0].input["board"] == BOARD


def test_a_long_frame_loses_no_row_and_a_bad_one_is_named(default):
    frame = pd.DataFrame({"secret": range(10_000, 35_000), "guess": 12345})
    batch = default.client.submit(frame)
    assert [job.input["secret"] for job in default.client.results(batch)] == list(frame.secret)
    frame.loc[20_000, "secret"] = 1
    with pytest.raises(puzzleq.InputError, match="row 20001: the lengths differ"):
        default.client.submit(frame)
    with pytest.raises(puzzleq.InputError, match="same name"):
        default.client.submit(frame[["secret", "secret"]])


def test_frames_come_back_typed_and_can_be_submitted_again(default):
    client = default.client
    rows = [
        {"board": BOARD, "expected": "2", "level": 1, "code": "007", "odd": [1, "x"]},
        {"board": [[2, 1], [3, 0]], "odd": [2]},
        {"board": [[1, 1]], "level": 3},
    ]
    client.run(rows, keep_going=True)
    frame, polar = client.dataframe(1), client.dataframe(1, library="polars")
    own = ["board", "expected", "level", "code", "odd"]
    assert list(frame.columns) == polar.columns == ["row", "id", "kind", *own, *RESULT_COLUMNS]
    for name, values, pandas_type, polars_type in [
        ("answer", [2, -1, None], "Int64", pl.Int64),
        ("expected", [2, None, None], "Int64", pl.Int64),
        ("level", [1, None, 3], "Int64", pl.Int64),
        ("optimal", [True, None, None], "boolean", pl.Boolean),
        ("code", ["007", None, None], "string", pl.String),
        ("id", [None] * 3, "string", pl.String),
    ]:
        assert [None if pd.isna(value) else value for value in frame[name]] == values
        assert (frame[name].dtype, polar[name].dtype) == (pandas_type, polars_type)
        assert polar[name].to_list() == values
    assert frame["board"][0] == polar["board"].to_list()[0] == BOARD
    assert polar["odd"].to_list() == ['[1,"x"]', "[2]", None]
    for library in ("pandas", "polars"):
        nothing = client.dataframe(1, library=library, status="failed")
        assert (len(nothing), list(nothing.columns)) == (0, polar.columns)
        again = client.submit(client.dataframe(1, library=library, status="done"))
        assert client.status(again).columns == tuple(own)


def test_a_library_that_is_missing_is_named_with_the_fix(default, monkeypatch):
    default.client.submit([BOARD])
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(puzzleq.UsageError, match="pip install polars"):
        default.client.dataframe(library="polars")


def test_korfs_hundred_go_from_a_file_to_a_frame(default):
    batch = default.client.submit(case_file("korf100.csv"))
    default.client.wait(batch)
    frame = default.client.dataframe(batch)
    assert frame.answer.sum() == 5305
    assert frame.optimal.all()
    assert frame.answer.equals(frame.expected)


@pytest.mark.parametrize(
    "convert",
    [
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda frame: pa.Table.from_pandas(frame).to_reader(2),
        lambda frame: io.BytesIO(frame.to_parquet(row_group_size=2)),
    ],
)
def test_a_named_range_index_keeps_its_ids_in_arrow_and_parquet(default, convert):
    frame = pd.DataFrame({"moves": ["LU", "LD", "RU"]}, pd.RangeIndex(30, 0, -10, name="id"))
    jobs = default.client.results(default.client.submit(convert(frame)))
    assert [(job.id, job.puzzle) for job in jobs] == [("30", "LU"), ("20", "LD"), ("10", "RU")]


def test_a_range_index_gives_no_ids_if_it_has_no_name_or_is_that_of_other_rows(default):
    frame = pd.DataFrame({"moves": ["LU", "LD"]})
    for table in (pa.table(frame), pa.table(frame.rename_axis("id")).slice(1)):
        *_, job = default.client.results(default.client.submit(table))
        assert (job.id, job.input) == (None, {"moves": "LD"})


def test_an_arrow_file_is_refused_with_the_way_to_read_it(default):
    pd.DataFrame({"moves": ["LU"]}).to_feather(path := default.folder / "in.arrow")
    with pytest.raises(puzzleq.InputError, match="an Arrow file; save it as Parquet"):
        default.client.submit(path)
