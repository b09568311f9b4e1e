"""`generate` against a brute-force enumeration, and the models that it saves."""

import json
import random
from collections import Counter
from itertools import product

import pytest

import symbolic_models as sm

ENGINES = ("bitsets", "bdd")
EVERYTHING = frozenset(range(12))


def random_models(seed):
    chance = random.Random(seed)
    sets = [frozenset(chance.sample(range(12), chance.randint(1, 11))) for _ in range(chance.randint(2, 4))]
    lines = (f'model m{i}:\n    "is of kind {i}"\n    n in {set(each)}' for i, each in enumerate(sets))
    return sets, "\n".join(["universe n in 0..11", *lines])


def shortest_sizes(sets, most, xor):
    """Every formula's extension, with no pruning."""
    by_size = {1: {*sets, *(EVERYTHING - each for each in sets)}}
    for size in range(2, most + 1):
        pairs = [pair for left in range(1, size) for pair in product(by_size[left], by_size[size - left])]
        by_size[size] = {c for a, b in pairs for c in (a & b, a | b, *([a ^ b] if xor else []))}
    sizes = {each: size for size in reversed(by_size) for each in by_size[size]}
    return {each: size for each, size in sizes.items() if each not in (*sets, EVERYTHING, frozenset())}


def extension(kb, formula):
    return frozenset(kb.extension(formula).members())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(6))
def test_each_is_shortest_and_none_is_missed(engine, seed):
    (sets, rules), xor, support = random_models(seed), seed % 2 == 1, seed % 3
    kb = sm.load(rules, engine=engine)
    expected = {each: size for each, size in shortest_sizes(sets, 4, xor).items() if len(each) >= support}
    answer = sm.generate(kb, limit=None, max_size=4, xor=xor, min_support=support)
    assert {extension(kb, m.formula): m.formula.size for m in answer.models} == expected
    assert len(answer.models) == len(expected) and answer.complete
    assert len({m.text for m in answer.models}) == len(expected)  # different extensions never share a sentence

    page = sm.generate(kb, limit=10, max_size=4, xor=xor, min_support=support)
    assert len(page.models) == min(10, len(expected)) and page.complete == (len(expected) <= 10)
    assert [m.size for m in page.models] == sorted(expected[extension(kb, m.formula)] for m in page.models)
    assert [m.size for m in page.models] == sorted(expected.values())[:10]
    longer = sm.generate(kb, limit=5, min_size=3, max_size=4, xor=xor, min_support=support)
    assert [m.size for m in longer.models] == sorted(size for size in expected.values() if size >= 3)[:5]
    assert all(m.examples == sorted(extension(kb, m.formula))[:3] for m in page.models)


@pytest.mark.parametrize("source", ["penguins.csv", "rules/plants.rules"])
def test_different_extensions_never_share_a_sentence(scratch, source):
    kb = sm.load(source)
    models = sm.generate(kb, limit=100, xor=True).models
    assert len({m.text for m in models}) == len({extension(kb, m.formula) for m in models}) == 100


def test_it_ends_when_nothing_is_left():
    answer = sm.generate("universe n in 0..7\nmodel a: n % 2 == 1\nmodel b: n % 4 > 1\nmodel c: n > 3", limit=None)
    assert len(answer.models) == 256 - 2 - 3 and answer.complete


def test_a_name_that_is_ignored_is_still_known(scratch):
    kb = sm.load("rules/numbers.rules")
    found = {extension(kb, m.formula) for m in sm.generate(kb, use="multiple_of(2),multiple_of(3)").models}
    assert frozenset({6, 12, 18}) not in found and frozenset({3, 9, 15}) in found


def test_the_first_page_is_varied(scratch):
    models = sm.generate("penguins.csv").models
    columns = Counter(tuple(m.formula.features) for m in models)
    assert len(columns) >= 10 and max(columns.values()) <= 4


def test_negations_that_would_crowd_the_page_are_passed_over_openly(scratch):
    usual, strict, short = (sm.generate("rules/numbers.rules", **o) for o in ({}, {"min_size": 1}, {"max_size": 1}))
    assert {m.size for m in usual.models} == {2} and usual.passed_over > 10 and "--min-size 1" in str(usual)
    for answer in (strict, short):
        assert [m.size for m in answer.models] == [1] * 20 and not answer.passed_over
    with pytest.raises(sm.InputError, match="above --max-size"):
        sm.generate("rules/numbers.rules", min_size=3, max_size=2)


def test_the_engines_give_one_page(scratch):
    listed, unlisted = (sm.generate("rules/lattice.rules", engine=engine) for engine in ENGINES)
    assert listed.to_dict() == unlisted.to_dict()


@pytest.mark.parametrize(
    ("source", "where"), [("rules/numbers.rules", None), ("rules/plants.rules", None), ("penguins.csv", "year > 2007")]
)
def test_saved_models_load_again(scratch, source, where):
    old = sm.load(source, where=where)
    models = sm.generate(old, limit=12, output="more.rules").models
    new = sm.load("more.rules")
    assert [extension(new, m.name) for m in models] == [extension(old, m.formula) for m in models]
    assert all(new.models[m.name].gloss for m in models)
    again = sm.generate(new, limit=12, output="most.rules").models
    assert {extension(new, m.formula) for m in again}.isdisjoint(extension(new, m.name) for m in models)


def test_the_deadline_leaves_what_was_found(scratch):
    answer = sm.generate(sm.load("rules/numbers.rules"), limit=None, time_limit=0.3)
    assert answer.stopped == "time" and answer.models and not answer.complete
    assert "time ran out" in str(answer)


def test_the_command(scratch, cli):
    done = cli("generate", "rules/numbers.rules", "--limit", "3", "--min-support", "25%", "--json", "--graph", "g.dot")
    assert [m["count"] >= 5 for m in json.loads(done.out)["models"]] == [True] * 3
    assert (scratch / "g.dot").exists()
    (scratch / "bare.rules").write_text("universe n in 1..9\n")
    assert "no models" in cli("generate", "bare.rules").err
    assert cli("generate", "penguins.csv", "--output", "more.txt").status == 2


def test_a_support_that_nothing_can_have_needs_no_search(scratch):
    answer = sm.generate("penguins.csv", min_support=5000, time_limit=10)
    assert (answer.models, answer.complete, answer.exit_status) == ([], True, 0)
