"""Inputs that tools of this kind often get wrong, through the public interface."""

import itertools
import os
import subprocess
import sys
import time
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from symbolic_models import explain, law, prove, select, simplify

SIXTY = " or ".join(f"x{i}" for i in range(60))


def rows(*numbers):
    return set(numbers)


@pytest.mark.parametrize(
    ("formula", "shortest"),
    [
        pytest.param("q xor p xor r xor p", "q xor r", id="repeated operands"),
        pytest.param("q&p&r | q&~p | q&~r", "q", id="not minimal"),
        pytest.param("p&r | p&s | q&r | q&s", "(p or q) and (r or s)", id="leaves are the measure"),
        pytest.param("p and not p", "false", id="constant"),
        pytest.param(SIXTY, SIXTY, id="sixty names"),
    ],
)
def test_simplify_reaches_the_shortest_and_stays_there(formula, shortest):
    found = simplify(formula)
    assert (found.formula, found.minimal) == (shortest, True)
    assert simplify(shortest).formula == shortest


def test_nested_negation():
    assert select("not (not (p or q) or not not r)").count == 3


def test_comparisons_are_not_independent_atoms():
    ages = "universe age in 0..120"
    assert prove("age == 40 implies age >= 18", ages).verdict == "proved"
    converse = prove("age >= 18 implies age == 40", ages)
    assert (converse.verdict, converse.counterexample) == ("refuted", 18)


def test_a_proof_does_not_blow_up():
    pairs, firsts = (" | ".join(shape.format(i) for i in range(1, 31)) for shape in ("x{0} & y{0}", "x{0}"))
    assert prove(f"({pairs}) implies ({firsts})", time_limit=10).verdict == "proved"


def test_a_late_change_of_type(tmp_path):
    (tmp_path / "t.csv").write_text("n\n" + "7\n" * 50_000 + "2.5\n")
    assert select("n == 2.5", tmp_path / "t.csv").members == [50_001]


def test_a_law_is_shown_in_the_original_units():
    table = [{"a": a, "b": b, "y": 3 + 2 * a * b} for a, b in itertools.product(range(1, 6), repeat=2)]
    assert law("y", table).equation == "3 + 2*a*b"


@pytest.mark.parametrize("order", list(itertools.permutations("rpq")), ids="".join)
def test_column_order(order):
    frame = pl.DataFrame(list(itertools.product([0, 1], repeat=3)), list("rpq"), orient="row").select(order)
    assert explain(rows(2, 6), frame).formula in ("not p and q", "q and not p")


def test_constants():
    frame = pl.DataFrame({"p": [1, 0, 1]})
    answers = [explain([value] * 3, frame) for value in (False, True)]
    assert [(str(each.formula), each.exact, each.size) for each in answers] == [("false", True, 0), ("true", True, 0)]


def test_a_printed_threshold_is_not_rounded_away():
    frame = pl.DataFrame({"dose": [2e-8, 4e-8, 6e-8, 8e-8]})
    answer = explain(rows(3, 4), frame)
    assert (answer.size, select(str(answer.formula), frame).members) == (1, [3, 4])


@pytest.mark.parametrize("count", [100_000, 300_000])
def test_thresholds_are_not_bins(count):
    n = np.arange(1, count + 1)
    assert explain(n >= 12345, pl.DataFrame({"n": n})).formula == "n > 12344"


@pytest.mark.parametrize("name", ["size=XL", "not", "cost (EUR)"])
def test_odd_names_parse_back(name):
    frame = pl.DataFrame({"other": [1, 1, 0, 0], name: [1, 0, 1, 0]})
    assert explain(rows(1, 3), frame).formula == f"`{name}`"
    assert explain(rows(1, 3), frame, ignore=name).features != [name]


def test_values_keep_their_names():
    frame = pl.DataFrame({"door": ["open", "shut", "open", "shut"]})
    assert [str(explain(each, frame).formula) for each in (rows(1, 3), rows(2, 4))] == [
        'door == "open"',
        'door == "shut"',
    ]


def test_rare_target():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame({"noise": rng.random(200), "flag": ["y" if at in (17, 101) else "n" for at in range(200)]})
    answer = explain(rows(18, 102), frame)
    assert (answer.formula, answer.exact) == ("flag", True)


def test_missing_cells():
    frame = pl.DataFrame({"level": [1, None, 7, 9]})
    assert explain(rows(2), frame).formula == "level is missing"
    assert explain(rows(3, 4), frame).formula == "level > 4"
    assert explain(rows(1, 2), frame).size == 1


@pytest.mark.parametrize(("weights", "formula"), [([1, 1, 9, 5], "q"), ([1, 9, 1, 5], "p")])
def test_weights(weights, formula):
    frame = pl.DataFrame({"p": [1, 1, 0, 0], "q": [1, 0, 1, 0], "t": [1, 1, 1, 0], "w": weights})
    answer = explain("t", frame, max_size=1, weights="w")
    assert (answer.formula, answer.tp, answer.fn, answer.left_out["w"]) == (formula, 10, 1, "the weights")

    tenths = explain("t", frame.drop("w"), max_size=1, weights=[each / 10 for each in weights])
    assert (tenths.formula, tenths.tp, tenths.fn, tenths.score) == (formula, 1.0, 0.1, 10 / 11)

    thirds = [each / 3 for each in weights]
    answer = explain("t", frame.drop("w"), max_size=1, weights=np.array(thirds))
    assert (answer.formula, answer.score) == (formula, float(1 - Fraction(1 / 3) / sum(map(Fraction, thirds[:3]))))


def test_the_time_limit_holds():
    rng = np.random.default_rng(0)
    table, target = rng.random((300, 40)), rng.random(300) < 0.5
    explain(target, table[:, :5], max_size=4)  # compiles
    start = time.monotonic()
    answer = explain(target, table, max_size=8, time_limit=1)
    assert time.monotonic() - start < 4
    assert (answer.stopped, answer.proved) == ("deadline", False)
    assert "Unproved" in str(answer)


def test_equal_rows_with_different_labels():
    frame = pl.DataFrame({"x": [1.5, 2.5, 2.5, 4.0], "t": [1, 1, 0, 0]})
    answer = explain("t", frame, match="exact")
    assert (answer.exact, answer.clash, answer.exit_status) == (False, [2, 3], 1)
    assert "row 2 is in the target and row 3 is not" in str(answer)


def test_several_classes():
    frame = pl.DataFrame({"w": [1, 2, 5, 6, 9, 10, 3], "class": [*"ssmmll", None]})
    answers = explain("class", frame)
    assert [(each.target, each.exact, each.missing, each.elements) for each in answers] == [
        (f'class == "{value}"', True, 1, 6) for value in "lms"
    ]
    assert select(f"({answers[1].formula}) and not class is missing", frame).members == [3, 4]


def test_it_uses_what_the_rows_rule_out():
    days = pl.DataFrame({"damp": [True, False, False], "wet": [True, True, False], "rain": [True, False, False]})
    assert simplify("wet and rain", days).formula == "rain"
    assert simplify("wet and rain", where="rain implies wet").formula == "rain"


def test_output_is_the_same_under_any_hash_seed_and_threads(scratch):
    (scratch / "t.csv").write_text("b,a,c,t\n" + "x,x,1.5,1\ny,y,2.5,0\nx,x,3.5,1\nz,z,1.5,1\nx,x,2.5,0\n" * 2)
    command = [sys.executable, "-c", "from symbolic_models.cli.main import main; main()", "explain", "t", "t.csv"]
    runs = [
        subprocess.Popen(
            [*command, "--ties", "--threads", threads],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
        )
        for seed, threads in zip("01234", "12121", strict=True)
    ]
    outputs = {run.communicate()[0] for run in runs}
    assert len(outputs) == 1
    assert b"Tied for best" in outputs.pop()
