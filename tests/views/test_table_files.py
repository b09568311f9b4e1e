"""Rows written to a file come back the same, and a spreadsheet runs none of them."""

import csv
import datetime as dt
import zipfile

import polars as pl
import pytest

from symbolic_models.base.errors import InputError
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import original_rows, read_source
from symbolic_models.views.table_files import write_table
from tests.readers.reading import cells, saved

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"]


@pytest.mark.parametrize("suffix", [".csv", ".TSV", ".xlsx", ".parquet"])
def test_round_trip(tmp_path, suffix):
    columns = {
        "id": ["007", "120", "8"],
        "x": [-2.5, None, float("inf")],
        "big": [2**60 + 1, -3, 4],
        "ok": [True, False, None],
        "day": [dt.date(2024, 1, 31), dt.date(1850, 2, 3), None],
        "at": [dt.datetime(2024, 1, 31, 9, 30), None, None],
        "say, what": ['a "b"', "c,\nd", "é"],
    }
    write_table(pl.DataFrame(columns), tmp_path / f"t{suffix}")
    assert cells(read_source(tmp_path / f"t{suffix}")) == columns


def test_formulas_stay_text_in_csv(tmp_path):
    harmless = ["-5", "-1,5", "+3e-2", "-", "a=b", "-12 %"]
    write_table(pl.DataFrame({"=name": pl.Series(FORMULAS, dtype=pl.Categorical), "n": harmless}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as file:
        first, second = zip(*csv.reader(file), strict=True)
    assert (first, second) == (tuple(f"'{cell}" for cell in ["=name", *FORMULAS]), ("n", *harmless))


def test_formulas_stay_text_in_a_workbook(tmp_path):
    texts = [*FORMULAS, "{=1+1}", "https://example.org"]
    write_table(pl.DataFrame({"=name": texts, "n": ["-2.50"] * 7 + ["NA"]}), tmp_path / "t.xlsx")
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    assert sheet.count("<v>-2.5</v>") == 7
    assert cells(read_source(tmp_path / "t.xlsx"))["=name"] == [text.strip() for text in texts]


def test_no_rows_leave_a_header(tmp_path):
    write_table(pl.DataFrame({"a": [1], "b": [[2]]}).head(0), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "a,b\n"


def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "t.xlsx").write_text("old")
    for name, message in (("t.xlsx", "no sheet holds"), ("t.doc", r"\.csv"), ("gone/t.csv", "cannot write")):
        with pytest.raises(InputError, match=message):
            write_table(pl.DataFrame({"a": ["x" * 40_000]}), tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.xlsx", "old")]


@pytest.mark.parametrize(("decimal", "values"), [(",", [1234, 2345]), (".", [1.234, 2.345])])
def test_a_thousands_point_never_becomes_a_decimal_one(tmp_path, decimal, values):
    options = ReadOptions(decimal=decimal)
    rows = original_rows(saved(tmp_path, "id;n\na;1.234\nb;2.345\n"), options, [True, True])
    for name in ("out.xlsx", "out.parquet", "out.csv"):
        write_table(rows, tmp_path / name)
        assert cells(read_source(tmp_path / name, options))["n"] == values


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_selected_rows_read_back_as_they_were_read(tmp_path, suffix):
    source = saved(tmp_path, "text,v,date\n=1+1,1.1,45322\n@bob,1.10,\n''-x,1.2,45325\n+44 (0)20,1.9,45326\n")
    write_table(original_rows(source, ReadOptions(), [True] * 4), tmp_path / f"out{suffix}")
    assert cells(read_source(tmp_path / f"out{suffix}")) == cells(read_source(source))
    assert cells(read_source(source))["text"] == ["=1+1", "@bob", "'-x", "+44 (0)20"]
