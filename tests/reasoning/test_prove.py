"""Verdicts, counterexamples and truth tables."""

import random
from itertools import product

import pytest

import symbolic_models as sm
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula.nodes import And, Iff, Implies, Name, Not, Or, Xor
from symbolic_models.knowledge.loading import from_rules, of_variables
from symbolic_models.language.parser import parse_formula
from symbolic_models.reasoning import logic
from symbolic_models.reasoning.prove import prove, truth_table
from tests.knowledge.bases import shipped


def proof_of(text, kb=None):
    kb = kb or of_variables([text])
    return prove(kb, kb.parse(text))


def test_a_verdict_names_its_scope():
    proof = proof_of("links_corners implies points >= 5", shipped("lattice"))
    assert (proof.verdict, proof.scope, proof.by_logic) == ("proved", "holds for all 512 patterns", False)
    assert proof_of("prime ⊆ ω2ᶜ", shipped("numbers").where("n > 2")).scope == "holds for all 18 numbers where n > 2"


def test_what_holds_by_logic_alone():
    assert proof_of("(prime ∪ seen)ᶜ ≡ primeᶜ ∩ seenᶜ", shipped("numbers")).by_logic
    assert proof_of("(p implies q) iff (not q implies not p)").by_logic
    assert proof_of("true").verdict == "proved"
    assert not prove(of_variables(["p"]).where("p"), Name("p")).by_logic


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_comparisons_are_not_free_variables(engine):
    kb = from_rules("universe age in 0..120\nfeature left = 17 - 20 * age\nmodel adult: left < -340", engine=engine)
    assert proof_of("age == 40 implies age >= 18", kb).verdict == "proved"
    proof = proof_of("adult implies age == 40", kb)
    assert (proof.verdict, proof.count, proof.scope) == ("refuted", 102, "fails for 102 of 121 numbers")
    assert proof.counterexample.values == {"age": 18, "left": -343}
    assert list(proof.counterexample.conditions.values()) == [True, False]


def test_a_grid_is_refuted_by_its_fewest_points():
    example = proof_of("links_corners implies points > 5", shipped("lattice")).counterexample
    assert example.element.count("1") == example.values["points"] == 5


def test_a_row_is_shown_with_its_missing_cells():
    example = proof_of("slenderness > 0", shipped("plants")).counterexample
    assert (example.element, example.values) == ("Mirror moss", {"height": 2, "leaf span": None, "slenderness": None})


def test_an_empty_premise_is_noted():
    kb = shipped("numbers")
    assert "premise is empty" in proof_of("prime and square implies n > 100", kb).notes[0]
    assert "no number is in scope" in proof_of("prime", kb.where("n > 20")).notes[0]


PAIRS = " | ".join(f"x{i} & y{i}" for i in range(1, 31))
FIRSTS = " | ".join(f"x{i}" for i in range(1, 31))


@pytest.mark.parametrize("text", [f"({PAIRS}) implies ({FIRSTS})", f"not ({FIRSTS}) implies not ({PAIRS})"])
def test_sixty_variables_do_not_blow_up(text):
    proof = proof_of(text)
    assert (proof.verdict, proof.by_logic, proof.scope) == ("proved", True, f"holds for all {2**60:,} assignments")
    assert logic.is_tautology(parse_formula(text))


def test_counterexamples_are_counted_exactly():
    proof = proof_of(f"({FIRSTS}) implies ({PAIRS})")
    assert proof.count == 3**30 - 2**30
    assert sum(proof.counterexample.values.values()) == 1


@pytest.mark.parametrize("text", ["age > 40 implies age > 18", "x in {1, 2}", "a < b", 'kind == "x"', "x + 1 == y"])
def test_a_comparison_needs_a_source(text):
    with pytest.raises(InputError, match="give a source"):
        of_variables([text])


def test_no_time_is_a_verdict():
    kb = from_rules("universe n in 1..9\nmodel small: n < 3")
    deadline = Deadline(5)
    deadline.interrupt()
    with under(deadline):
        assert prove(kb, Name("small")).verdict == "undecided"


def test_a_truth_table_counts_the_elements_of_each_row():
    kb = shipped("numbers")
    table = truth_table(kb, kb.parse("prime ⊆ square"))
    rows = [(*row.values, row.result, row.count) for row in table.rows]
    assert rows == [(False, False, True, 8), (False, True, True, 3), (True, False, False, 8), (True, True, True, 0)]
    assert [(row.result, row.count) for row in truth_table(kb, kb.parse("false")).rows] == [(False, 19)]
    with pytest.raises(LimitError):
        truth_table(kb, kb.parse(" or ".join(f"multiple_of({k})" for k in range(2, 21))))


def random_formula(rng, depth):
    if not depth:
        return Name(rng.choice("pqr"))
    a, b = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice([Not(a), And((a, b)), Or((a, b)), Xor((a, b)), Implies(a, b), Iff(a, b)])


def holds(node, world):
    if isinstance(node, Name):
        return world[node.name]
    a, b = (holds(node.children[side], world) for side in (0, -1))
    return {Not: not a, And: a and b, Or: a or b, Xor: a != b, Implies: b or not a, Iff: a == b}[type(node)]


@pytest.mark.parametrize(("tabulated", "calls"), [(14, 1), (-1, 1), (-1, 0)], ids=["table", "solver", "diagram"])
def test_logic_against_every_assignment(tabulated, calls, monkeypatch):
    monkeypatch.setattr(logic, "_TABULATED", tabulated)
    monkeypatch.setattr(logic, "_SOLVER_CALLS", calls)
    worlds = [dict(zip("pqr", values, strict=True)) for values in product((False, True), repeat=3)]
    rng = random.Random(1)
    for formula in (random_formula(rng, 4) for _ in range(60)):
        assert logic.is_tautology(formula) == all(holds(formula, world) for world in worlds)


def test_without_a_source_a_compared_name_is_any_real_number_or_text():
    assert sm.prove("x > 5 implies x > 3")
    assert sm.prove('c == "red" and a ⊆ c != "blue"')
    assert sm.prove("x > 3", where="x > 4")
    refuted = sm.prove("x > 5 implies x >= 6", table=True)
    assert (refuted.verdict, refuted.values, refuted.failures) == ("refuted", {"x": 5.5}, None)
    assert [row.possible for row in refuted.table] == [True, False, True, True]
    assert all("count" not in attributes for attributes in refuted.graph.nodes.values())
    for text in ("x + 1 > x", "x > y or x <= y"):
        with pytest.raises(InputError, match="give a source"):
            sm.prove(text)
