"""Each mistake in a rule file gets one error, at its place, with a hint."""

import pytest

from symbolic_models.base.errors import InputError, LimitError
from tests.knowledge.bases import RULES, mistakes, shipped

NUMBERS = "universe n in 2..20\nmodel even: n % 2 == 0\nmodel multiple_of(k) for k in 2..9: n % k == 0\n"
PLANTS = 'universe table("plants.csv", key="name")\nrelation shades = table("shades.csv")\n'
GRID = "universe g in grid(3, 3)\n"

CASES = [
    (NUMBERS + "model m: evn", "evn", "did you mean `even`"),
    (NUMBERS + "model m: multipleof(2)", "multipleof(2)", "did you mean `multiple_of`"),
    (NUMBERS + "model m: even == multiple_of(2)", "even == multiple_of(2)", "compare models with `===`"),
    (NUMBERS + "model m: n ^ 2 > 9", "^", "write a power as `**`"),
    (NUMBERS + "feature f = n ^ 2", "^", "write a power as `**`"),
    (NUMBERS + "model m: even > 3", "3", "cannot compare `even`"),
    (NUMBERS + "model m: n % 2", "n % 2", "a condition is wanted"),
    (NUMBERS + "model m: n == 2 or 3", "3", "x in {a, b}"),
    (NUMBERS + "model m: multiple_of", "multiple_of", "takes 1 argument, not 0"),
    (NUMBERS + "model m: multiple_of(2, 3)", "multiple_of(2, 3)", "write `multiple_of(k)`"),
    (NUMBERS + "model m: multiple_of(10)", "10", "k in 2..9"),
    (NUMBERS + 'model m: multiple_of("two")', '"two"', "a whole number is wanted"),
    (NUMBERS + "model m: any(even(k) for k in 1..3)", "even(k)", "write `k in even`"),
    (NUMBERS + 'model f(k): n > k\nmodel m: f("a")', 'f("a")', "these arguments do not fit `f`"),
    (NUMBERS + "model m: any(d > 1 for d in 1..2.5)", "1..2.5", "whole numbers"),
    (NUMBERS + "model m: any(d > 1 for d in n)", "n", "has no members"),
    (NUMBERS + "model m: any(d > 1 for d in 1..3) and d > 2", "d", "no feature or model `d`"),
    (NUMBERS + "model m: abs(n, 1) > 1", "abs(n, 1)", "takes 1 argument"),
    (NUMBERS + "model m: ?x", "?x", "use `solve`"),
    (NUMBERS + "model m: reachable(2, 3, via=even)", "even", "not a relation"),
    (NUMBERS + "model even: n > 3", "even", "the first is at test.rules:2:7"),
    (NUMBERS + "feature n = 3", "n", "already in use"),
    (NUMBERS + "theorem t: even\ntheorem t: even", "t", "already in use"),
    (NUMBERS + "theorem t: even ~= even", "even ~= even", "approximate"),
    (NUMBERS + "universe k in 1..3", "universe", "a universe already"),
    (NUMBERS + "dataset d = {3, 1, 5, 21}", "1", "1 and 21 are not elements"),
    (NUMBERS + "model a: b\nmodel b: c or even\nmodel c: a\nmodel d: a", "a", "a -> b -> c -> a"),
    (NUMBERS + "model m(k) for k in 1..n: n > k", "1..n", "constants"),
    (NUMBERS + "model bad: n >\nmodel m: bad and bad(2)", "", "ends too soon"),
    (NUMBERS + 'include "absent.rules"\nmodel m: from_there', "include", "there is no file"),
    (PLANTS + "model m: habitat == dune", "dune", 'put dune in quotes: "dune"'),
    (PLANTS + "model m: dune == habitat", "dune", "put dune in quotes"),
    (PLANTS + "model m: flowers == yes", "yes", "put yes in quotes"),
    (PLANTS + 'model m: habtat == "dune"', "habtat", "; did you mean `habitat`"),
    (PLANTS + "model m: leaf span > 3", "leaf span", "write `leaf span`"),
    (PLANTS + 'model m: height == "tall"', '"tall"', "cannot compare `height`"),
    (PLANTS + "model m: habitat + 1 > 2", "habitat", "a number is wanted"),
    (PLANTS + 'model m: `first seen` > "May"', '"May"', "not a date"),
    (PLANTS + "model m: any(p.heigth > 1 for p in universe)", "p.heigth", "did you mean `height`"),
    (PLANTS + 'model m: shades("Owlfren", self)', '"Owlfren"', "did you mean `Owlfern`"),
    ('universe table("plants.csv", keys="name")\nmodel m: tall', "universe", "did you mean `key`"),
    ('universe table("plants.csv", key="nme")\nmodel m: tall', "universe", "did you mean `name`"),
    (GRID + "model m: g[0, 1]", "g[0, 1]", "cells run from (1, 1) to (3, 3)"),
    (GRID + "model m: g[1]", "1", "a tuple is wanted"),
    (GRID + 'dataset d = {"10/01"}', '"10/01"', "not an element"),
    (NUMBERS + "// a note", "//", "a comment begins with `#`"),
    (NUMBERS + "model m: n in range(2, 9)", "range(2, 9)", "includes both ends"),
    (NUMBERS + "model m: sum([n > 2, even]) == 1", "sum([n > 2, even])", "for x in"),
    (NUMBERS + 'model m: n in "2020-01-01".."2020-12-31"', '"2020-01-01"', "dates only compare"),
    ("universe n in 9..2", "9..2", "has no values"),
    ("universe n in 1..top", "top", "`top`"),
]


@pytest.mark.parametrize(("text", "place", "words"), CASES)
def test_one_mistake_gives_one_error(text, place, words):
    (error,) = mistakes(text, RULES)
    assert error.span.text == place
    assert words in str(error).splitlines()[0]


def test_independent_mistakes_come_together_in_order():
    text = (
        NUMBERS + "model a: evn and od\nmodel b: (\nmodel c: a and b\nfeature f = x\nmodel d: f > 1\nselect f + 1 > y"
    )
    errors = mistakes(text)
    assert [(error.span.line, error.span.column) for error in errors] == [(4, 10), (4, 18), (5, 11), (7, 13), (9, 16)]
    assert str(errors[0]).endswith("    model a: evn and od\n             ^^^")


def test_a_universe_that_fails_hides_no_cycle():
    errors = mistakes('universe table("absent.csv")\nmodel a: a or x > 1')
    assert [error.span.line for error in errors] == [1, 2]


def test_cycles_that_share_a_definition_are_all_broken():
    errors = mistakes(NUMBERS + "model a: b\nmodel b: c or d\nmodel c: b\nmodel d: e\nmodel e: a or c or d")
    assert all("cycle" in error.message for error in errors)


def test_a_family_too_large_is_refused_at_once():
    (error,) = mistakes(NUMBERS + "model m(a, b) for a, b in 1..10**12: a < n < b")
    assert isinstance(error, LimitError)


def test_an_odd_name_alone_needs_no_backticks():
    kb = shipped("plants")
    assert kb.parse("leaf span") == kb.parse("`leaf span`")
    with pytest.raises(InputError, match="needs backticks"):
        kb.parse("height > leaf span")


def test_a_division_by_zero_names_the_element():
    kb = shipped("numbers")
    with pytest.raises(InputError, match="n = 7"):
        kb.extension(kb.parse("1 / (n - 7) > 0"))
