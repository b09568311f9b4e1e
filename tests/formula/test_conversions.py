"""Folding, and the trips to sympy and pyeda and back, keep a formula's meaning on missing cells."""

import itertools
import pickle
import random

import pytest
import sympy
from pyeda.inter import expr2bdd, exprvar

from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import size
from symbolic_models.formula.folding import fold_conditions
from symbolic_models.formula.printing import to_text
from symbolic_models.formula.pyeda_form import from_pyeda, to_pyeda
from symbolic_models.formula.sympy_form import from_sympy, to_sympy
from symbolic_models.language.parser import parse_formula
from tests.formula.naive import Marker, holds, random_formula, value

CONDITIONS = [
    *("x > 1", "x <= 1", "3 >= x", "x < 3", "not (x > 1)", "not (x < 3)", "x == 2", "x != 1", "x in {1, 3}"),
    *('c == "a"', 'c != "a"', 'c != "NA"', 'c not in {"b", "NA"}', "c is missing", "`x > 1`", "true"),
]
CELLS = itertools.product((0, 1, 2, 3, 4, None), ("a", "b", "z", Marker("NA")), (False, True))
ROWS = [dict(zip(("x", "c", "x > 1"), cells, strict=True)) for cells in CELLS]


def formulas(count):
    rng, conditions = random.Random(0), list(map(parse_formula, CONDITIONS))
    return [random_formula(rng, lambda rng: rng.choice(conditions), 2) for _ in range(count)]


def assert_same_rows(left, right):
    assert [holds(left, row) for row in ROWS] == [holds(right, row) for row in ROWS], to_text(left)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ('c != "none" and p and c != "anise"', 'c not in {"anise", "none"} and p'),
        ("x == 10 or (p or x in {2, 3})", "x in {2, 3, 10} or p"),
        ("p and x <= 5 and x > 2", "p and 2 < x <= 5"),
        ("not (x > 2) or not (x <= 5)", "not (2 < x <= 5)"),
        ("not (x == 1 or x == 2)", "x not in {1, 2}"),
        ("x > 2 and not (x > 5)", "x > 2 and not (x > 5)"),
    ],
)
def test_folding(text, folded):
    assert to_text(fold_conditions(parse_formula(text))) == folded


def test_folding_keeps_meaning_and_size():
    for formula in formulas(300):
        folded = fold_conditions(formula)
        assert_same_rows(formula, folded)
        assert size(folded) == size(formula)


def test_pyeda_and_back():
    for formula in formulas(60):
        assert_same_rows(formula, from_pyeda(to_pyeda(formula)))
        assert_same_rows(formula, from_pyeda(expr2bdd(to_pyeda(formula).simplify())))


def test_a_pyeda_variable_of_the_users_own_is_a_name():
    assert from_pyeda(~exprvar("v", 1)) == n.Not(n.Name("v[1]"))


def test_sympy_and_back():
    for formula in formulas(60):
        assert_same_rows(formula, from_sympy(to_sympy(formula, may_be_missing=["x", "c"])))


def test_sympy_merges_opposite_comparisons_only_where_no_cell_is_missing():
    negated, opposite = parse_formula("not (x > 3)"), parse_formula("x <= 3")
    assert to_sympy(negated) == to_sympy(opposite) == (sympy.Symbol("x") <= 3)
    assert to_sympy(negated, ["x"]) != to_sympy(opposite, ["x"])
    assert from_sympy(pickle.loads(pickle.dumps(to_sympy(negated, ["x"])))) == negated


@pytest.mark.parametrize(
    "text", ["3 + 2 * a * b", "a / b - 2.5 * a", "-a / (3 * b ** 2)", "a // 2 + a % b", "min(a, abs(b)) - (a > b)"]
)
def test_terms_keep_their_values_through_sympy(text):
    term = parse_formula(text)
    for row in ({"a": 7, "b": -3}, {"a": -5, "b": 2}):
        assert value(from_sympy(to_sympy(term)), row) == pytest.approx(value(term, row))


def test_text_is_never_read_by_sympy():
    assert to_sympy(n.Name("exit()")) == sympy.Symbol("exit()")
    with pytest.raises(InputError, match="expected a sympy expression"):
        from_sympy("exit()")
    with pytest.raises(InputError, match="sin"):
        from_sympy(sympy.sin(sympy.Symbol("x")))
