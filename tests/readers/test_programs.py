"""What R, pandas, Stata, spreadsheets and Spark save gives the table of the clean file."""

import bz2
import datetime as dt
import lzma
import random

import pandas as pd
import pytest
import xlsxwriter

import symbolic_models as sm
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import load
from symbolic_models.knowledge.saving import save
from symbolic_models.readers.listing import read_listing
from symbolic_models.readers.source import read_source
from tests.readers.reading import cells, read, saved

CLEAN = {"a": [1.5, 2.5, 4.5], "b": ["x y", "z", "z"]}
FRAME = pd.DataFrame(CLEAN)
SAME = {
    "write.csv.csv": '"","a","b"\n"1",1.5,"x y"\n"2",2.5,"z"\n"3",4.5,"z"\n',
    "write.csv2.csv": '"";"a";"b"\n"1";1,5;"x y"\n"2";2,5;"z"\n"3";4,5;"z"\n',
    "write.table.txt": '"a" "b"\n"1" 1.5 "x y"\n"2" 2.5 "z"\n"3" 4.5 "z"\n',
    "write.table.csv": '"a" "b"\n"1" 1.5 "x y"\n"2" 2.5 "z"\n"3" 4.5 "z"\n',
    "write.table with commas.csv": '"a","b"\n"1",1.5,"x y"\n"2",2.5,"z"\n"3",4.5,"z"\n',
    "index.csv": FRAME.to_csv(),
    "shuffled index.csv": FRAME.set_axis([7, 2, 40]).to_csv(),
    "index read and saved again.csv": FRAME.rename_axis("Unnamed: 0").to_csv(),
    "index.md": "|   | a | b |\n|--:|--:|:--|\n| 0 | 1.5 | x y |\n| 1 | 2.5 | z |\n| 2 | 4.5 | z |\n",
    "savetxt.txt": '# a b\n1.5 "x y"\n2.5 z\n4.5 z\n',
    "single quotes.csv": "'a','b'\n'1.5','x y'\n'2.5','z'\n'4.5','z'\n",
    "single quotes where needed.csv": "a,b\n1.5,'x y'\n2.5,z\n4.5,z\n",
    "qualtrics.csv": 'a,b\nHow much?,Who?\n"{""ImportId"":""1""}","{""ImportId"":""2""}"\n1.5,x y\n2.5,z\n4.5,z\n',
    "t.csv.bz2": bz2.compress(FRAME.to_csv(index=False).encode()),
    "t.csv.xz": lzma.compress(FRAME.to_csv(index=False).encode()),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "records with no suffix": FRAME.to_json(orient="records"),
    "wrapped.json": FRAME.to_json(orient="table", index=False),
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_the_clean_file(tmp_path, name):
    assert cells(read(tmp_path, SAME[name], name)) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n,w\n2,'x, y'\n3,'O''Neil'\n4,z\n", {"n": [2, 3, 4], "w": ["x, y", "O'Neil", "z"]}),
        ("n,w\n2,'it\\'s'\n3,'z'\n", {"n": [2, 3], "w": ["it's", "z"]}),
        ("v,w\n'90s,rockin'\na,b\nc,d\n", {"v": ["'90s", "a", "c"], "w": ["rockin'", "b", "d"]}),
        ("n,w\n2,'tis\n3,'Heroes'\n", {"n": [2, 3], "w": ["'tis", "'Heroes'"]}),
        (",w\n2019,a\n2020,b\n", {"column1": [2019, 2020], "w": ["a", "b"]}),
        (",w\n1,a\n1,b\n2,c\n", {"column1": [1, 1, 2], "w": ["a", "b", "c"]}),
        (",0,1\n0,1.5,2\n1,2.5,3\n", {"0": [1.5, 2.5], "1": [2, 3]}),
        (",v,v\n,mean,max\ng,,\nx,2,3\ny,4,5\n", {"g": ["x", "y"], "v_mean": [2, 4], "v_max": [3, 5]}),
        ("g,Size,\n,min,max\nx,2,3\ny,4,5\n", {"g": ["x", "y"], "Size_min": [2, 4], "Size_max": [3, 5]}),
        (
            ",Size,,Mass,\ng,min,max,min,top\nx,2,3,4,5\ny,6,7,8,9\n",
            {"g": ["x", "y"], "Size_min": [2, 6], "max": [3, 7], "Mass_min": [4, 8], "top": [5, 9]},
        ),
    ],
)
def test_quotes_indexes_and_headers_of_several_rows(tmp_path, text, expected):
    assert cells(read(tmp_path, text)) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("votes.data", "red,n,y,?\nred,n,y,n\nblue,y,y,n\nblue,n,n,y\n", "--header-row 0"),
        ("t.csv", "a,b\nx,1\ny,2\n\nc,d\nu,3\nv,4\n", "row 5: another table"),
        ("t.txt", "# made by me\n1.5 2\n2.5 3\n", "--header-row 0"),
        ("t.dta", "", "is a Stata file; save its table as CSV"),
        ("t.xls", "<table><tr><td>1</td></tr></table>", "is HTML or XML"),
        ("t.json", FRAME.to_json(), "records"),
    ],
)
def test_refusals(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name)


@pytest.mark.parametrize(
    "text", ["n\nZoë\n", "x\n“a” – b\n", "SÃO,É\n", "p ∧ q ⊆ ¬r ᶜ\n", "a\n" * 150_000 + "é\n"], ids=len
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_short_texts_and_late_accents_are_decoded(tmp_path, text, encoding):
    data = text.encode(encoding, "ignore")
    assert read_listing(saved(tmp_path, data))[-1] == data.decode(encoding).split("\n")[-2].strip()


def test_a_listing_may_be_a_json_list(tmp_path):
    assert read_listing(saved(tmp_path, '[\n "a",\n "b c"\n]\n')) == ["a", "b c"]


def test_a_saved_family_keeps_elements_that_look_like_punctuation(tmp_path):
    elements = {"# x", "b,", "'q'", 'say "hi"', "[", "z"}
    save(load({"a": elements, "b": {"z"}}), tmp_path / "k.rules")
    assert sm.select("a", tmp_path / "k.rules").count == len(elements)


def test_folders_of_parquet(tmp_path):
    FRAME.to_parquet(tmp_path / "parts", partition_cols=["b"])
    saved(tmp_path / "parts", "", "_SUCCESS")
    saved(tmp_path / "parts", "sum", ".part-0.parquet.crc")
    assert cells(read_source(tmp_path / "parts")) == CLEAN


def test_durations_and_unformatted_dates_in_a_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["took", "end"])
        sheet.write_column(1, 0, [1.5, 0.25, 80.5], book.add_format({"num_format": "[h]:mm"}))
        sheet.write_column(1, 1, [dt.date(2024, 2, 3), 45322, dt.date(2024, 2, 4)])
    assert cells(read_source(tmp_path / "t.xlsx")) == {
        "took": ["36:00:00", "06:00:00", "1932:00:00"],
        "end": [dt.date(2024, 2, 3), dt.date(2024, 1, 31), dt.date(2024, 2, 4)],
    }


def test_columns_read_together_are_as_each_alone(tmp_path):
    rng = random.Random(0)
    pools = [
        ["2.5", "3", "NA"],
        ["1.234", "2.345"],
        ["AA", " AB", "AB", ""],
        ["yes", "No", "-"],
        ["1.1", "1.10", "1.9"],
    ]
    columns = {f"c{at}": rng.choices(rng.choice(pools), k=6) for at in range(40)}

    def table(names):
        rows = [["id", *names], *([f"r{row}", *(columns[name][row] for name in names)] for row in range(6))]
        return cells(read(tmp_path, "\n".join(map("\t".join, rows))))

    together = table(columns)
    assert all(together[name] == table([name])[name] for name in columns)
