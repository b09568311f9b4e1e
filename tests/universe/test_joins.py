"""A join costs its pairs: each model here runs under a limit on work far below the square of the universe."""

import numpy as np
import pytest

from symbolic_models.base import limits
from symbolic_models.base.errors import LimitError
from symbolic_models.knowledge.loading import from_rules
from tests.universe.conftest import extension

SIZE = 2**12 - 1  # a complete binary tree, in which the parent of i is i // 2
IDS = np.arange(1, SIZE + 1)
LEAVES, ROOT = IDS > SIZE // 2, IDS == 1


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    rows = (f"n{i},{f'n{i // 2}' if i > 1 else ''},{i},{i % 3}\n" for i in IDS)
    (folder / "nodes.csv").write_text("name,parent,number,kind\n" + "".join(rows))
    (folder / "above.csv").write_text("upper,lower\n" + "".join(f"n{i // 2},n{i}\n" for i in IDS[1:]))
    rules = """
universe table("nodes.csv", key="name")
relation above = table("above.csv")
relation child(a, b) for a, b in universe:
    a.parent == b.name
"""
    return from_rules(rules, folder)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(limits, "QUANTIFIER_WORK", 40 * SIZE)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("any(above(p, self) and p.kind > kind for p in universe)", ~ROOT & (IDS // 2 % 3 > IDS % 3)),
        ("all(p.number > 99 for p in universe if above(self, p))", IDS >= 50),
        ("all(above(self, p) implies p.number > 2 * number for p in universe)", LEAVES),
        ("count(p.parent == name for p in universe) == 2", ~LEAVES),
        ("sum(p.number for p in universe if above(self, p)) == 4 * number + 1", ~LEAVES),
        ("count(above(p, self) or above(self, p) for p in universe) == 3", ~LEAVES & ~ROOT),
        ("any(above(p, q) and above(q, self) for p in universe for q in universe)", IDS > 3),
        ("count(above(q, p) and child(q, self) for p in universe for q in universe) == 4", IDS <= SIZE // 4),
        ("any(p != self and any(above(q, p) and above(q, self) for q in universe) for p in universe)", ~ROOT),
        ("all(p.number <= number for p in universe if p.kind == kind)", IDS > SIZE - 3),
        ("reachable(self, self, via=above) or number == 1", ROOT),
        ("count(p.number < number for p in universe) == 9", IDS == 10),
        ("sum(p.kind for p in universe if p.kind == kind) == 1365", IDS % 3 == 1),
        ("any(abs(p.number - number) == 4000 for p in universe)", (IDS > 4000) | (IDS <= SIZE - 4000)),
        ("number > sum(p.number for p in universe) / count(true for p in universe)", IDS > 2048),
        ('reachable(self, "n1", via=child)', ~ROOT),
        ("count(reachable(p, self, via=above) for p in universe) == 11", LEAVES),
        ("any(reachable(self, p, via=above) and p.number == 12 for p in universe)", np.isin(IDS, [1, 3, 6])),
    ],
)
def test_cost(tree, formula, expected):
    assert np.array_equal(tree.universe.mask(extension(tree, formula)), expected)


def test_a_true_square_is_refused(tree):
    with pytest.raises(LimitError, match=r"needs 16,76\d,\d+ pairs"):
        extension(tree, "any(p.number * number == 91 for p in universe)")
