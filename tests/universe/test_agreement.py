"""Bitsets, BDDs and the naive interpreter agree on random first-order models, errors included."""

import os
import random

import numpy as np
import pytest

from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.universe import frames, quantifiers
from symbolic_models.universe.choose import ENGINES, grid_universe, product_universe, table_universe
from tests.naive_interpreter import Fault, grid_world, product_world, table_world
from tests.universe.random_formulas import SIGNS, Maker, about_paths

SEEDS = range(int(os.environ.get("AGREEMENT_SEEDS", 60)))


def outcome(universe, formula):
    try:
        dataset = universe.extension(formula)
    except InputError as error:
        return error.message
    assert dataset.count == len(dataset.members())
    return dataset.members()


def check(world, universes, **vocabulary):
    mixed = 0
    for seed in SEEDS:
        formula = Maker(random.Random(seed), **vocabulary).condition(3)
        outcomes = [outcome(universe, formula) for universe in universes]
        assert outcomes[0] == outcomes[-1], seed
        try:
            expected = world.extension(formula)
        except Fault as fault:
            place = universes[0].space.describe(world.elements.index(fault.element))
            assert isinstance(outcomes[0], str) and outcomes[0].endswith(f" for {place}"), seed
        else:
            assert outcomes[0] == expected, seed
            mixed += 0 < len(expected) < len(world.elements)
    assert mixed > len(SEEDS) / 5


def test_range(monkeypatch):
    monkeypatch.setattr(quantifiers, "_BATCH", 32)  # so that `any` goes round by round
    dimensions = {"n": range(-3, 8)}
    universes = [product_universe(dimensions, engine) for engine in ENGINES]
    check(product_world(dimensions), universes, numbers=("n",), numbered=True)


def test_product():
    dimensions = {"x": (9, -2, 0), "colour": ("red", "green"), "lit": (False, True)}
    universes = [product_universe(dimensions, engine) for engine in ENGINES]
    check(product_world(dimensions), universes, numbers=("x",), flags=("lit",), texts={"colour": ("red", "pink")})


def test_grid():
    check(grid_world("g", 2, 2), [grid_universe("g", 2, 2, engine) for engine in ENGINES], grid=True)


def test_many_paths_at_once():
    listed, unlisted = (grid_universe("g", 2, 3, engine) for engine in ENGINES)
    for seed in SEEDS:
        formula = about_paths(random.Random(seed))
        assert outcome(listed, formula) == outcome(unlisted, formula), seed


@pytest.mark.parametrize("key", [None, "name"])
def test_table_with_relations_and_missing_cells(key, monkeypatch):
    monkeypatch.setattr(quantifiers, "_BATCH", 17)
    monkeypatch.setattr(quantifiers, "_MANY_ROWS", 5)
    monkeypatch.setattr(frames, "_BATCH", 8)
    rows, draw = 10, np.random.default_rng(1)
    kinds = draw.integers(0, 3, rows)
    columns = [
        Column("name", Kind.TEXT, draw.permutation(rows), labels=tuple("abcdefghij")),
        Column("x", Kind.INTEGER, draw.integers(-2, 9, rows), np.arange(rows) % 4 == 1),
        Column("y", Kind.INTEGER, draw.integers(0, 4, rows).astype(np.uint8)),
        Column("flag", Kind.BOOLEAN, draw.random(rows) < 0.5, np.arange(rows) % 5 == 2),
        Column("kind", Kind.TEXT, kinds, kinds == 2, ("b", "z", "")),
    ]
    table = Table({column.name: column for column in columns}, rows)
    relations = tuple(n.Pairs(name, *np.nonzero(draw.random((rows, rows)) < 0.15)) for name in "rs")
    vocabulary = {"numbers": ("x", "y"), "flags": ("flag",), "texts": {"kind": "bz", "name": "cq"}}
    check(table_world(table, key), [table_universe(table, key)], relations=relations, numbered=not key, **vocabulary)


def test_joins_through_comparisons_with_missing_cells():
    rows, draw = 24, np.random.default_rng(2)
    table = Table(
        {name: Column(name, Kind.INTEGER, draw.integers(0, 4, rows), draw.random(rows) < 0.2) for name in "xyz"}, rows
    )
    universe, world = table_universe(table), table_world(table)
    for seed in SEEDS:
        pick = random.Random(seed).choice
        tests = [
            n.Compare(pick(SIGNS), n.At(n.Variable("p"), n.Name(name)), pick([*map(n.Name, "xy"), n.Literal(2)]))
            for name in "xyz"
        ]
        condition = n.join(n.And, [pick([test, test, n.Not(test)]) for test in tests[: pick([1, 2, 3])]])
        count = n.Quantifier("count", "p", n.Every("universe"), n.TRUE, condition)
        assert universe.values(count).values.tolist() == [world.value(count, row, {}) for row in world.elements], seed
