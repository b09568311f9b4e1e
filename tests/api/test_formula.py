import pickle
import sqlite3

import numpy as np
import pandas as pd
import polars as pl
import pytest

import symbolic_models as sm

PLANTS = pd.DataFrame(
    {
        "name": ["fern", "moss", "secret oak", "reed"],
        "height": [1.0, None, 30.0, 2.0],
        "soil": ["clay", "NA", "loam", "clay"],
    }
)


def formula(text, source=PLANTS, **options):
    return sm.describe(text, source, **options).formula


def test_it_is_its_text():
    tall = formula("height>1.5")
    assert tall == "height > 1.5" == str(tall) == f"{tall}"
    assert {"height > 1.5": 1}[tall] == 1
    assert "height" in tall
    assert (tall.size, tall.features) == (1, ["height"])
    assert sm.select(tall, PLANTS, where=~tall).count == 0
    with pytest.raises(TypeError, match="&"):
        bool(tall)


def test_operators_agree_with_those_of_arrays():
    tall, clay = formula("height > 1.5"), formula('soil == "clay"')
    a, b = tall.evaluate(PLANTS), clay.evaluate(PLANTS)
    cases = [(tall & clay, a & b), (tall | str(clay), a | b), (str(tall) ^ clay, a ^ b), (~(tall | clay), ~(a | b))]
    for combined, expected in cases:
        assert combined.evaluate(PLANTS).tolist() == expected.tolist()
        assert sm.select(str(combined), PLANTS).mask.tolist() == expected.tolist()


def test_formulas_of_different_scopes_do_not_join():
    with pytest.raises(sm.InputError, match="where"):
        formula("height > 1") & formula("height < 9", where='soil == "clay"')


def test_new_rows_need_only_the_columns_that_are_read():
    tall = formula("tall", sm.load(PLANTS).with_model("tall", "height > 1.5"))
    assert tall.evaluate(pl.DataFrame({"height": [1, 2, None]})).tolist() == [False, True, False]
    with pytest.raises(sm.InputError, match="height"):
        tall.evaluate(pl.DataFrame({"width": [1, 2]}))


def test_it_evaluates_over_other_kinds_of_source():
    even = formula("even", "universe n in 1..4\nmodel even: n % 2 == 0")
    assert even.evaluate("universe n in 6..8").tolist() == [True, False, True]
    assert even.evaluate(pl.DataFrame({"n": [3, 10]})).tolist() == [False, True]
    assert formula("a and b", {"a": {1}, "b": {1}}).evaluate({"a": [5, 6], "b": [6]}).tolist() == [False, True]


def test_exports_inline_definitions_and_include_where():
    kb = sm.load(PLANTS).with_model("tall", "height > 1.5")
    short = formula("not tall", kb, where='name != "fern"')
    with sqlite3.connect(":memory:") as database:
        PLANTS.to_sql("plants", database)
        assert database.execute(f"SELECT name FROM plants WHERE {short.to_sql()}").fetchall() == [("moss",)]
    assert short.evaluate(PLANTS).tolist() == [False, True, False, False]
    for export in (short.to_latex(), short.to_sympy(), short.to_pyeda()):
        assert "height" in str(export) and "fern" in str(export) and "tall" not in str(export)


@pytest.mark.parametrize("text", ["not tall or soil is missing", 'soil != "clay"', "true"])
def test_a_pickle_works_as_before_and_holds_no_data(text):
    before = formula(text, sm.load(PLANTS, key="name").with_model("tall", "height > 1.5"), where="not height > 20")
    data = pickle.dumps(before)
    after = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert b"secret" not in data and b"loam" not in data
    assert (after, after.text, after.features, after.size) == (before, before.text, before.features, before.size)
    assert (after.to_sql(), after.to_sympy()) == (before.to_sql(), before.to_sympy())
    assert np.array_equal(after.evaluate(PLANTS), before.evaluate(PLANTS))
    assert np.array_equal((~after).evaluate(PLANTS), (~before).evaluate(PLANTS))


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("n % 2 == 0", "universe n in 1..4"),
        ("g[1, 2]", "universe g in grid(2, 2)"),
        ("a and not b", {"a": ["x", "y"], "b": ["y"]}),
    ],
)
def test_formulas_of_every_universe_pickle(text, source):
    before = formula(text, source)
    assert pickle.loads(pickle.dumps(before)).evaluate(source).tolist() == sm.select(text, source).mask.tolist()
