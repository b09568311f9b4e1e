"""Files as people save them give the table of the clean file, or a message that names the cause."""

import gzip
import io
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_models.base.errors import InputError
from symbolic_models.readers.options import ReadOptions
from symbolic_models.readers.source import original_rows, read_source, read_table
from tests.readers.reading import cells, kinds, read, saved
from tests.shared_data import shared

CLEAN = "name,size,town\nZoë,1.5,Köln\nBob,20,Oslo\nAnn,3.25,Köln\n"
EXPECTED = {"name": ["Zoë", "Bob", "Ann"], "size": [1.5, 20, 3.25], "town": ["Köln", "Oslo", "Köln"]}
SAME = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "big-endian utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Our people\n" + CLEAN,
    "padded title": "Our people,,\n,,\n" + CLEAN,
    "title with a comma": "People, by town\n\n" + CLEAN,
    "details": "Exported:,2024-01-02\nBy:,me\n\n" + CLEAN,
    "comments": "# one\n# two, three\n" + CLEAN.replace("Bob", "# later\nBob"),
    "groups above the names": "Who,What,\n" + CLEAN,
    "units": CLEAN.replace("Zoë", ",cm,\nZoë"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("town,", "town"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "padded": CLEAN.replace(",", " ,\u00a0"),
    "padded quotes": CLEAN.replace(",Köln", ', "Köln" '),
    "totals": CLEAN + "Total,24.75,\n",
    "totals without a label": CLEAN + ",24.75,\n",
    "footnotes": CLEAN + "\nSource: the census\nprovisional\n",
    "joined files": CLEAN.replace("Ann", "name,size,town\nAnn"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_same_as_the_clean_file(tmp_path, variant):
    assert cells(read(tmp_path, SAME[variant], "T.CSV")) == EXPECTED


@pytest.mark.parametrize("variant", ["title", "units", "totals", "footnotes", "joined files"])
def test_a_row_left_out_is_noted(tmp_path, variant):
    assert "left out" in read(tmp_path, SAME[variant]).notes[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("level\n1\n\n7\n9\n\n", {"level": [1, None, 7, 9]}),
        ('level\n2\n""\n', {"level": [2, None]}),
        ("Levels\n\nlevel\n3\n4\n", {"level": [3, 4]}),
        ("a,b\na,b\na,c\n", {"a": ["a", "a"], "b": ["b", "c"]}),
        ("full name\nAnn Lee\nBob Ray", {"full name": ["Ann Lee", "Bob Ray"]}),
        ("a,a,,a_2\nw,x,y,z\n", {"a": ["w"], "a_3": ["x"], "column3": ["y"], "a_2": ["z"]}),
        (",x\n5,p\n6,q\n", {"column1": [5, 6], "x": ["p", "q"]}),
        ("a,,c\nu,v,w\nx,y,z\n", {"a": ["u", "x"], "column2": ["v", "y"], "c": ["w", "z"]}),
        ("#,x\n5,p\n6,q\n", {"#": [5, 6], "x": ["p", "q"]}),
        ("#id,x\nu,p\nv,q\n", {"#id": ["u", "v"], "x": ["p", "q"]}),
        ("land,2019,2020\nNO,5,6\nSE,7,8\n", {"land": ["NO", "SE"], "2019": [5, 7], "2020": [6, 8]}),
        ("land,2019\nDK,5\nSE,7\n", {"land": ["DK", "SE"], "2019": [5, 7]}),
        ("firm,n\nShell,5\nBP,7\nTotal,4\n", {"firm": ["Shell", "BP", "Total"], "n": [5, 7, 4]}),
        ("who,n\na,1\nb,0\nc,0\n,1\n", {"who": ["a", "b", "c", None], "n": [True, False, False, True]}),
        ("who,n\nAnn,5\nBob van Dam,\n", {"who": ["Ann", "Bob van Dam"], "n": [5, None]}),
        ('a,b\n5" nail,"x\n""y"", z"\n', {"a": ['5" nail'], "b": ['x\n"y", z']}),
        ('a\tb\n"Al" Y\t3\n', {"a": ['"Al" Y'], "b": [3]}),
        ("a\tb\nr1\t5\t6\nr2\t7\t8\n", {"column1": ["r1", "r2"], "a": [5, 7], "b": [6, 8]}),
        ("id,tags\n5,a;b;c;d\n6,e;f;g;h\n", {"id": [5, 6], "tags": ["a;b;c;d", "e;f;g;h"]}),
        ("a;b\n1,5;2,5\n3,5;4,5\n", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        ("mass, kg;size, cm\n1,5;2,5\n3,5;4\n", {"mass, kg": [1.5, 3.5], "size, cm": [2.5, 4]}),
        ("a,b\n5,6\nNA,NA\n7,8\n", {"a": [5, None, 7], "b": [6, None, 8]}),
    ],
)
def test_awkward_but_sound(tmp_path, text, expected):
    assert cells(read(tmp_path, text)) == expected


def test_columns_lined_up_with_spaces(tmp_path):
    assert cells(read(tmp_path, '  a   b\n 10   "x y"\n200   z\n', "t.txt")) == {"a": [10, 200], "b": ["x y", "z"]}


def test_a_short_row_is_noted(tmp_path):
    table = read(tmp_path, "a,b,c\n5,6,7\n8,9\n2,3,4\n")
    assert cells(table)["c"] == [7, None, 4]
    assert "row 3 has fewer cells" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("a,b\n", "header but no rows"),
        ("a,b\n1,2\n3,4,5\n", "row 3: it has 3 cells, and the header has 2"),
        ("a,b\nx,y,z\nu,v\n", "row 2: it has 3 cells"),
        ("size\n1,5\n2,5\n", "--separator"),
        ('a,b\n1,"x\n2,y\n', "row 2: a cell opens with a quote"),
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", "--header-row 0"),
        ("x,o\no,x\nx,x\no,o\n", "--header-row 0"),
        (bytes(range(256)) * 4, "--encoding"),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (b"PAR1 broken PAR1", "cannot be read as Parquet"),
        (b"\x1f\x8b broken", "cannot read"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_options_settle_the_layout(tmp_path):
    assert cells(read(tmp_path, "5,a\n6,b\n", header_row=0)) == {"x0": [5, 6], "x1": ["a", "b"]}
    assert cells(read(tmp_path, "p,q\n\na,b\nx,y\n", header_row=3)) == {"a": ["x"], "b": ["y"]}
    assert cells(read(tmp_path, "size\n1,5\n2,5\n", separator="semicolon")) == {"size": [1.5, 2.5]}
    assert cells(read(tmp_path, "город\nОмск\n".encode("cp1251"), encoding="windows-1251")) == {"город": ["Омск"]}
    assert cells(read(tmp_path, CLEAN.encode("utf-8-sig"), encoding="utf-8-sig")) == EXPECTED


@pytest.mark.parametrize(
    "option", [{"separator": "::"}, {"decimal": ";"}, {"dates": "iso"}, {"header_row": -1}, {"encoding": "rot13"}]
)
def test_a_wrong_option_is_refused(option):
    with pytest.raises(InputError):
        ReadOptions(**option)


def test_a_wrong_path_is_named(tmp_path):
    saved(tmp_path, CLEAN, "people.csv")
    with pytest.raises(InputError, match=r"there is no file .*did you mean .*people\.csv"):
        read_source(tmp_path / "peple.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_source(tmp_path)
    with pytest.raises(InputError, match="there is no file"):
        read_source(CLEAN * 200)


def test_standard_input_can_be_read_again(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"id;n;x\n007;5;1,50\n008;6;2,0\n")))
    assert read_source("-").rows == 2
    assert original_rows("-", ReadOptions(), [True, False]).rows() == [("007", 5, "1,50")]


def test_a_clean_file_loads_nothing_slow(tmp_path):
    script = "import sys; from symbolic_models.readers.source import *; read_source(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, saved(tmp_path, CLEAN)], capture_output=True, text=True, check=True
    )
    assert {"clevercsv", "pandas", "pyarrow", "scipy", "fastexcel", "narwhals"}.isdisjoint(run.stdout.split())


def test_public_tables():
    mushroom, raw = read_source(shared("tables/mushroom.csv")), read_source(shared("tables/penguins_raw.csv"))
    assert (mushroom.rows, mushroom.notes, raw.rows, raw.notes) == (8124, (), 344, ())
    assert mushroom.columns["odor"].missing is None
    assert mushroom.columns["stalk-root"].missing.sum() == 2480
    assert [kinds(raw)[name] for name in ("Clutch Completion", "Date Egg", "Body Mass (g)")] == [
        "Boolean",
        "date",
        "integer",
    ]


PIECES = [*',,,;\t\n\n\n"# -%$(', "1", "0", "2.5", "1,234", "a", "NA", "yes", "Total", "03/04/2020", "inf", "é", "\r"]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table_or_a_message(tmp_path_factory, text):
    try:
        table = read(tmp_path_factory.getbasetemp(), text)
    except InputError as error:
        assert "t.csv" in str(error)
        assert "\n" not in str(error)
    else:
        assert {len(values) for values in cells(table).values()} == {table.rows}


def test_a_wide_table_under_a_long_preamble(tmp_path):
    names = [f"gene{at}" for at in range(3000)]
    rows = [[f"{row}.{at % 7}5" for at in range(3000)] for row in range(30)]
    lines = [*(f"# remark {at}" for at in range(25)), *map(",".join, [names, *rows])]
    (tmp_path / "wide.csv").write_text("\n".join(lines))
    table = read_table(tmp_path / "wide.csv")
    assert list(table.columns) == names
    assert table.columns["gene2999"].values.tolist() == [float(row[-1]) for row in rows]
