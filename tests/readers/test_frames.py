"""Data frames, arrays, Parquet and workbooks."""

import datetime as dt
import decimal
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

from symbolic_models.base.errors import InputError
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import original_rows, read_source
from tests.readers.reading import cells, kinds, saved
from tests.shared_data import shared

DAY = dt.date(2024, 1, 31)


def test_every_way_in_gives_one_table(tmp_path):
    path = shared("tables/penguins_raw.csv")
    frame = pd.read_csv(path)
    frame.to_parquet(tmp_path / "p.PARQUET")
    pl.read_csv(path).write_excel(tmp_path / "p.xlsx")
    expected = read_source(path)
    sources = [frame, frame.convert_dtypes(), frame.astype(object), frame.to_dict("records"), pa.table(frame)]
    for source in [*sources, pl.read_csv(path), pl.scan_csv(path), tmp_path / "p.PARQUET", tmp_path / "p.xlsx"]:
        table = read_source(source)
        assert (kinds(table), cells(table)) == (kinds(expected), cells(expected))


@pytest.mark.parametrize(
    ("column", "kind", "values"),
    [
        (pd.Categorical(["b", None], categories=["z", "b"]), "text", ["b", None]),
        (pd.Categorical([3, 5]), "integer", [3, 5]),
        (pd.cut([1, 9], [0, 5, 10]), "text", ["(0, 5]", "(5, 10]"]),
        (pd.array([2**60 + 1, None], "Int64"), "integer", [2**60 + 1, None]),
        (pd.array([True, None], "boolean"), "Boolean", [True, None]),
        (pd.array([2.5, None], "double[pyarrow]"), "real", [2.5, None]),
        (pd.arrays.SparseArray([0, 4]), "integer", [0, 4]),
        (np.array([0.1, np.nan], np.float32), "real", [0.1, None]),
        (np.array([2**63, 1], np.uint64), "text", [str(2**63), "1"]),
        ([np.nan, np.nan], "text", [None, None]),
        ([True, np.nan], "Boolean", [True, None]),
        (["a", 3], "text", ["a", "3"]),
        (["10001", None], "text", ["10001", None]),
        (["12", "?"], "integer", [12, None]),
        (["a ", "b"], "text", ["a ", "b"]),
        ([decimal.Decimal("1.10"), decimal.Decimal(2)], "real", [1.1, 2]),
        ([DAY, None], "date", [DAY, None]),
        (pd.to_datetime(["2024-01-31", None]), "date", [DAY, None]),
        (pd.to_datetime(["2024-01-31 09:00", None]).tz_localize("Asia/Tokyo"), "date", [DAY, None]),
        (pd.to_datetime(["2024-01-31 09:00+09:00", None]), "date", [DAY, None]),
        (pd.to_timedelta(["90s", None]), "integer", [90, None]),
    ],
)
def test_pandas_columns(column, kind, values):
    table = read_source(pd.DataFrame({"x": column}))
    assert (kinds(table)["x"], cells(table)["x"]) == (kind, values)


def test_pandas_names_and_index():
    frame = pd.DataFrame([[5, 6, 7]], columns=[0, "a", "a"])
    assert list(read_source(frame).columns) == ["0", "a", "a_2"]
    assert list(read_source(frame.set_axis([9])).columns) == ["0", "a", "a_2"]
    assert cells(read_source(frame.set_axis(["ann"])))["index"] == ["ann"]
    assert cells(read_source(frame.rename_axis("id").set_axis(pd.Index([9], name="id"))))["id"] == [9]
    assert list(read_source(pd.DataFrame({("a", "min"): [2], ("b", ""): [3]})).columns) == ["a_min", "b"]


def test_a_later_edit_of_the_frame_changes_nothing():
    frame = pd.DataFrame({"x": [2.5, 3.5]})
    table = read_source(frame)
    frame.loc[0, "x"] = 9
    assert cells(table)["x"] == [2.5, 3.5]


def test_pandas_needs_no_pyarrow():
    script = (
        "import sys; sys.modules['pyarrow'] = None; import pandas; from symbolic_models.readers.source import *;"
        "frame = pandas.DataFrame({'a': ['x', None], 'b': pandas.Categorical(['u', 'v']), 'c': [2, None]});"
        "print(*(column.kind for column in read_source(frame.convert_dtypes()).columns.values()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["text", "text", "integer"]


def test_polars_columns():
    frame = pl.DataFrame(
        {"a": ["y2", "x2"], "t": [dt.time(3), None], "nested": [[1], [2]], "*": [4, 5], "^a$": ["p", "q"]}
    )
    table = read_source(
        frame.with_columns(e=pl.col("a").cast(pl.Enum(["z", "y2", "x2"])), c=pl.col("a").cast(pl.Categorical))
    )
    assert table.columns["e"].labels == table.columns["c"].labels == ("x2", "y2")
    assert (cells(table)["t"], cells(table)["*"], cells(table)["^a$"]) == (["03:00:00", None], [4, 5], ["p", "q"])
    assert "`nested` was left out" in table.notes[0]


def test_arrays():
    matrix = np.random.default_rng(0).random((2500, 3)) < 0.5
    for source in (matrix, np.asfortranarray(matrix), matrix.astype(np.uint8), matrix.astype(float)):
        table = read_source(source)
        assert kinds(table) == dict.fromkeys(["x0", "x1", "x2"], "Boolean")
        assert (table.columns["x2"].values == matrix[:, 2]).all()
    assert cells(read_source(np.ma.masked_equal([[2, 9], [3, 4]], 9))) == {"x0": [2, 3], "x1": [None, 4]}
    assert cells(read_source([{"a": 2}, {"a": "3", "b": "x"}])) == {"a": [2, 3], "b": [None, "x"]}


@pytest.mark.parametrize(
    ("source", "message"),
    [(np.arange(3), "2 dimensions"), (pd.DataFrame(), "empty"), ([], "empty"), ([1, 2], "dicts"), (7, "type int")],
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        read_source(source)


def test_original_rows_of_parquet(tmp_path):
    frame = pl.DataFrame({"id": ["007", "008"], "x": [1.0, 2.0]})
    frame.write_parquet(tmp_path / "t[1].parquet")
    assert original_rows(tmp_path / "t[1].parquet", ReadOptions(), np.array([True, False])).equals(frame.head(1))


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
    return path


def test_a_sheet_keeps_what_it_stores(tmp_path):
    rows = [
        ["Doses"],
        [],
        ["dose", "id", "day", "x", "typed"],
        [2e-12, "007", DAY, 1.234, "2,5"],
        [4e-12, "8", None, "NA", "1"],
    ]
    path = workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], Data=rows)
    expected = {"dose": [2e-12, 4e-12], "id": ["007", "8"], "day": [DAY, None], "x": [1.234, None], "typed": [2.5, 1]}
    assert cells(read_source(path)) == cells(read_source(path, ReadOptions(header_row=4))) == expected


def test_several_tables_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", One=[["a", "b"], [2, 3]], Two=[["a", "b"], [4, 5]], Blank=[])
    with pytest.raises(InputError, match="`One` and `Two`; choose one with --sheet"):
        read_source(path)
    for sheet in ("two", 2, "2"):
        assert cells(read_source(path, ReadOptions(sheet=sheet)))["a"] == [4]
    for sheet, message in (("Twoo", "did you mean `Two`"), ("Blank", "is empty")):
        with pytest.raises(InputError, match=message):
            read_source(path, ReadOptions(sheet=sheet))


def test_names_that_look_like_patterns(tmp_path):
    columns = {"*": ["p", "q"], "^a$": [4, 5], "1": ["u", "v"], "0": [2.5, 3.5]}
    frame = pl.DataFrame(columns)
    frame.write_parquet(tmp_path / "t.parquet")
    for source in (frame, pd.DataFrame(columns), saved(tmp_path, frame.write_csv()), tmp_path / "t.parquet"):
        assert cells(read_source(source, ReadOptions(header_row=1))) == columns
        assert original_rows(source, ReadOptions(header_row=1), np.ones(2, bool)).to_dict(as_series=False) == columns


def test_rows_of_json_and_a_folder_of_parquet(tmp_path):
    (tmp_path / "t.parquet").mkdir()
    pl.DataFrame({"a": [2], "b": ["x"]}).write_parquet(tmp_path / "t.parquet" / "part-0.parquet")
    row = '{"a": 2, "b": "x"}'
    for path in (
        saved(tmp_path, f"[{row}]", "t.json"),
        saved(tmp_path, f"{row}\n\n", "t.jsonl"),
        tmp_path / "t.parquet",
    ):
        assert cells(read_source(path)) == {"a": [2], "b": ["x"]}
