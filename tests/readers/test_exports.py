"""Tables as other programs export them, and what is read from one table in the light of another."""

import datetime as dt
import pickle
import sqlite3

import pytest

import symbolic_models as sm
from symbolic_models.readers.source import read_table
from tests.readers.reading import cells, read, saved

PLAIN = {"n": ["a", "b", "c", "d"], "v": [1, 2, 6, 3]}


@pytest.mark.parametrize(
    "text",
    [
        "| n | v |\n|:--|--:|\n| a | 1 |\n| b | 2 |\n| c | 6 |\n| d | 3 |\n",
        " n | v \n---+---\n a | 1\n b | 2\n c | 6\n d | 3\n(4 rows)\n",
        "+---+---+\n| n | v |\n+---+---+\n| a | 1 |\n| b | 2 |\n| c | 6 |\n| d | 3 |\n+---+---+\n",
        '"n,v"\n"a,1"\n"""b"",2"\n"c,6"\n"d,3"\n',
        "n,v\na,1\nb,2\nc,6\nd,3\nAverage,3\n",
        "n,v\na,1\nb,2\nc,6\nd,3\nTotal,12\nMean,3\n",
        "n,v\na,1\nb,2\nEast Total,3\nc,6\nd,3\nWest Total,9\nGrand Total,12\n",
    ],
    ids=["markdown", "psql", "mysql", "rows in quotes", "mean", "total and mean", "subtotals"],
)
def test_what_surrounds_the_data_is_left_out(tmp_path, text):
    assert cells(read(tmp_path, text)) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "grade,v\nGood,3\nAverage,2\nPoor,1\nAverage,2\n",
        "grade,v\nGood,9\nFair,7\nPoor,1\nAverage,4\n",
        "test,v\nUrea,3\nIron,2\nBilirubin total,1\nSodium,2\n",
        '"Name, first"\n"Curie, Marie"\n"Bohr, Niels"\n"Wu, Chien"\n"Born, Max"\n',
    ],
)
def test_rows_that_only_look_like_that_are_kept(tmp_path, text):
    table = read(tmp_path, text)
    assert (table.rows, len(table.columns)) == (4, 1 if text[0] == '"' else 2)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("price, net;mass, kg\n1,5;2,5\n2,5;3,1\n", [1.5, 2.5]),
        ('a,b\n"say \\"hi\\"",1\n"x",2\n', ['say "hi"', "x"]),
        ('a,b\n"C:\\dir\\",1\n"x",2\n', ["C:\\dir\\", "x"]),
        ('a,b\n="007",1\n="012",2\n', ["007", "012"]),
        ("a,b\n1.2kg,1\n3kg,2\n", [1.2, 3]),
        ("a,b\n1.2k,1\n3k,2\n", ["1.2k", "3k"]),
        ("a,b\n1.5,1\nUnknown,2\n-,3\n#N/A,4\nn/a,5\n", [1.5, None, None, None, None]),
        ("a,b\n2024-01-02,1\n0000-00-00,2\n", [dt.date(2024, 1, 2), None]),
        ("a,b\nyes,1\nunknown,2\nno,3\n", ["yes", "unknown", "no"]),
    ],
)
def test_cells(tmp_path, text, first):
    assert next(iter(cells(read(tmp_path, text)).values())) == first


def test_new_rows_follow_the_conventions_of_the_old(tmp_path):
    formula = sm.select('x < 2 and day < "2024-03-01"', saved(tmp_path, "x;day\n1,5;31/01/2024\n")).formula
    new = saved(tmp_path, "x;day\n1,234;03/02/2024\n1.234;03/02/2024\n", "new.csv")
    for each in (formula, pickle.loads(pickle.dumps(formula))):
        assert each.evaluate(new).tolist() == [True, False]


@pytest.mark.parametrize(("old", "new"), [("x;y\n1,5;a\n", "x,y\n1.234,a\n"), ("x,y\n1.5,a\n", "x;y\n1,234;a\n")])
def test_new_rows_from_another_program_are_not_guessed(tmp_path, old, new):
    with pytest.raises(sm.InputError, match="--decimal"):
        read_table(saved(tmp_path, new, "new.csv"), like=read(tmp_path, old))


def test_sql_finds_every_spelling_of_a_boolean(tmp_path):
    words = ["true", "true", " Yes ", "WAHR", "1", "no", "no", "Falsch", "n ", "NA"]
    path = saved(tmp_path, "id,ok\n" + "".join(f"{at},{word}\n" for at, word in enumerate(words, 1)))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE t (id, ok)")
    database.executemany("INSERT INTO t VALUES (?, ?)", enumerate(words, 1))
    for text, ids in (("ok", [1, 2, 3, 4, 5]), ("ok == false", [6, 7, 8, 9]), ("ok is missing", [10])):
        condition = sm.select(text, path).formula.to_sql()
        assert [row[0] for row in database.execute(f"SELECT id FROM t WHERE {condition}")] == ids


@pytest.mark.parametrize("universe", ['table("t.csv", key="n")', 'table("t.csv")', "n in 1..2"])
def test_a_relation_may_be_empty(tmp_path, universe):
    saved(tmp_path, "n,v\na,1\nb,2\n")
    saved(tmp_path, "from,to\n", "links.csv")
    rules = saved(tmp_path, f'universe {universe}\nrelation links = table("links.csv")\n', "r.rules")
    assert sm.select("not any(links(self, p) for p in universe)", rules).count == 2
