"""The basis against its definition, its bounds, and tables."""

import json
import pickle

import numpy as np
import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.base import limits
from symbolic_models.base.bits import members
from symbolic_models.knowledge.conditions.choice import choose
from symbolic_models.reasoning.concepts.context import context_of
from symbolic_models.reasoning.theorems.basis import canonical_basis
from tests.reasoning.contexts import closure, follow, pseudo_intents, random_context, rules_of, subsets, support
from tests.shared_data import shared


@pytest.mark.parametrize("seed", range(80))
def test_the_basis_is_sound_complete_and_minimal(seed):
    matrix = random_context(seed)
    count = matrix.shape[1]
    found = sm.theorems(matrix)
    rules, expected = rules_of(found.theorems, count), pseudo_intents(matrix)
    assert found.complete and len(rules) == len(expected)
    assert all(follow(rules, each) == closure(matrix, each) for each in subsets(count))
    assert [each.support for each in found.theorems] == [support(matrix, premise) for premise, _ in rules]
    assert [each.support for each in found.theorems] == sorted((support(matrix, p) for p in expected), reverse=True)
    shortest = [min(len(q) for q in subsets(count) if q <= p and closure(matrix, q) == c) for p, c in expected.items()]
    assert sorted(len(premise) for premise, _ in rules) == sorted(shortest)
    for theorem, (premise, conclusion) in zip(found.theorems, rules, strict=True):
        if theorem.kind in ("equivalence", "implication"):
            assert (theorem.kind == "equivalence") == (support(matrix, conclusion) == support(matrix, premise))


@pytest.mark.parametrize("seed", range(40))
def test_bounds(seed):
    matrix = random_context(seed)
    count, least, longest = matrix.shape[1], seed % 5, seed % 4
    whole = rules_of(sm.theorems(matrix).theorems, count)
    frequent = rules_of(sm.theorems(matrix, min_support=least).theorems, count)
    assert frequent == [rule for rule in whole if support(matrix, rule[0]) >= least]
    first = sm.theorems(matrix, limit=least)
    assert rules_of(first.theorems, count) == whole[:least] and first.complete == (len(whole) <= least)

    short = rules_of(sm.theorems(matrix, max_premise=longest, min_support=least).theorems, count)
    assert all(len(premise) <= longest and conclusion <= closure(matrix, premise) for premise, conclusion in short)
    for each in subsets(count):
        if len(each) <= longest and support(matrix, each) >= least:
            assert follow(short, each) == closure(matrix, each)
    assert not any(rule[1] <= follow([other for other in short if other != rule], rule[0]) for rule in short)


def test_more_conditions_than_fit_in_a_word():
    random = np.random.default_rng(0)
    matrix = random.random((12, 150)) < 0.2
    rules = rules_of(sm.theorems(matrix, limit=None).theorems, 150)
    for size in (0, 1, 1, 2, 2, 2, 3) * 4:
        each = frozenset(random.choice(150, size).tolist())
        assert follow(rules, each) == closure(matrix, each)
    for place in random.choice(len(rules), 10):
        assert not rules[place][1] <= follow(rules[:place] + rules[place + 1 :], rules[place][0])


@pytest.mark.parametrize(("name", "size"), [("livingbeings_en", 10), ("planets_en", 10), ("digits", 6)])
def test_known_basis_sizes(name, size):
    found = sm.theorems(shared(f"contexts/{name}.cxt"))
    assert (len(found.theorems), found.complete) == (size, True)


def test_both_engines_agree():
    rules = "universe n in 1..60\nmodel m(k) for k in 2..9: n % k == 0\nmodel big: n > 40"
    listed, unlisted = (sm.theorems(rules, engine=engine).to_dict() for engine in ("bitsets", "bdd"))
    assert listed == unlisted and listed["theorems"]


def test_supports_past_64_bits_are_exact():
    rules = "universe g in grid(9, 9)\nmodel a: g[1, 1]\nmodel b: g[1, 1] and g[2, 2]\nmodel c: not g[1, 1] and g[3, 3]"
    assert [(each.statement, each.support) for each in sm.theorems(rules).theorems] == [
        ("b implies a", 2**79),
        ("not (a and c)", 0),
    ]
    assert [len(sm.theorems(rules, min_support=2**79 + more).theorems) for more in (0, 1)] == [1, 0]


def test_what_is_true_by_construction_is_left_out():
    x = np.arange(100)
    assert not sm.theorems(pl.DataFrame({"x": x})).theorems
    assert not sm.theorems(pl.DataFrame({"kind": [*"abc", None] * 5})).theorems
    assert not sm.theorems(pl.DataFrame({"flag": [True, False, None] * 5})).theorems
    found = sm.theorems(pl.DataFrame({"x": x, "late": x > 90}))
    assert [str(each.statement).partition(" >")[0] for each in found.theorems] == ["late implies x"]
    assert found.theorems[0].conclusion.size == 1


def test_negations():
    table = pl.DataFrame({"a": [True, False, True], "b": [False, True, True]})
    assert {str(each.statement) for each in sm.theorems(table, negations=True).theorems} == {
        "not a implies b",
        "not b implies a",
    }


@pytest.mark.parametrize("where", [None, "year > 2007"])
def test_saved_theorems_are_proved(scratch, where):
    found = sm.theorems("penguins.csv", use="species,island,sex,body_mass_g", where=where, output="found.rules")
    proofs = sm.run("found.rules")
    assert len(proofs) == len(found.theorems) > 0 and proofs.exit_status == 0
    base = sm.load("penguins.csv", where=where)
    for each in found.theorems:
        assert sm.select(f"({each.premise}) and ({each.conclusion})", base).count == each.support


def test_a_cut_list_says_so(scratch, cli, monkeypatch):
    assert "The list is cut" in cli("theorems", "penguins.csv", "--limit", "3").out
    late = sm.theorems(np.random.default_rng(0).random((300, 80)) < 0.6, limit=None, time_limit=0.2)
    assert (late.complete, late.exit_status) == (False, 3) and "time ran out" in str(late)
    monkeypatch.setattr(limits, "THEOREMS", 20)
    status, out, _ = cli("theorems", "penguins.csv", "--limit", "all", "--json")
    assert status == 3 and not json.loads(out)["complete"] and len(json.loads(out)["theorems"]) <= 20


def test_a_basis_past_the_limit_keeps_as_much_as_fits(scratch, monkeypatch):
    supports = sorted((each.support for each in sm.theorems("penguins.csv", limit=None).theorems), reverse=True)
    monkeypatch.setattr(limits, "THEOREMS", 60)
    kept = [each.support for each in sm.theorems("penguins.csv", limit=None).theorems]
    assert len(kept) >= 30 and sorted(kept, reverse=True) == supports[: len(kept)]


def test_a_result_pickles_and_draws(scratch):
    found = sm.theorems("rules/numbers.rules", min_support="25%")
    assert pickle.loads(pickle.dumps(found)).theorems[0]["text"] == "if n is a twin prime, then n is prime"
    assert set(found.graph.edges) == {("twin_prime", "prime"), ("multiple_of(4)", "multiple_of(2)")}
    assert found.to_frame()["support"].to_list() == [7, 5]


@pytest.mark.parametrize(
    "options", [{"min_support": -1}, {"min_support": 2.5}, {"min_support": "nan"}, {"limit": "x"}, {"output": "a.csv"}]
)
def test_bad_options(scratch, options):
    with pytest.raises(sm.InputError):
        sm.theorems("penguins.csv", **options)


def test_an_equivalence_is_said_once_and_at_its_shortest():
    table = pl.DataFrame({"a": [True, False, False], "b": [True, False, False], "c": [True, True, False]})
    found = sm.theorems(table)
    assert [each.statement for each in found.theorems] == ["a implies b and c", "b implies a and c"]
    assert str(found).count(" iff ") == 1 and "a iff b; and then c" in str(found)


@pytest.mark.parametrize("seed", range(12))
def test_a_table_has_the_basis_relative_to_its_background(seed):
    random = np.random.default_rng(seed)
    columns = {
        "kind": random.choice([*"abc"], 9),
        "x": random.choice([0.5, 1.5, 2.5], 9),
        "flag": random.random(9) < 0.5,
    }
    base = sm.load(pl.DataFrame(columns))._kb
    context = context_of(base, choose(base))
    count = len(context.attributes)
    masks = np.column_stack([base.universe.mask(base.extension(each)) for each in context.attributes])
    everything = frozenset(range(count))
    known = [({a}, set(members(context.implied(1 << a)))) for a in everything]
    known += [({a, b}, everything) for a in everything for b in members(context.excluded(1 << a))]
    for longest in (None, 2):
        basis = canonical_basis(context, max_premise=longest).implications
        rules = [(set(members(t.premise)), set(members(t.conclusion)) if t.support else everything) for t in basis]
        for each in subsets(count):
            assert len(each) > (longest or count) or follow(rules + known, each) == closure(masks, each)
        assert not any(rule[1] <= follow([r for r in rules if r != rule] + known, rule[0]) for rule in rules)


def test_in_set_notation_a_theorem_is_an_inclusion():
    family = {"a": {1}, "b": {1, 2}, "c": {3}}
    first = sm.theorems(family, sets=True).theorems[0].statement
    assert first == "a ⊆ b"
    assert sm.prove(first, family).verdict == "proved"
