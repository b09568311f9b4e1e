"""The search for subsets and the criteria, against least squares done the slow way."""

import itertools

import numpy as np
import pytest

from symbolic_models.numeric.laws import criteria
from symbolic_models.numeric.laws.design import Design, monomials, scaled
from symbolic_models.numeric.laws.subsets import candidates


@pytest.fixture(autouse=True)
def degenerate_candidates_are_quiet():
    with np.errstate(all="ignore"):
        yield


def problem(seed, rows=24, inputs=3, weighted=False):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 2, (inputs, rows))
    y = x[0] - x[1] * x[-1] + 0.4 * random.normal(size=rows)
    terms = monomials(list(range(inputs)), 2)
    weights = random.uniform(0.2, 1, rows) if weighted else np.ones(rows)
    return Design(scaled(list(x), rows)[0], terms, y, weights, len(terms))


def errors(design, subset, fitted_on):
    """The weighted error on every row of the fit to some."""
    table = np.vstack([np.ones(design.rows), design.products(np.array(subset, dtype=int))]).T * design.weights[:, None]
    wanted = design.response * design.weights
    return wanted - table @ np.linalg.lstsq(table[fitted_on], wanted[fitted_on])[0]


def left_out(design, subset):
    rows = np.arange(design.rows)
    return np.array([errors(design, subset, rows != row)[row] for row in rows])


def naive_scores(design, subset):
    rows, squares = design.rows, left_out(design, subset) ** 2
    cut = round(rows * 2 / 3)
    split = errors(design, subset, slice(cut)) ** 2
    fitted, checked = split[:cut].mean(), split[cut:].mean()
    gap = errors(design, subset, slice(rows // 2)) - errors(design, subset, slice(rows // 2, None))
    return {
        "press": squares.mean(),
        "se": squares.std(ddof=1) / rows**0.5,
        "penalised": squares.mean() * (rows * design.pool) ** ((len(subset) + 1) / rows),
        "default": squares.mean() * criteria.default_price(len(subset), rows, design.pool),
        "regularity": checked,
        "combined": (checked + abs(fitted - checked)) / 2,
        "unbiased": np.mean(gap**2),
    }


@pytest.mark.parametrize("seed", range(4))
def test_each_criterion_picks_what_brute_force_picks(seed):
    design = problem(seed, weighted=seed % 2)
    subsets = [subset for size in range(4) for subset in itertools.combinations(range(design.pool), size)]
    scores = {subset: naive_scores(design, subset) for subset in subsets}
    expected = {name: min(subsets, key=lambda subset: scores[subset][name]) for name in scores[()]}
    bound = scores[expected["press"]]["press"] + scores[expected["press"]]["se"]
    near = [subset for subset in subsets if scores[subset]["press"] <= bound]
    expected["one-se"] = min(near, key=lambda subset: (len(subset), scores[subset]["press"]))
    levels = candidates(design.correlations(), 3)
    assert sum(len(level.subsets) for level in levels) == len(subsets)
    for name, pick in criteria.CRITERIA.items():
        assert tuple(pick(design, levels)) == expected[name], name


def test_the_beam_reports_true_residuals_and_each_subset_once():
    design = problem(0, rows=60, inputs=8, weighted=True)
    for level in candidates(design.correlations(), 6):
        assert len(np.unique(level.subsets, axis=0)) == len(level.subsets)
        for subset, share in zip(level.subsets[:5], level.unexplained, strict=False):
            assert share == pytest.approx(np.sum(errors(design, subset, slice(None)) ** 2) / np.sum(design.target**2))


def test_a_copy_or_a_constant_makes_no_candidate():
    x = np.random.default_rng(0).normal(size=20)
    design = Design(scaled([x, 3 * x + 1, np.full(20, 0.1)], 20)[0], monomials([0, 1, 2], 1), x**3, np.ones(20), 3)
    levels = candidates(design.correlations(), 3)
    assert [level.subsets.tolist() for level in levels] == [[[]], [[0], [1]]]
