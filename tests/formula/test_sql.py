"""Exported SQL selects the rows that a naive evaluator does."""

import datetime as dt
import random
import sqlite3

import numpy as np
import pytest

from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import substitute
from symbolic_models.formula.printing import to_text
from symbolic_models.formula.sql.dialects import DIALECTS
from symbolic_models.formula.sql.writing import term_sql, to_sql
from symbolic_models.language.parser import parse_formula
from tests.formula.naive import Marker, holds, random_formula, value

ODD = 'the "odd" `one`]; --'
WORDS = ("", "NA", "a", "A", "it's", "b\\", "z\n%")
EMPTY = Marker("")
DAY, NOON = dt.datetime(2020, 2, 29), dt.datetime(2020, 2, 29, 12)

# For each column: its SQL type, then each cell as it is stored and as it is meant.
CELLS = {
    "i": ("INTEGER", [(k, k) for k in (-7, -2, 0, 1, 3, 8, None)]),
    "j": ("INTEGER", [(k, k) for k in (-3, -1, 2, 5, None)]),
    "r": ("DOUBLE", [(k, k) for k in (-2.5, 0.25, 0.3, 2.0, 3.0, None)]),
    "code": ("TEXT", [(None, EMPTY), ("", EMPTY), ("NA", Marker("NA")), *((word, word) for word in WORDS[2:])]),
    ODD: ("TEXT", [(None, EMPTY), ("a", "a"), ("it's", "it's")]),
    "flag": ("BOOLEAN", [(True, True), (False, False), (None, None)]),
    "bit": ("INTEGER", [(1, True), (0, False), (None, None)]),
    "smoker": ("TEXT", [("yes", True), ("Y", True), ("no", False), ("?", None), (None, None)]),
    "said": ("TEXT", [("True", True), ("False", False), ("1", True), (None, None)]),
    "day": ("TIMESTAMP", [("2020-02-29", DAY), (str(DAY), DAY), ("2020-02-29T12:00:00", NOON), (None, None)]),
}
NOTHING = np.zeros(0)
COLUMNS = {
    column.name: column
    for column in (
        Column("i", Kind.INTEGER, NOTHING),
        Column("j", Kind.INTEGER, NOTHING),
        Column("r", Kind.REAL, NOTHING),
        Column("code", Kind.TEXT, np.arange(len(WORDS)), np.arange(len(WORDS)) < 2, WORDS),
        Column(ODD, Kind.TEXT, np.arange(2), None, ("a", "it's")),
        Column("flag", Kind.BOOLEAN, NOTHING),
        Column("bit", Kind.BOOLEAN, NOTHING, None, ("0", "1")),
        Column("smoker", Kind.BOOLEAN, NOTHING, None, ("no", "yes")),
        Column("said", Kind.BOOLEAN, NOTHING, None, ("False", "True")),
        Column("day", Kind.DATE, NOTHING),
    )
}
BOOLEANS = ("flag", "bit", "smoker", "said")
SIGNS = ("==", "<", "<=", ">", ">=")


def fill(database):
    """Make the table `t`, and return its rows as they are meant."""
    rng = random.Random(0)
    rows = [[rng.choice(cells) for _, cells in CELLS.values()] for _ in range(60)]
    header = ", ".join(f"{DIALECTS['sqlite'].quote_name(name)} {kind}" for name, (kind, _) in CELLS.items())
    database.execute(f"CREATE TABLE t (id INTEGER, {header})")
    stored = [[place, *(cell for cell, _ in row)] for place, row in enumerate(rows)]
    database.executemany(f"INSERT INTO t VALUES (?{', ?' * len(CELLS)})", stored)
    return [{name: meant for name, (_, meant) in zip(CELLS, row, strict=True)} for row in rows]


def selected(database, condition):
    return [row[0] for row in database.execute(f"SELECT id FROM t WHERE {condition} ORDER BY id").fetchall()]


def random_term(rng, depth=2):
    if depth == 0 or rng.random() < 0.3:
        return parse_formula(rng.choice(["i", "i", "j", "r", "-3", "2", "0.5", "-1.5"]))
    left, right = random_term(rng, depth - 1), random_term(rng, depth - 1)
    return rng.choice(
        [
            n.Arithmetic(rng.choice("+-*"), left, right),
            n.Arithmetic(rng.choice(["//", "%"]), left, parse_formula(rng.choice(["j", "-2", "3", "0.5", "0.1"]))),
            n.Arithmetic("/", left, n.Literal(rng.choice([2, -4]))),
            n.Arithmetic("**", left, n.Literal(2)),
            n.Arithmetic("+", left, n.Name(rng.choice(BOOLEANS))),
            n.Arithmetic("*", n.Compare(">", left, n.Literal(0)), right),
            n.Negative(left),
            n.Call("abs", (left,)),
            n.Call(rng.choice(["min", "max"]), (left, right)),
        ]
    )


def random_condition(rng):
    text, boolean, sign = n.Name(rng.choice(["code", ODD])), n.Name(rng.choice(BOOLEANS)), rng.choice(SIGNS)
    words = [n.Literal(word) for word in rng.sample(WORDS, 3)]
    term, k = random_term(rng), n.Variable("k")
    over = ("k", n.Range(n.Literal(-1), n.Literal(rng.randint(-2, 2))), n.Not(n.Compare("==", k, n.Name("j"))))
    return rng.choice(
        [
            boolean,
            n.Literal(rng.random() < 0.5),
            n.Compare("==", boolean, rng.choice([n.TRUE, n.FALSE, n.Literal(1), n.Literal(2), n.Name("flag")])),
            n.Compare(sign, term, random_term(rng)),
            n.Compare(sign, term, random_term(rng)),
            n.Compare(sign, text, rng.choice([words[0], n.Name("code")])),
            n.Compare(sign, n.Name("day"), n.Literal(rng.choice(["2020-02-29", "2020-02-29T12:00", "2020-03-01"]))),
            n.Member(text, n.Listing(tuple(words[: rng.randint(0, 3)]))),
            n.Member(term, n.Listing((n.Literal(1), n.Literal(-2.5), n.Name("j")))),
            n.Member(term, n.Range(n.Literal(-2), n.Literal(3))),
            n.Missing(rng.choice([text, boolean, term, n.Name("day")])),
            n.Quantifier(rng.choice(["all", "any"]), *over, n.Compare(sign, term, k)),
            n.Compare(sign, n.Quantifier("count", *over, n.Compare("<", k, term)), n.Literal(1)),
            n.Compare(sign, n.Quantifier("sum", *over, n.Arithmetic("*", k, term)), n.Literal(1)),
        ]
    )


def check_random_formulas(database, dialect, count):
    rows, rng = fill(database), random.Random(1)
    for _ in range(count):
        formula = random_formula(rng, random_condition, rng.randint(0, 2))
        expected = [place for place, row in enumerate(rows) if holds(formula, row)]
        assert selected(database, to_sql(formula, dialect, COLUMNS)) == expected, to_text(formula)


def test_sqlite_selects_the_same_rows():
    check_random_formulas(sqlite3.connect(":memory:"), "sqlite", 500)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("i > 3 and flag", '"i" > 3 AND "flag"'),
        ("not (i > 3)", '"i" <= 3 OR "i" IS NULL'),
        ("not (2 < i <= 5)", '"i" <= 2 OR "i" IS NULL OR "i" > 5'),
        ('code != "a" and code != "A"', """"code" NOT IN ('A', 'a') OR "code" IS NULL"""),
        ("code is missing", """"code" IS NULL OR "code" IN ('', 'NA')"""),
        ("bit == 0 or (bit and r < 2e-8)", """"bit" = 0 OR ("bit" = 1 AND "r" < 2e-8)"""),
        ("(i, j) in {(1, 2), (3, 4)}", '("i" = 1 AND "j" = 2) OR ("i" = 3 AND "j" = 4)'),
        ("true", "1 = 1"),
    ],
)
def test_it_reads_well(formula, expected):
    assert to_sql(parse_formula(formula), columns=COLUMNS) == expected


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("PostgreSQL", r'''"a""]`" = 'it''s\' AND "p"'''),
        ("mysql", r"""`a"]``` = 'it''s\\' AND `p`"""),
        ("sqlserver", r"""[a"]]`] = N'it''s\' AND [p] = 1"""),
        ("bigquery", r"""`a"]\`` = 'it\'s\\' AND `p`"""),
        ("snowflake", r'''"a""]`" = 'it''s\\' AND "p"'''),
    ],
)
def test_each_dialect_quotes_in_its_own_way(dialect, expected):
    assert to_sql(n.And((n.Compare("==", n.Name('a"]`'), n.Literal("it's\\")), n.Name("p"))), dialect) == expected


@pytest.mark.parametrize(
    ("dialect", "formula", "expected"),
    [
        ("postgres", "i * j > 0", 'CAST("i" AS BIGINT) * CAST("j" AS BIGINT) > 0'),
        ("mysql", "i - 2 < 0", "CAST(`i` AS SIGNED) - 2 < 0"),
        ("postgres", "0.1 * i == 0.3", '0.1 * CAST("i" AS DOUBLE PRECISION) = 0.3'),
        ("duckdb", "r > 0.30000000000000004", '"r" > 0.30000000000000004e0'),
        ("duckdb", "log(r) > 1", 'LN(CASE WHEN "r" > 0 THEN CAST("r" AS DOUBLE PRECISION) END) > 1'),
        ("mysql", 'code > "a"', "NULLIF(NULLIF(CAST(CONVERT(`code` USING utf8mb4) AS BINARY), ''), 'NA') > 'a'"),
        ("postgres", '"A" > "a"', "1 = 0"),
    ],
)
def test_a_database_is_not_left_to_its_own_types_and_collations(dialect, formula, expected):
    assert to_sql(parse_formula(formula), dialect, COLUMNS) == expected


@pytest.mark.parametrize(
    ("formula", "same"),
    [
        ('max(day, "2020-02-29 06:00") == "2020-02-29T12:00"', 'day == "2020-02-29 12:00"'),
        ("(i + 1000000) ** 3 % 2 == 1", "i % 2 == 1"),
        ("min(r, 1) / 2 == 0.5", "r >= 1"),
        ("r > 0 and log(r) < 0", "0 < r < 1"),
        ("i >= 0 and sqrt(i) > 1 and i ** 0.5 < 2", "i == 3"),
        ("r ** j < 0", "r < 0 and j % 2 == 1"),
    ],
)
def test_functions_of_dates_and_numbers(formula, same):
    database = sqlite3.connect(":memory:")
    expected = [place for place, row in enumerate(fill(database)) if holds(parse_formula(same), row)]
    assert selected(database, to_sql(parse_formula(formula), columns=COLUMNS)) == expected != []


def test_columns_need_not_be_known():
    database = sqlite3.connect(":memory:")
    rows = fill(database)
    formula = parse_formula("not flag xor i // j % 3 == 1")
    assert selected(database, to_sql(formula)) == [place for place, row in enumerate(rows) if holds(formula, row)]


def test_a_term_gives_its_values():
    database = sqlite3.connect(":memory:")
    rows, term = fill(database), parse_formula("i // j + smoker")
    found = database.execute(f"SELECT {term_sql(term, columns=COLUMNS)} FROM t ORDER BY id").fetchall()
    assert found == [(value(term, row),) for row in rows]


def test_a_long_junction_is_not_too_deep_for_sqlite():
    database = sqlite3.connect(":memory:")
    rows = fill(database)
    formula = n.Or(tuple(n.Compare(">", n.Name("i"), n.Literal(k)) for k in range(3000)))
    assert selected(database, to_sql(formula)) == [place for place, row in enumerate(rows) if (row["i"] or 0) > 0]


def test_an_inner_quantifier_hides_a_variable_but_its_range_may_read_it():
    formula = parse_formula("sum(sum(k for k in 1..k) for k in 1..3) == i + 2")
    database = sqlite3.connect(":memory:")
    rows = fill(database)
    condition = to_sql(substitute(formula, {n.Name("k"): n.Variable("k")}))
    assert selected(database, condition) == [place for place, row in enumerate(rows) if row["i"] == 8]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("any(i > 0 for k in 1..i)", "not constants"),
        ("any(i > 0 for p in universe)", "other rows"),
        ("g[1, 1]", "grid"),
        ("(i, j) < (1, 2)", "tuple"),
        ("i + 1", "wants a condition"),
        ('day > "soon"', "not a date"),
        ('smoker == "maybe"', "spellings"),
        (r'code == "\u0000"', "NUL"),
    ],
)
def test_refusals_name_the_cause(formula, message):
    with pytest.raises(InputError, match=message):
        to_sql(parse_formula(formula), columns=COLUMNS)


def test_an_unknown_dialect_gets_a_hint():
    with pytest.raises(InputError, match="did you mean `postgres`"):
        to_sql(n.TRUE, "postgress")


def test_blow_ups_are_refused():
    doubled = n.Name("p")
    for _ in range(60):
        doubled = n.And((doubled, doubled))
    for formula in (
        doubled,
        parse_formula("any(p for k in 1..10000000000000000000000)"),
        parse_formula("r" + " % 2" * 60 + " > 0"),
    ):
        with pytest.raises(LimitError):
            to_sql(formula)
