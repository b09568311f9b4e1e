"""`features` against the definition, on tables and on both engines."""

import json
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.reasoning.explain.goals import goals_of
from symbolic_models.reasoning.features.needs import needed_features
from tests.shared_data import shared

ENGINES = ("bitsets", "bdd")


def suffices(rows, inside, names):
    sides = {}
    return all(sides.setdefault(tuple(row[n] for n in names), it) == it for row, it in zip(rows, inside, strict=True))


def check(answer, rows, inside, elements):
    names = list(rows[0])
    if not suffices(rows, inside, names):
        first, second = (elements.index(answer.twins[side]) for side in ("inside", "outside"))
        assert rows[first] == rows[second] and inside[first] and not inside[second]
        assert answer.confused == sum(
            len({s for r, s in zip(rows, inside, strict=True) if r == row}) > 1 for row in rows
        )
        assert (answer.exit_status, answer.sets) == (1, [])
        return
    by_size = ([c for c in combinations(names, k) if suffices(rows, inside, c)] for k in range(len(names) + 1))
    assert sorted(map(tuple, answer.sets)) == sorted(next(filter(None, by_size)))
    assert answer.necessary == [n for n in names if not suffices(rows, inside, set(names) - {n})]
    assert answer.minimal and answer.complete and answer.exit_status == 0


@pytest.mark.parametrize("seed", range(40))
def test_a_table_agrees_with_brute_force(seed):
    random = np.random.default_rng(seed)
    cells = random.integers(0, random.integers(2, 5), (random.integers(4, 30), random.integers(2, 9)))
    rows = [{f"c{i}": None if v == 3 else int(v) for i, v in enumerate(row)} for row in cells]
    inside = random.random(len(rows)) < 0.4
    answer = sm.features(inside, pl.DataFrame(rows), limit=None)
    check(answer, rows, inside.tolist(), list(range(1, len(rows) + 1)))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(12))
def test_a_product_agrees_with_brute_force(engine, seed):
    rules = """universe x in 0..2, y in 1..4, c in {"a", "b", "c"}
feature s = x + y
feature r = x / y
feature odd = y % 2 == 1
feature root = sqrt(abs(x - 1))"""
    elements = list(product(range(3), range(1, 5), "abc"))
    every = [{"x": x, "y": y, "c": c, "s": x + y, "r": x / y, "odd": y % 2, "root": abs(x - 1)} for x, y, c in elements]
    random = np.random.default_rng(seed)
    used = [name for name in every[0] if random.random() < 0.7] or ["s"]
    reads, sides = random.choice(list(every[0]), 2), {}
    inside = [sides.setdefault(tuple(row[n] for n in reads), random.random() < 0.5) for row in every]
    target = {element for element, it in zip(elements, inside, strict=True) if it}
    answer = sm.features(target, rules, engine=engine, use=used, limit=None)
    check(answer, [{name: row[name] for name in used} for row in every], inside, elements)


def test_the_engines_give_one_answer_on_grids(scratch):
    for ignore in (None, "g", "points"):
        listed, unlisted = (
            sm.features("links_corners", "rules/lattice.rules", engine=e, ignore=ignore) for e in ENGINES
        )
        assert listed.to_dict() == unlisted.to_dict()
    assert len(listed.necessary) == 9


def test_a_universe_too_large_to_list():
    rules = "universe a in 0..999999, b in 0..999999, c in 0..999999\nfeature total = a + b"
    answer = sm.features("a > c", rules)
    assert answer.sets == [["a", "c"]] and "over 256 values" in answer.left_out["total"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_feature_that_needs_a_guard_is_left_out(engine):
    answer = sm.features("n > 2", "universe n in 0..5\nfeature inverse = 1 / n", engine=engine)
    assert answer.sets == [["n"]] and list(answer.left_out) == ["inverse"]


def test_a_model_inherits_only_what_it_needs():
    rules = "universe x in 0..5, y in 0..5, z in bool\nmodel m: x > 1 and y > 2 and (z or x > 0)"
    assert sm.features("m", rules).inherited == ["x", "y"]
    assert sm.features("{(1, 1, true)}", rules).inherited is None


def test_ids_and_the_targets_own_columns_are_left_out():
    frame = pl.DataFrame({"id": range(30), "name": [f"n{i}" for i in range(30)], "y": [0, 1, 2] * 10, "k": [0, 1] * 15})
    answer = sm.features("y == 1", frame)
    assert answer.left_out == {"y": "in the target", "id": "names rows", "name": "names rows"}
    assert answer.twins == {"inside": 2, "outside": 4}
    assert sm.features("y == 1", frame, use="id,k").sets == [["id"]]


def test_sets_and_models_are_features_too(scratch):
    family = {"a": {1, 2, 3}, "b": {3, 4}, "c": {1, 2}, "d": {5}}
    assert sm.features("a", family).twins == {"inside": 3, "outside": 4}
    assert sm.features({3}, family).sets == [["a", "b"], ["a", "c"]]
    by_models = sm.features("{6, 12, 18}", "rules/numbers.rules", use="multiple_of")
    assert by_models.sets == [["multiple_of(6)"]]


def test_four_columns_tell_a_poisonous_mushroom():
    answer = sm.features('class == "poisonous"', shared("tables/mushroom.csv"), limit=None)
    assert (answer.size, answer.minimal, answer.complete) == (4, True, True)
    frame = pl.read_csv(shared("tables/mushroom.csv"))
    assert all(frame.n_unique([*names, "class"]) == frame.n_unique(names) for names in answer.sets)


def test_hundreds_of_columns_and_a_target_that_defeats_greed():
    cells = np.random.default_rng(0).random((600, 200)) < 0.5
    answer = sm.features(cells[:, 7] ^ cells[:, 70] ^ cells[:, 170], cells)
    assert answer.sets == [["x7", "x70", "x170"]] and answer.minimal


def test_a_search_that_is_cut_claims_no_proof():
    random = np.random.default_rng(0)
    cells, inside = random.random((200, 100)) < 0.5, random.random(200) < 0.5
    kb = sm.load(cells)._kb
    needs = needed_features(kb, goals_of(kb, inside), work=1e7)
    assert not needs.minimal and not needs.complete and needs.at_least < len(needs.sets[0])
    assert suffices(cells.tolist(), inside.tolist(), [int(each.name[1:]) for each in needs.sets[0]])


def test_the_command(scratch, cli):
    each = cli("features", "species", "penguins.csv", "--json", "--limit", "1", "--graph", "needs.mmd")
    assert [len(answer["sets"]) for answer in json.loads(each.out)] == [1, 1, 1]
    assert "bill_length_mm" in (scratch / "needs.mmd").read_text()
    missing = cli("features", 'sex == "male"', "penguins.csv", "--use", "island")
    assert missing.status == 1 and "a feature is missing" in missing.out
    assert "needs no feature" in cli("features", "year > 0", "penguins.csv").out
    assert cli("features", "species", "penguins.csv", "--limit", "0").status == 2
