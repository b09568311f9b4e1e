"""Each column's kind, from all of its cells."""

import datetime as dt
import math
import random

import polars as pl
import pytest

from symbolic_models.base.errors import InputError
from symbolic_models.readers.source import read_table
from tests.readers.reading import cells, kinds, read, saved


def text_of(*columns, separator=","):
    rows = [["id", *"xyz"[: len(columns)]], *([f"r{at}", *row] for at, row in enumerate(zip(*columns, strict=True)))]
    return "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows)


JAN_31, FEB_3 = dt.date(2024, 1, 31), dt.date(2024, 2, 3)
COLUMNS = [
    ("TRUE|false|Yes|n|", "Boolean", [True, False, True, False, None]),
    ("0|1.0|NA", "Boolean", [False, True, None]),
    ("F|F", "text", ["F", "F"]),
    ("2.0|3|1e3|-", "integer", [2, 3, 1000, None]),
    ("9007199254740993|2.0", "integer", [2**53 + 1, 2]),
    ("99999999999999999999|2", "text", ["99999999999999999999", "2"]),
    ("+4915112345678|+4915112345679", "text", ["+4915112345678", "+4915112345679"]),
    ("007|120", "text", ["007", "120"]),
    ("none|some|NA|Na", "text", ["none", "some", None, "Na"]),
    ("+|-", "text", ["+", "-"]),
    ("1,234.5|20", "real", [1234.5, 20]),
    ("1.234,5|20", "real", [1234.5, 20]),
    ("1,234,567|1,234", "integer", [1234567, 1234]),
    ("1\u00a0234,5|1'000", "real", [1234.5, 1000]),
    ("12,34,567|5", "integer", [1234567, 5]),
    ("1.234|5.678", "real", [1.234, 5.678]),
    ("0,125|1,234", "real", [0.125, 1.234]),
    ("12.5%|7 %|0", "real", [12.5, 7, 0]),
    ("$1,200.50|-$3|($4.00)|$(5)", "real", [1200.5, -3, -4, -5]),
    ("3,50 €|12 €", "real", [3.5, 12]),
    ("1.5 kg|12 kg", "real", [1.5, 12]),
    ("36 months|60 months", "text", ["36 months", "60 months"]),
    ("$3|€4", "text", ["$3", "€4"]),
    ("−2.5|+.5|3.5-|１２", "real", [-2.5, 0.5, -3.5, 12]),
    ("inf|-Infinity|2|NaN|#DIV/0!", "real", [math.inf, -math.inf, 2, None, None]),
    ("10-19|20-29", "text", ["10-19", "20-29"]),
    ("1.2.10|1.3.11", "text", ["1.2.10", "1.3.11"]),
    ("2024-01-31|2024/2/3|", "date", [JAN_31, FEB_3, None]),
    ("31/01/2024|03/02/2024", "date", [JAN_31, FEB_3]),
    ("1/31/24|2/3/24", "date", [JAN_31, FEB_3]),
    ("03.02.2024|03.02.2024", "date", [FEB_3, FEB_3]),
    ("31 Jan 2024|February 3rd, 2024|03-FEB-24|Sat, 3 Feb 2024", "date", [JAN_31, FEB_3, FEB_3, FEB_3]),
    ("2024-01-31 00:00:00|2024-02-03T00:00", "date", [JAN_31, FEB_3]),
    ("1/31/2024 12:05 AM|2/3/2024 1:00:30.5 pm", "date",
     [dt.datetime(2024, 1, 31, 0, 5), dt.datetime(2024, 2, 3, 13, 0, 30, 500000)]),
    ("2024-01-31T10:00:00+05:30|2024-01-31T04:30Z", "date", [dt.datetime(2024, 1, 31, 4, 30)] * 2),
    ("1.1|1.10|1.2", "text", ["1.1", "1.10", "1.2"]),
    ("3.9|3.10|3.11|", "text", ["3.9", "3.10", "3.11", None]),
    ("1.5|1.50|2.25|3", "real", [1.5, 1.5, 2.25, 3]),
    ("1.1|1.10|1.2|1.05", "real", [1.1, 1.1, 1.2, 1.05]),
    ("1.1|1.10|1.2|1.25|1.3", "real", [1.1, 1.1, 1.2, 1.25, 1.3]),
    ("2.5|3.10|4.8", "real", [2.5, 3.1, 4.8]),
    ("$1.50|$-|$(3.00)", "real", [1.5, 0, -3]),
    (".5|.a|#NV|.", "real", [0.5, None, None, None]),
    ("ja|Nein", "Boolean", [True, False]),
    ("31. Januar 2024|03-févr-24|3 feb. 2024|31JAN2024:00:00:00", "date", [JAN_31, FEB_3, FEB_3, JAN_31]),
    ("45322|45325", "integer", [45322, 45325]),
    ("2024-01-31|45325|2024-01-31", "date", [JAN_31, FEB_3, JAN_31]),
    ("NA|", "text", [None, None]),
]  # fmt: skip


@pytest.mark.parametrize(("column", "kind", "values"), COLUMNS, ids=[case[0] for case in COLUMNS])
def test_kind_and_values(tmp_path, column, kind, values):
    table = read(tmp_path, text_of(column.split("|")))
    assert (kinds(table)["x"], cells(table)["x"]) == (kind, values)


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("AppVersion", "1.10|2.0|2.1", ["1.10", "2.0", "2.1"]),
        ("icd_code", "250.0|250.00|038.9", ["250.0", "250.00", "038.9"]),
        ("code_size", "250.0|250.00", [250, 250]),
        ("Order Date", "45322|45325|", [JAN_31, FEB_3, None]),
        ("created_at", "45322,4375|45325", [dt.datetime(2024, 1, 31, 10, 30), dt.datetime(2024, 2, 3)]),
        ("sales_to_date", "45322|45325", [45322, 45325]),
        ("date", "19753|19756", [19753, 19756]),
    ],
)
def test_a_name_tells_codes_and_dates_from_numbers(tmp_path, name, column, values):
    text = f"id;{name}\n" + "".join(f"r{at};{cell}\n" for at, cell in enumerate(column.split("|")))
    assert cells(read(tmp_path, text))[name] == values


def test_versions_and_measurements_at_random(tmp_path):
    rng = random.Random(0)
    for _ in range(20):
        versions = [f"{major}.{minor}" for major in (1, 2) for minor in range(rng.randrange(11, 80))]
        middle, spread = rng.uniform(1, 50), rng.choice([0.1, 0.3, 5])
        sizes = [f"{abs(rng.gauss(middle, spread)):.{rng.choice([1, 2])}f}" for _ in versions]
        assert cells(read(tmp_path, text_of(versions, sizes)))["x"] == versions
        assert cells(read(tmp_path, text_of(sizes)))["x"] == list(map(float, sizes))
    assert cells(read(tmp_path, text_of(["1.1", "1.10", "1.2"]), decimal="point"))["x"] == [1.1, 1.1, 1.2]


def test_spellings_are_kept(tmp_path):
    columns = read(tmp_path, text_of(["NA", "", "EU"], ["Yes", "No", "Yes"], ["0", "1", "1"])).columns
    assert [columns[name].labels for name in "xyz"] == [("", "EU", "NA"), ("No", "Yes"), ("0", "1")]
    assert columns["x"].missing.tolist() == [True, True, False]
    assert columns["x"].values.itemsize == 1


def test_missing_replaces_the_markers(tmp_path):
    table = read(tmp_path, text_of(["NA", "EU", "unknown"], ["-999.0", "", "2.5"]), missing="unknown, -999")
    assert (cells(table)["x"], cells(table)["y"]) == (["NA", "EU", None], [None, None, 2.5])


@pytest.mark.parametrize(
    ("column", "separator", "option", "choices"),
    [
        ("1,234", ",", "decimal", {"point": 1234, "comma": 1.234}),
        ("1.234", ";", "decimal", {"point": 1.234, "comma": 1234}),
        ("03/02/2024", ",", "dates", {"day-first": FEB_3, "month-first": dt.date(2024, 3, 2)}),
    ],
)
def test_an_ambiguity_names_its_option(tmp_path, column, separator, option, choices):
    text = text_of([column], separator=separator)
    with pytest.raises(InputError, match=f'row 2: "{column}" in `x` could be .* --{option}'):
        read(tmp_path, text)
    for choice, value in choices.items():
        assert cells(read(tmp_path, text, **{option: choice}))["x"] == [value]


@pytest.mark.parametrize(
    ("doubtful", "telling", "value"),
    [("1,234", "2.5", 1234), ("1,234", "2,5", 1.234), ("1.234", "2,5", 1234), ("03/02/2024", "31/01/2024", FEB_3)],
)
def test_another_column_settles_it(tmp_path, doubtful, telling, value):
    assert cells(read(tmp_path, text_of([doubtful], [telling])))["x"] == [value]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("1.5|2.5|about 3", "row 4: \"about 3\" in `x` is not a number.*--missing 'about 3'"),
        ("1.5|2.5|3,5", '"3,5" in `x` is not a number'),
        ("2024-01-31|2024-02-03|2024-02-30", '"2024-02-30" in `x` is not a date'),
        ("31/01/2024|01/31/2024", "one order"),
    ],
)
def test_a_stray_cell_among_measurements_is_an_error(tmp_path, column, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text_of(column.split("|")))


@pytest.mark.parametrize(
    ("column", "remark"),
    [("2|3|4|5more", '"5more" in `x` is not a number'), ("12%|0.3", "mixes units"), ("male|Male", "different values")],
)
def test_doubtful_categories_are_noted(tmp_path, column, remark):
    table = read(tmp_path, text_of(column.split("|")))
    assert kinds(table)["x"] == "text"
    assert remark in table.notes[0]


def test_new_rows_are_typed_like_the_old(tmp_path):
    old = read(tmp_path, "id,n,r,ok,day,gone\nA7,5,2.5,y,2024-01-31,\nB8,6,3,n,2024-02-03,\n")
    new = read_table(saved(tmp_path, "id,n,r,ok,day,gone\n12,1,2,n,,4.5\n"), like=old)
    assert kinds(new) == kinds(old) | {"gone": "real"}
    assert cells(new) == {"id": ["12"], "n": [1], "r": [2], "ok": [False], "day": [None], "gone": [4.5]}
    framed = read_table(pl.DataFrame({"id": [12.0], "n": ["03"], "r": [None], "ok": [None]}), like=old)
    assert cells(framed) == {"id": ["12"], "n": [3], "r": [None], "ok": [None]}
    assert kinds(framed) == {"id": "text", "n": "integer", "r": "real", "ok": "Boolean"}
    empty = read_table(saved(tmp_path, "id,n,r,ok,day\n"), like=old)
    assert kinds(empty).items() <= kinds(old).items()
    with pytest.raises(InputError, match='"few" in `n` is not a number'):
        read_table(saved(tmp_path, "id,n\nx,few\n"), like=old)


@pytest.mark.parametrize(("marks", "separator"), [(",.", ","), (".,", ";"), (" ,", "\t"), ("'.", ";")])
def test_random_amounts_come_back(tmp_path, marks, separator):
    rng = random.Random(0)
    numbers = [round(rng.uniform(-1, 1) * 10 ** rng.randrange(9), 2) for _ in range(500)]
    spelled = [f"{number:,.2f}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert cells(read(tmp_path, text_of(spelled, separator=separator)))["x"] == numbers


@pytest.mark.parametrize("shape", ["%d/%m/%Y %H:%M", "%m-%d-%Y %I:%M %p", "%a %d %B %Y %H:%M", "%b %d, %Y, %H:%M"])
def test_random_times_come_back(tmp_path, shape):
    rng = random.Random(0)
    times = [dt.datetime(1900, 1, 1) + dt.timedelta(minutes=rng.randrange(10**8)) for _ in range(500)]
    assert cells(read(tmp_path, text_of([time.strftime(shape) for time in times])))["x"] == times
