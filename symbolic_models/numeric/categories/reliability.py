"""How far a category's mix of classes is from chance: by simulation, and against shuffled labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.numeric.categories.trees import Tree
from symbolic_models.universe.neighbours import Floats, Indices

MOST_OVERLAP = 0.1
_SIMULATIONS = 2000
_SHUFFLES, _GATE_RANK = 199, 190  # real labels that mean nothing pass the gate 10 times in 200
_BLOCK = 1 << 22


def evidence(counts: NDArray[Any], sizes: Indices) -> Floats:
    """G = 2c·KL of the class counts on the last axis, against classes of these sizes."""
    totals = counts.sum(axis=-1)
    whole = np.arange(totals.max() + 1)
    x_log_x = whole * np.log(np.maximum(whole, 1))
    g = 2 * (x_log_x[counts].sum(axis=-1) - x_log_x[totals] - counts @ np.log(sizes / sizes.sum()))
    return np.round(g, 8)  # so that equal mixes tie, whatever the order of the sum


def overlap(counts: Indices, sizes: Indices, seed: int = 0) -> float:
    """The least sum of the two errors in telling this mix from the overall one by its divergence: 0 is reliable."""
    random = np.random.default_rng([seed, *counts.tolist()])

    def divergences(chances: Any) -> Floats:
        drawn = random.binomial(sizes, chances, (_SIMULATIONS, len(sizes)))
        return np.sort(np.round(evidence(drawn, sizes) / np.maximum(2 * drawn.sum(axis=1), 1), 6))

    own, null = divergences(counts / sizes), divergences(counts.sum() / sizes.sum())
    thresholds = np.concatenate([own, null])
    errors = np.searchsorted(own, thresholds) + _SIMULATIONS - np.searchsorted(null, thresholds)
    return float(errors.min() / _SIMULATIONS)


def gate(trees: Sequence[Tree], labels: Indices, seed: int) -> float:
    """The G that the best node of all the trees seldom exceeds once the labels are shuffled."""
    sizes = np.bincount(labels)
    shuffled = np.random.default_rng(seed).permuted(np.tile(labels, (_SHUFFLES, 1)), axis=1)
    blocks = np.array_split(shuffled, min(_SHUFFLES, -(-shuffled.size * len(sizes) // _BLOCK)))
    largest = []
    for done, block in enumerate(blocks):
        marks = np.ascontiguousarray(block.T)[:, :, None] == np.arange(len(sizes))
        best = np.zeros(len(block))
        for place, tree in enumerate(trees):
            check_deadline()
            progress("shuffling the labels", (done + place / len(trees)) / len(blocks))
            best = np.maximum(best, evidence(tree.counts(marks, tree.large), sizes).max(axis=0))
        largest.append(best)
    return float(np.sort(np.concatenate(largest))[_GATE_RANK - 1])
