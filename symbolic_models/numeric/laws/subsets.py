"""COMBI's candidates: subsets of terms with their residuals, worked out in batches from correlations alone."""

import math
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.deadline import current_deadline
from symbolic_models.numeric.laws.design import DEPENDENT
from symbolic_models.numeric.laws.equation import Floats, Indices

EXHAUSTIVE = 10_000  # subsets, up to which all are tried
BEAM = 32


@dataclass(frozen=True, eq=False)
class Level:
    """Subsets of one size, each ascending, the best fit first."""

    subsets: Indices
    unexplained: Floats  # the share of the target's variance


def candidates(correlations: Floats, max_terms: int) -> list[Level]:
    """A level for each size from 0: every subset of full rank where they are few, and else those that a beam meets."""
    whole = sum(math.comb(len(correlations) - 1, size) for size in range(max_terms + 1)) <= EXHAUSTIVE
    levels = [Level(np.empty((1, 0), dtype=np.intp), np.ones(1))]
    for size in range(1, max_terms + 1):
        # All pairs are tried even by the beam: two terms may explain together what neither does alone.
        parents = levels[-1].subsets if whole or size == 2 else levels[-1].subsets[:BEAM]
        level = _grow(correlations, parents, ordered=whole or size <= 2, keep=None if whole or size == 1 else BEAM)
        if not len(level.subsets):
            break
        levels.append(level)
    if not whole:
        _exchange(correlations, levels)
    return levels


def _exchange(correlations: Floats, levels: list[Level]) -> None:
    """Let the beam take back an early choice that later terms have made useless: drop two terms and add one."""
    for size in range(len(levels) - 2, 2, -1):
        if current_deadline().expired:
            return
        best = levels[size + 1].subsets[:2]
        dropped = [(first, second) for first in range(size + 1) for second in range(first)]
        parents = np.concatenate([np.delete(best, pair, axis=1) for pair in dropped])
        found = _grow(correlations, parents, ordered=False, keep=BEAM)
        levels[size] = _ranked(
            np.concatenate([levels[size].subsets, found.subsets]),
            np.concatenate([levels[size].unexplained, found.unexplained]),
        )


def _grow(correlations: Floats, parents: Indices, ordered: bool, keep: int | None) -> Level:
    """Each parent with one more term (a later one, if `ordered`); at least the best `keep` of them."""
    count, size = parents.shape
    each = np.arange(count)
    # Cholesky steps for all parents at once. They leave each column's variance, and its covariance with the
    # target, beside the parent's terms; adding the column then explains covariance² / variance.
    variance = np.tile(correlations.diagonal(), (count, 1))
    covariance = np.tile(correlations[-1], (count, 1))
    steps: list[Floats] = []
    for pivots in parents.T:
        step = correlations[pivots]
        for earlier in steps:
            step -= earlier[each, pivots, None] * earlier
        step /= np.sqrt(step[each, pivots, None])
        variance -= step**2
        covariance -= step * step[:, -1:]
        steps.append(step)
    unexplained = variance[:, -1:] - covariance[:, :-1] ** 2 / variance[:, :-1]
    allowed = variance[:, :-1] > DEPENDENT
    allowed[each[:, None], parents] = False
    if ordered and size:
        allowed &= np.arange(allowed.shape[1]) > parents[:, -1:]
    places = np.flatnonzero(allowed)
    # Rounded, so that equal fits tie whatever order the machine adds in.
    shares = unexplained.ravel()[places].clip(0).round(13)
    if keep is not None and len(places) > (most := keep * (size + 1)):  # a subset comes from up to size + 1 parents
        best = np.flatnonzero(shares <= np.partition(shares, most)[most])
        best = best[np.argsort(shares[best], kind="stable")[:most]]
        places, shares = places[best], shares[best]
    parent, term = np.divmod(places, allowed.shape[1])
    return _ranked(np.sort(np.column_stack([parents[parent], term]), axis=1), shares)


def _ranked(subsets: Indices, unexplained: Floats) -> Level:
    """Each subset once, by fit and then by the order of the terms."""
    order = np.lexsort(subsets.T[::-1])
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = np.diff(subsets[order], axis=0).any(axis=1)
    order = order[is_new]
    order = order[np.argsort(unexplained[order], kind="stable")]
    return Level(subsets[order], unexplained[order])
