"""Conditions on tables and set families."""

import datetime as dt
import tracemalloc

import numpy as np
import pytest

from symbolic_models.base.columns import Column, Kind, SetFamily, Table
from symbolic_models.base.errors import InputError
from symbolic_models.formula.nodes import Name
from symbolic_models.language.parser import parse_formula
from symbolic_models.universe.choose import family_universe, table_universe

SECOND = np.array([False, True, False, False])
COLUMNS = [
    Column("id", Kind.TEXT, np.arange(4), SECOND, ("8", "NA", "b", "a")),
    Column("level", Kind.INTEGER, np.array([1, 0, 7, 9], np.uint8), SECOND),
    Column("dose", Kind.REAL, np.array([0.5, np.nan, 2.0, -1.0]), SECOND),
    Column("code", Kind.TEXT, np.array([0, 1, 2, 0]), np.array([False, True, True, False]), ("a", "NA", "")),
    Column("alive", Kind.BOOLEAN, np.array([True, True, False, True]), SECOND, ("no", "yes")),
    Column("born", Kind.DATE, np.array(["2020-01-01", "NaT", "2021-06-30", "1969-12-31"], "datetime64[D]"), SECOND),
]
TABLE = Table({column.name: column for column in COLUMNS}, 4)


@pytest.mark.parametrize(
    ("formula", "rows"),
    [
        ("level <= 3", [1]),
        ("not level > 3", [1, 2]),
        ("level != 7", [1, 2, 4]),
        ("level is missing", [2]),
        ("level - 5 < 0", [1]),
        ("level * 100 > 800.5", [4]),
        ("level < 1000", [1, 3, 4]),
        ("10 / level > 5", [1]),
        ("(level + dose) is missing", [2]),
        ("dose in 0..2", [3]),
        ('code == "NA"', [2]),
        ('code in {"a", "zebra"}', [1, 4]),
        ("code is missing", [2, 3]),
        (f"code in {set(map(str, range(20))) | {'NA', ''}}", [2]),
        ('code < "b"', [1, 4]),
        ("code == id", [4]),
        ("alive", [1, 4]),
        ("not alive", [2, 3]),
        ("alive == false", [3]),
        ("alive == 1", [1, 4]),
        ('alive == "no"', [3]),
        ('alive == "TRUE"', [1, 4]),
        ('born >= "2020-01-01"', [1, 3]),
        ('"2020-01-01T00:00:01" > born', [1, 4]),
        ('min(born, "2020-01-01") == born', [1, 4]),
        ('born in "2020-01-01".."2020-12-31"', [1]),
        ("self in {2, 3}", [2, 3]),
    ],
)
def test_conditions(formula, rows):
    assert table_universe(TABLE).extension(parse_formula(formula)).members() == rows


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("code == 3", "put 3 in quotes"),
        ('level == "7"', "write 7 without quotes"),
        ('born < "June"', "where a date is needed"),
        ('alive == "maybe"', '"no" or "yes"'),
        ("level", "where a condition is needed"),
        ("code + 1 > 2", "`code` is text"),
        ("log(dose) > 0", "no real number for row 4"),
        ("1 / (level - 7) > 0", "division by zero for row 3"),
    ],
)
def test_mistakes(formula, words):
    with pytest.raises(InputError, match=words):
        table_universe(TABLE).extension(parse_formula(formula))


def test_keys():
    universe = table_universe(TABLE, "id")
    dataset, outside = universe.listing(["a", 8, "NA", "c"])
    assert (dataset.members(), outside) == (["8", "NA", "a"], ["c"])
    positions = universe.positions(Column("", Kind.INTEGER, np.array([9, 8])))
    assert [positions.cell(0), positions.cell(1)] == [None, 0]
    for key, words in [("alive", "missing in row 2"), ("Id", "did you mean `id`")]:
        with pytest.raises(InputError, match=words):
            table_universe(TABLE, key)
    with pytest.raises(InputError, match='"a" in both row 1 and row 2'):
        table_universe(TABLE.take(np.array([0, 3])), "code")


def test_values():
    universe = table_universe(TABLE)
    for term, cells in [
        ("level * 100", [100, None, 700, 900]),
        ('max(born, "2020-01-01")', [dt.date(2020, 1, 1), None, dt.date(2021, 6, 30), dt.date(2020, 1, 1)]),
        ('"x"', ["x"] * 4),
    ]:
        assert list(map(universe.values(parse_formula(term)).cell, range(4))) == cells


def test_no_rows():
    assert table_universe(TABLE.take(np.zeros(0, int))).extension(parse_formula('level > 1 or code < "b"')).is_empty


def test_a_family_stays_sparse():
    sets = {f"s{i}": np.arange(i, 1_000_000, 50_000) for i in range(2_000)}
    tracemalloc.start()
    universe = family_universe(SetFamily(range(1_000_000), sets))
    dataset = universe.extension(Name("s7"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert dataset.members() == sets["s7"].tolist()
    assert peak < 2_000_000
