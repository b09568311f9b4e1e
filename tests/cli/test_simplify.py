"""`simplify` as users call it."""

import json
import threading
from pathlib import Path

import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.reasoning.simplify.set_cover import minimum_cover

SIXTY = " or ".join(f"x{i}" for i in range(60))


@pytest.mark.parametrize(
    ("formula", "shortest"),
    [
        ("p and true", "p"),
        ("not (not p and not q)", "p or q"),
        ("p implies q", "p implies q"),
        (f"{SIXTY} or x3 and x7", SIXTY),
        ("x > 3 and x > 5", "x > 5"),
        ("x > 3 or x == 3", "x >= 3"),
        ("x > 3 and x < 4", "3 < x < 4"),
        ("x > 3 or x <= 3", "true"),
        ('c == "a" and c != "b"', 'c == "a"'),
        ('c == "a" or c == "b"', 'c in {"a", "b"}'),
    ],
)
def test_known_answers(formula, shortest):
    found = sm.simplify(formula)
    assert (found.formula, found.minimal) == (shortest, True)
    assert sm.simplify(shortest).formula == shortest


def test_xor_comes_on_request():
    assert sm.simplify("p&~q | ~p&q").size == 4
    assert sm.simplify("p&~q | ~p&q", xor=True).formula == "p xor q"


def test_missing_cells_keep_comparisons_apart():
    rows = pl.DataFrame({"x": [1, 5, None]})
    assert sm.simplify("not x > 3", rows).formula == "not (x > 3)"
    assert sm.simplify("x > 3 or x <= 3", rows).formula == "x is not missing"


def test_a_set_family_offers_its_other_sets():
    sets = {"a": {1, 2, 3}, "b": {2, 3, 4}, "c": {5}, "both": {2, 3}, "d": {6}}
    assert sm.simplify("a and b or c", sets, sets=True).formula == "c ∪ both"


def test_a_guard_stays_before_what_it_guards():
    text = "n != 0 and 6 % n == 0"
    assert sm.simplify(text, "universe n in 0..9\n").formula == text


@pytest.mark.parametrize(
    ("text", "shortest"),
    [
        ("n != 0 and 6 % n == 0 and n != 0 and n > -9", "n != 0 and 6 % n == 0"),
        ("(n != 0 and 6 % n == 0 and n > 2) or (n != 0 and 6 % n == 0 and n <= 2)", "n != 0 and 6 % n == 0"),
        ("n != 0 and 6 % n == 0 and n > 6", "false"),
        ("not n < 7 and not (n != 0 and 6 % n == 0)", "n >= 7"),
        ("n != 0 and 6 % n == 0 and n > 5", "six"),
    ],
)
def test_a_guarded_formula_is_shortened(text, shortest):
    result = sm.simplify(text, "universe n in -4..9\nmodel six: n == 6\n")
    assert (result.formula, result.minimal) == (shortest, True)


def test_sympy_and_pyeda_expressions_are_accepted():
    import sympy
    from pyeda.boolalg.expr import expr

    p, q, x = sympy.symbols("p q x")
    assert sm.simplify((p & q) | (p & ~q)).formula.to_sympy() == p
    assert sm.simplify((x > 3) & (x > 5)).formula == "x > 5"
    assert sm.simplify(expr("a & b | a & ~b")).formula == "a"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x > y and x > 3"], "only be compared with a number"),
        (["x > 3 and x"], "both as a number and as a condition"),
        (["x > 9007199254740992 and x > 9007199254740993"], "too close"),
        (["p", "--form", "dnf", "--xor"], "no xor"),
        (["p", "--key", "id"], "there is no source"),
        ([" xor ".join(f"x{i}" for i in range(50)), "--form", "cnf"], "20,000 clauses"),
    ],
)
def test_refusals_name_their_cause(cli, arguments, cause):
    status, _, err = cli("simplify", *arguments)
    assert status == 2
    assert cause in err


def test_json_formats_and_the_graph(cli, scratch):
    _, out, _ = cli(
        "simplify", "multiple_of(2) and multiple_of(7)", "rules/numbers.rules", "--json", "--graph", "g.mmd"
    )
    wanted = {"formula": "multiple_of(14)", "text": "n is a multiple of 14", "size": 1, "minimal": True}
    assert wanted.items() <= json.loads(out).items()
    assert "multiple_of" in Path("g.mmd").read_text()
    assert cli("simplify", "x > 3 and x > 5", "--format", "sql").out == '"x" > 5\n'
    assert not any("count" in facts for facts in sm.simplify("x > 3 and p").graph.nodes.values())


def test_run_answers_a_simplify_query():
    (found,) = sm.run("universe n in 1..9\nsimplify n > 3 and n > 5")
    assert found.formula == "n > 5"


def test_an_interrupt_does_not_wait_for_the_integer_solver(monkeypatch):
    deadline, released, ended = Deadline(), threading.Event(), []

    def stuck(*_, **__):
        deadline.interrupt()
        ended.append(released.wait(20))

    monkeypatch.setattr("scipy.optimize.milp", stuck)
    ring = [1 << at | 1 << (at + 1) % 201 for at in range(201)]
    with under(deadline):
        chosen, proved = minimum_cover(ring, [1] * len(ring))
    assert not ended
    released.set()
    assert not proved
    assert {row for at in chosen for row in (at, (at + 1) % 201)} == set(range(201))


def test_it_says_when_the_time_ran_out(cli):
    hard = "a&b&c | ~a&d&e | b&~e&f | ~c&g&~h | a&~d&h"
    assert "The time ran out" in cli("simplify", hard, "--time-limit", "1e-9").out
    assert json.loads(cli("simplify", hard, "--time-limit", "1e-9", "--json").out)["stopped"] == "deadline"
    assert json.loads(cli("simplify", "a & a", "--json").out)["stopped"] == "finished"
