"""The kinds of element that BDDs tell apart, against the listed elements themselves."""

import random
from collections import Counter

import numpy as np
import pytest

from symbolic_models.base import bits, limits
from symbolic_models.base.errors import LimitError
from symbolic_models.knowledge.loading import from_rules
from tests.universe.conftest import extension

PRODUCT = 'universe x in 0..40, c in {"r", "g", "b"}, y in -9..11'
CONDITIONS = ["x > y", "x % 3 == 0", 'c == "g"', "x + y < 12", "y * y > 20", "true", "false", "x > y", "x == 40"]
CELLS = "universe g in grid(9, 8)\nmodel at(r, c) for r in 1..9, c in 1..8: g[r, c]"


@pytest.mark.parametrize("seed", range(12))
def test_rows_are_the_groups_of_the_elements_in_their_order(seed):
    draw, kb = random.Random(seed), from_rules(PRODUCT, engine="bdd")
    datasets = [extension(kb, text) for text in draw.sample(CONDITIONS, draw.randrange(len(CONDITIONS)))]
    within = extension(kb, draw.choice(CONDITIONS))
    sets = [set(dataset.members()) for dataset in datasets]
    kinds = {element: tuple(element in each for each in sets) for element in within.members()}
    expected = Counter(kinds.values())

    rows = kb.universe.rows(datasets, within)
    assert list(map(tuple, bits.unpack(rows.bits, rows.count).T.tolist())) == list(expected)
    assert rows.weights.tolist() == list(expected.values())
    chosen = {kind: draw.random() < 0.5 for kind in expected}
    found = rows.dataset(np.array(list(chosen.values()), bool))
    assert found.members() == [element for element, kind in kinds.items() if chosen[kind]]


def test_weights_pass_64_bits():
    kb = from_rules(CELLS)
    rows = kb.universe.rows([extension(kb, "any(g[c] for c in cells)"), extension(kb, "g[1, 1]")], kb.scope)
    assert rows.weights.tolist() == [1, 2**71 - 1, 2**71]


def test_too_many_kinds_are_refused_unless_the_scope_is_narrow(monkeypatch):
    monkeypatch.setattr(limits, "DISTINCT_ROWS", 1_000)
    kb = from_rules(CELLS)
    cells = list(map(kb.extension, kb.instances()))
    with pytest.raises(LimitError, match=r"over 1,000 kinds of pattern.*--use"):
        kb.universe.rows(cells, kb.scope)
    assert kb.universe.rows(cells, extension(kb, "count(g[c] for c in cells) <= 1")).weights.tolist() == [1] * 73
