"""The built-in `nearest`: what it means, and that a rule file keeps that meaning."""

import pickle

import numpy as np
import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.language.parser import parse_rules
from symbolic_models.language.writing import rules_text
from symbolic_models.universe.neighbours import nearest_row, nearest_rows

RULES = """
universe table("rows.csv")
feature kind = nearest(table("known.csv").kind, x / 10, y, within=2)
feature price = nearest(table("known.csv").price, x)
model cat: kind == "cat"
"""


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "known.csv").write_text("x,y,kind,price\n20,0,dog,2.5\n0,0,cat,7\n0,9,eel,4\n")
    (tmp_path / "rows.csv").write_text("x,y\n1,0\n10,0\n0,2\n0,2.1\n,0\n19,1\n")
    (path := tmp_path / "a.rules").write_text(RULES)
    return path


def test_scales_ties_radius_and_missing_cells(rules):
    assert sm.select("cat", rules).members == [1, 3]
    assert sm.select('kind == "dog"', rules).members == [2, 6]  # row 2 is midway, and the dog is listed first
    assert sm.select("kind is missing", rules).members == [4, 5]
    assert sm.select("price * 2 == 5", rules).members == [2, 6]
    assert sm.select("any(p.kind == kind and p.x > x for p in universe)", rules).members == [2, 3]


def test_it_travels_with_the_formula_and_the_file(rules, tmp_path):
    formula = sm.select("cat", rules).formula
    assert formula.features == ["x", "y"]
    new = pl.DataFrame({"y": [0, 0, 5], "x": [3, 18, 0]})
    assert pickle.loads(pickle.dumps(formula)).evaluate(new).tolist() == [True, False, False]
    (tmp_path / "elsewhere").mkdir()
    sm.load(rules).save(moved := tmp_path / "elsewhere" / "b.rules")
    assert sm.select("cat", moved).members == [1, 3]
    assert "nearest reference row within 2" in str(sm.describe("kind", rules).to_dict())
    assert sm.describe("not price > 3", rules).text == "price is not above 3"
    assert "nearest" in formula.to_latex()
    assert "nearest" in str(formula.to_sympy())
    with pytest.raises(sm.InputError, match="nearest of some reference rows"):
        formula.to_sql()


def test_its_text_parses_back():
    wide = ", ".join(f"`column {place}` / {1 / (place + 3)!r}" for place in range(30))
    declarations, errors = parse_rules(f'{RULES}feature wide = nearest(table("k.csv").`a b`, {wide}, within=1e-7)', "")
    assert not errors
    assert parse_rules(rules_text(declarations), "") == (declarations, [])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('feature f = nearest(table("known.csv"), x)', "needs the column"),
        ('feature f = nearest(table("known.csv").kind)', "needs a feature"),
        ('feature f = nearest(table("known.csv").knd, x)', "did you mean `kind`"),
        ('feature f = nearest(table("known.csv").kind, x / 0)', "above 0"),
        ('feature f = nearest(table("known.csv").kind, x + y)', "a coordinate"),
        ('feature f = nearest(table("known.csv").kind, x, radius=2)', "one option"),
        ('feature f = nearest(table("known.csv").kind, kind)', "a number is wanted"),
        ('feature f = nearest(table("gone.csv").kind, x)', "gone.csv"),
        ('feature f = nearest(table("known.csv").kind, f)', "cycle"),
        ('model m: nearest(table("known.csv").kind, x) == "cat"', "whole body"),
    ],
)
def test_mistakes(rules, line, message):
    rules.write_text(RULES + line)
    with pytest.raises(sm.InputError, match=message):
        sm.load(rules)


def test_the_name_is_free_for_other_uses():
    assert sm.select("nearest(3)", "universe n in 1..5\nmodel nearest(k): n == k").members == [3]


@pytest.mark.parametrize("width", [1, 3, 14])
def test_neighbours_agree_with_sorting_all_distances(width):
    random = np.random.default_rng(width)
    points, queries = random.integers(0, 3, (60, width)), random.integers(0, 3, (200, width))
    exact = np.argsort(((queries[:, None] - points) ** 2).sum(axis=2), axis=1, kind="stable")
    points, queries = points / 0.7 + 11, queries / 0.7 + 11  # so that ties are no longer exact
    assert (nearest_row(points, queries)[0] == exact[:, 0]).all()
    assert (np.sort(nearest_rows(points, queries, 5)[0]) == np.sort(exact[:, :5])).all()
