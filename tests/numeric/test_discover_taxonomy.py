"""The growth of a taxonomy: its invariants, its choice of modules, and its known figures."""

import numpy as np
import pytest
from scipy.stats import entropy

from symbolic_models import InputError
from symbolic_models.base.bits import pack
from symbolic_models.numeric.taxonomy.growth import Competition, State, grow

BITS = pack(np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0).astype(bool))


def rows_of(taxon, conditions):
    return np.all([np.ones(conditions.shape[1], bool), *(conditions[c] == holds for c, holds in taxon.path)], axis=0)


def merit(inside, labels, weights):
    shares = [weights[side].sum() / weights.sum() for side in (inside, ~inside)]
    if labels is None or not min(shares):
        return min(shares)
    whole, left, right = (entropy(np.bincount(labels[side], weights[side])) for side in (slice(None), inside, ~inside))
    return whole - shares[0] * left - shares[1] * right


@pytest.mark.parametrize("seed", range(24))
def test_invariants(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(1, 150))
    conditions = random.random((5, rows)) < random.random((5, 1))
    labels = random.integers(3, size=rows) if seed % 2 else None
    weights = random.integers(1, 9, rows) / 1.0 if seed % 3 else None
    rules = Competition(int(random.integers(12)), 3 * random.random(), 1, 0.02 * (seed % 4), seed)
    tree = grow(pack(conditions), rows, rules, labels, weights)
    taxa, weight = tree.taxa, np.ones(rows) if weights is None else weights

    assert (sum(rows_of(taxa[leaf], conditions) for leaf in tree.leaves) == 1).all()
    assert sum(taxa[leaf].frequency for leaf in tree.leaves) == pytest.approx(1)
    assert len(tree.leaves) == tree.modules + 1 <= rules.budget + 1
    assert tree.modules == rules.budget or all(taxon.state is not State.LIVE for taxon in taxa)
    assert rules.blocking or all(taxon.state is not State.BLOCKED for taxon in taxa)
    for taxon in taxa:
        own = rows_of(taxon, conditions)
        assert taxon.frequency == pytest.approx(weight[own].sum() / weight.sum())
        assert bool(taxon.children) == (taxon.state is State.SPLIT)
        if taxon.state in (State.SPLIT, State.SATURATED):
            merits = np.round(
                [merit(c[own], labels if labels is None else labels[own], weight[own]) for c in conditions], 11
            )
            assert taxon.module == (merits.argmax() if merits.max() > 0 else None)
    again = grow(pack(conditions), rows, rules, labels, weights)
    assert [(each.path, each.state) for each in again.taxa] == [(each.path, each.state) for each in taxa]


@pytest.mark.parametrize(("gamma", "chance"), [(0, 0.5), (1, 0.8), (2, 0.941)])
def test_frequent_classes_win_more_often(gamma, chance):
    conditions, labels = pack(np.array([np.arange(10) < 8, np.arange(10) % 2 == 0])), np.array([0] * 7 + [1, 2, 3])
    trees = [grow(conditions, 10, Competition(2, gamma, blocking=0, seed=seed), labels) for seed in range(200)]
    assert np.mean([tree.taxa[1].state is State.SPLIT for tree in trees]) == pytest.approx(
        chance, abs=3 * np.sqrt(chance * (1 - chance) / 200)
    )


@pytest.mark.parametrize(("blocking", "mean", "spread"), [(0, 255, 0), (0.001, 67, 8), (0.01, 19, 3)])
def test_eight_bit_strings(blocking, mean, spread):
    trees = [grow(BITS, 256, Competition(blocking=blocking, seed=seed)) for seed in range(8 if blocking else 1)]
    assert np.mean([tree.modules for tree in trees]) == pytest.approx(mean, abs=spread)


def test_mistakes():
    with pytest.raises(InputError, match="gamma must be"):
        Competition(gamma=-1)
    with pytest.raises(InputError, match="no rows"):
        grow(BITS[:, :0], 0, Competition())


@pytest.mark.parametrize("pure", [3, 7])
def test_the_only_class_that_can_grow_is_never_blocked(pure):
    labels = np.array([0] * pure + [1] * (9 - pure) + [2])
    conditions = pack(np.array([labels == 0, labels == 2]))
    assert grow(conditions, 10, Competition(2, blocking=1), labels).purity == 1
