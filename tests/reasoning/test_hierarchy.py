"""Hasse diagrams and concept lattices against their definitions."""

import json

import numpy as np
import pytest

import symbolic_models as sm
from tests.reasoning.contexts import closure, columns_in, cover_pairs, random_context, subsets, support
from tests.shared_data import shared


@pytest.mark.parametrize("seed", range(50))
def test_concepts_and_their_covers(seed):
    matrix = random_context(seed, most=7)
    count = matrix.shape[1]
    intents = {closure(matrix, each) for each in subsets(count)}
    for options in ({"limit": None}, {"limit": 6}, {"min_support": 1 + seed % 7, "limit": None}):
        lattice = sm.hierarchy(matrix, concepts=True, **options)
        supports = sorted(n for i in intents if (n := support(matrix, i)) >= options.get("min_support", 0))[::-1]
        assert lattice.concepts == len(supports)
        assert [node.count for node in lattice.nodes] == supports[: options["limit"]]
        listed = {node.id: frozenset(int(name[1:]) for name in node.conditions) for node in lattice.nodes}
        assert all(closure(matrix, columns_in(node.formula, count)) == listed[node.id] for node in lattice.nodes)
        if len(intents) < 40:
            expected = {pair for pair in cover_pairs(intents) if pair[1] in listed.values()}
            assert {(listed[upper], listed[lower]) for lower, upper in lattice.edges} == expected


def test_a_context_and_its_transpose_have_as_many_concepts():
    matrix = np.random.default_rng(1).random((70, 200)) < 0.15
    assert sm.hierarchy(matrix, concepts=True).concepts == sm.hierarchy(matrix.T.copy(), concepts=True).concepts > 1000


@pytest.mark.parametrize(
    ("name", "count"),
    [("livingbeings_en", 19), ("planets_en", 12), ("digits", 48), ("segments", 11_878), ("mushroom", 238_710)],
)
def test_known_counts(name, count):
    assert sm.hierarchy(shared(f"contexts/{name}.cxt"), concepts=True).concepts == count


def test_the_zoo():
    assert sm.hierarchy(np.load(shared("matrices/zoo.npz"))["X"], concepts=True).concepts == 4_569


def test_a_count_at_the_deadline_is_a_lower_bound():
    late = sm.hierarchy(~np.eye(60, dtype=bool), concepts=True, time_limit=0.2)
    assert (late.complete, late.exit_status) == (False, 3)
    assert str(late).startswith("At least") and "lower bound" in str(late) and len(late.nodes) == 30


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
@pytest.mark.parametrize("seed", range(10))
def test_the_hasse_diagram(seed, engine):
    matrix = np.random.default_rng(seed).random((5, 20)) < 0.5
    sets = {f"m{i}": frozenset(np.flatnonzero(column).tolist()) for i, column in enumerate(matrix.T)}
    models = [f"model {name}: {' or '.join(f'n == {n}' for n in own) or 'false'}" for name, own in sets.items()]
    rules = "\n".join(["universe n in 0..4", *models])
    found = sm.hierarchy(rules, engine=engine)
    assert sorted(name for node in found.nodes for name in node.names) == sorted(sets)
    assert len(found.nodes) == len(set(sets.values()))
    assert all(sets[name] == sets[n.id] and n.count == len(sets[name]) for n in found.nodes for name in n.names)
    assert {(sets[lower], sets[upper]) for lower, upper in found.edges} == cover_pairs(set(sets.values()))
    assert sm.hierarchy(rules, concepts=True, engine=engine).concepts == sm.hierarchy(matrix, concepts=True).concepts


def test_levels_features_and_choice(scratch, cli):
    nodes = {node["id"]: node for node in json.loads(cli("hierarchy", "rules/numbers.rules", "--json").out)["nodes"]}
    assert (nodes["prime"]["level"], nodes["twin_prime"]["level"], nodes["twin_prime"]["size"]) == (1, 2, 2)
    assert nodes["prime"]["features"] == ["divisors"] and nodes["multiple_of(2)"]["names"] == ["multiple_of(2)", "ω2"]
    assert [name for name, node in nodes.items() if node["unexplained"]] == ["seen"]
    assert sm.hierarchy("rules/numbers.rules", use="prime,twin_prime").edges == [("twin_prime", "prime")]
    kept = sm.hierarchy("rules/numbers.rules", ignore="multiple_of,seen,ω7").nodes
    assert {node.id for node in kept} == {"ω2", "prime", "twin_prime", "square", "perfect"}


def test_the_pathways():
    found = sm.hierarchy(shared("sets/wikipathways_human.gmt"))
    assert (len(found.nodes), sum(len(node.names) for node in found.nodes)) == (629, 634)
    assert "--limit" in str(found) and len(found.graph) == 629


def test_a_wide_context_is_counted_by_its_transpose():
    matrix = np.random.default_rng(2).random((7, 90)) < 0.6
    extents = {closure(matrix.T, each) for each in subsets(7)}
    assert sm.hierarchy(matrix, concepts=True).concepts == len(extents)
