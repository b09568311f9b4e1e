"""The primitive against its definition, its invariants in every structure, and the known figures of digits."""

from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_digits

from symbolic_models import InputError
from symbolic_models.archetypes import UNKNOWN, associative, column, primitive, pyramid

X, Y = load_digits(return_X_y=True)
X = X / 16


def tied_rows(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(0, random.integers(2, 7), (random.integers(2, 40), random.integers(1, 4)))
    return np.vstack([rows, rows[0] + 1]).astype(float)


def test_the_primitive_is_its_definition():
    for seed in range(60):
        distinct = np.unique(tied_rows(seed), axis=0)
        apart = np.linalg.norm(distinct[:, None] - distinct, axis=2)
        gaps = np.sort(apart)[:, 1]
        radius, leaders = max(1.5 * np.median(gaps), gaps.min()), []
        for row in range(len(distinct)):
            leaders += [row] if all(apart[row, leaders] > radius + 1e-12) else []
        cells = apart[:, leaders].argmin(axis=1)
        means = [distinct[cells == cell].mean(axis=0) for cell in range(len(leaders))]
        assert np.allclose(primitive(tied_rows(seed)).archetypes, means)


@pytest.mark.parametrize(
    "build",
    [
        primitive,
        partial(primitive, seed=3, reach=0.1),
        partial(column, height=2),
        pyramid,
        partial(pyramid, depth=1, stage=partial(column, height=2)),
        partial(column, stages=[partial(pyramid, depth=1), primitive]),
    ],
)
def test_invariants(build):
    for seed in range(15):
        rows = tied_rows(seed)
        built = build(rows)
        assert built.transform(rows).shape == rows.shape
        assert len(np.unique(built.archetypes, axis=0)) == len(built) < len(np.unique(rows, axis=0))
        assert (built.assign(rows) == built.cells).all()
        assert built.assign(rows[built.projections]).tolist() == list(range(len(built)))
        assert built.assign(rows + 1000).tolist() == [UNKNOWN] * len(rows)
        assert np.array_equal(build(rows).archetypes, built.archetypes)


def test_a_pyramid_of_equal_primitives_is_a_column():
    assert np.array_equal(pyramid(X[:300], 2, seed=None).archetypes, column(X[:300], height=3).archetypes)


def test_the_column_of_digits():
    built = column(X)
    assert built.sizes == [444, 136, 32, 11, 4, 2, 1]
    purities = [
        np.mean([np.bincount(Y[each.cells == c]).argmax() for c in each.cells] == Y) for each in built.levels[:3]
    ]
    assert purities == pytest.approx([0.994, 0.974, 0.737], abs=0.001)
    assert (built.assign(np.random.default_rng(0).random((50, 64))) == UNKNOWN).all()


def test_recall():
    old, new = np.split(np.random.default_rng(0).permutation(len(Y)), [1200])
    layer = associative({"image": X[old], "digit": Y[old]}, {"digit": 4}, labels=["digit"])
    assert (layer.recall("digit", {"image": X[new]}).values == Y[new]).mean() > 0.97
    assert not layer.recall("digit", {"image": np.random.default_rng(0).random((50, 64))}).known.any()
    bottoms = associative({"top": X[old, :32], "bottom": X[old, 32:]}).recall("bottom", {"top": X[new, :32]})
    assert np.sqrt(((bottoms.values - X[new, 32:]) ** 2).mean()) == pytest.approx(0.225, abs=0.015)


def test_an_action_for_a_state_and_back():
    states = np.linspace(-1, 1, 41)
    layer = associative({"state": states, "action": np.where(states < 0, "right", "left")})
    recall = layer.recall("action", {"state": [-0.5, 0.5, 9, np.nan]})
    assert recall.values[:2].tolist() == ["right", "left"]
    assert recall.known.tolist() == [True, True, False, False]
    back = layer.recall("state", {"action": ["right", "jump"]})
    assert back.values[0] < 0
    assert back.known.tolist() == [True, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: primitive([[1, 2], [1, 2]]), "2 rows that differ"),
        (lambda: primitive([[1, 2], [np.nan, 2]]), "index 1 has a missing"),
        (lambda: primitive([["a"], ["b"]]), "rows of numbers"),
        (lambda: primitive([1, 2, 3], reach=0), "above 0"),
        (lambda: primitive(X[:9]).assign(X[:2, :5]), "have 5 numbers"),
        (lambda: associative({"a": [1, 2, 3], "b": [1, 2]}), "numbers of rows"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(InputError, match=message):
        call()
