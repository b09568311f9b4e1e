"""The hierarchy graph of an answer."""

import random

import networkx as nx
import pytest

from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import from_rules, load
from symbolic_models.reasoning.formula_graph import formula_graph
from tests.knowledge.english_sources import GRIDS, NUMBERS, garden_file
from tests.knowledge.test_english_ambiguity import random_formula


def graph_of(kb, sets=False, **answers):
    return formula_graph(kb, {title: kb.parse(text) for title, text in answers.items()}, sets)


def test_an_answer_leads_through_its_models_to_their_features():
    graph = graph_of(from_rules(NUMBERS), sets=True, x="ω2 ∩ not prime")
    assert set(graph.edges) == {
        ("answer: x", "ω2"),
        ("answer: x", "primeᶜ"),
        ("ω2", "multiple_of(2)"),
        ("primeᶜ", "prime"),
        ("multiple_of(2)", "feature: n"),
        ("prime", "feature: divisors"),
        ("feature: divisors", "feature: n"),
    }
    root = {"kind": "answer", "title": "x", "label": "ω2 ∩ primeᶜ", "formula": "ω2 ∩ primeᶜ", "count": 9}
    assert graph.nodes["answer: x"] == root
    kinds = ["answer", "dataset", "formula", "model", "model", "feature", "feature"]
    assert [kind for _, kind in graph.nodes(data="kind")] == kinds


def test_answers_share_their_parts_and_stay_roots():
    graph = graph_of(from_rules(NUMBERS), a="prime and seen", b="(prime and seen) or square", c="square")
    assert [node for node, degree in graph.in_degree if degree == 0] == ["answer: a", "answer: b", "answer: c"]
    assert set(graph.predecessors("prime and seen")) == {"answer: a", "answer: b"}
    assert set(graph.predecessors("square")) == {"answer: b", "answer: c"}


def test_each_count_is_that_of_the_node_s_own_formula():
    kb, rng = from_rules(NUMBERS).where("n > 3"), random.Random(0)
    leaves = [kb.parse(text) for text in ("twin_prime", "seen", "ω7", "n > 5", "n <= 11", "n == 4", "n == 9")]
    for _ in range(30):
        graph = formula_graph(kb, {title: random_formula(rng, rng.choices(leaves, k=5)) for title in "ab"})
        assert nx.is_directed_acyclic_graph(graph)
        for _, data in graph.nodes(data=True):
            expected = None if data["kind"] == "feature" else kb.extension(kb.parse(data["formula"])).count
            assert data.get("count") == expected


def test_counts_are_exact_over_all_grids():
    graph = graph_of(from_rules("universe g in grid(8, 8)"), x="not all(g[c] for c in cells) or g[1, 1]")
    assert sorted(count for _, count in graph.nodes(data="count") if count) == [2**63, 2**64 - 1, 2**64]


def test_features_are_found_through_relations_and_other_elements(tmp_path):
    assert list(graph_of(from_rules(GRIDS), x="linked")["linked"]) == ["feature: g"]
    graph = graph_of(load(garden_file(tmp_path)), x="overshadowed and not potted")
    assert list(graph["overshadowed"]) == ["feature: height"]
    assert list(graph["not potted"]) == ["feature: potted"]


def test_a_guarded_division_has_no_count_of_its_own():
    kb = from_rules("universe n in 0..9")
    graph = graph_of(kb, x="n != 0 and 12 / n > 3")
    assert graph.nodes["answer: x"]["count"] == 3
    assert "count" not in graph.nodes["12 / n > 3"]
    with pytest.raises(InputError, match="zero"):
        graph_of(kb, x="12 / n > 3")
