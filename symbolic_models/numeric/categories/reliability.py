"""How far a category's mix of classes is from chance: by simulation, and against shuffled labels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.kernels import kernel
from symbolic_models.base.progress import progress
from symbolic_models.numeric.categories.trees import Tree
from symbolic_models.universe.neighbours import Floats, Indices

MOST_OVERLAP = 0.1
_SIMULATIONS = 2000
_SHUFFLES, _GATE_RANK = 199, 190  # real labels that mean nothing pass the gate 10 times in 200
_DIGITS = 8  # of G, so that equal mixes tie whatever the order of the sum


def _x_log_x(most: int) -> Floats:
    whole = np.arange(most + 1, dtype=np.float64)
    return whole * np.log(np.maximum(whole, 1))


def evidence(counts: NDArray[Any], sizes: Indices) -> Floats:
    """G = 2c·KL of the class counts on the last axis, against classes of these sizes."""
    return _evidence(counts, sizes / sizes.sum())


def _evidence(counts: NDArray[Any], shares: Floats) -> Floats:
    totals = counts.sum(axis=-1)
    x_log_x = _x_log_x(totals.max())
    g = 2 * (x_log_x[counts].sum(axis=-1) - x_log_x[totals] - counts @ np.log(shares))
    return np.round(g, _DIGITS)


def overlap(counts: Indices, sizes: Indices, seed: int = 0) -> float:
    """The least sum of the two errors in telling this mix from the overall one by its divergence: 0 is reliable."""
    own = _divergences(sizes, counts / sizes, [seed, 0, *counts.tolist()])
    null = _null_divergences(tuple(sizes.tolist()), int(counts.sum()), seed)
    thresholds = np.concatenate([own, null])
    errors = np.searchsorted(own, thresholds) + _SIMULATIONS - np.searchsorted(null, thresholds)
    return float(errors.min() / _SIMULATIONS)


@lru_cache(512)
def _null_divergences(sizes: tuple[int, ...], total: int, seed: int) -> Floats:
    return _divergences(np.array(sizes), np.full(len(sizes), total / sum(sizes)), [seed, 1, total])


def _divergences(sizes: Indices, chances: Floats, seed: list[int]) -> Floats:
    present = chances > 0  # most categories have one or two of the classes, and the others add nothing
    drawn = np.random.default_rng(seed).binomial(sizes[present], chances[present], (_SIMULATIONS, present.sum()))
    return np.sort(np.round(_evidence(drawn, sizes[present] / sizes.sum()) / np.maximum(2 * drawn.sum(axis=1), 1), 6))


def gate(trees: Sequence[Tree], labels: Indices, ranks: Indices, seed: int) -> float:
    """The G that the best node of all the trees seldom exceeds once the labels are shuffled.

    Labels are dealt to the rows by their `ranks`, so that the order of a file does not change the draw.
    """
    shuffled = np.random.default_rng(seed).permuted(np.tile(np.sort(labels), (_SHUFFLES, 1)), axis=1)
    log_shares, x_log_x = np.log(np.bincount(labels) / len(labels)), _x_log_x(len(labels))
    largest = np.zeros(_SHUFFLES)
    for done, tree in enumerate(trees):
        check_deadline()
        progress("shuffling the labels", done / len(trees))
        starts, sizes = tree.starts[tree.large], tree.sizes[tree.large]
        _raise_to_best_node(largest, shuffled, ranks[tree.order], starts, sizes, log_shares, x_log_x)
    return float(np.round(np.sort(largest)[_GATE_RANK - 1], _DIGITS))


@kernel
def _raise_to_best_node(
    largest: Floats, shuffled: Indices, order: Indices, starts: Indices, sizes: Indices, logs: Floats, x_log_x: Floats
) -> None:
    """A node is a run of `order`, so its class counts are a difference of two running counts."""
    running = np.zeros((len(order) + 1, len(logs)), np.int32)
    most_a_row = -2 * logs.min()  # G is at most this much for each row of a node
    for shuffle in range(len(shuffled)):
        for place in range(len(order)):
            own = shuffled[shuffle, order[place]]
            for label in range(len(logs)):
                running[place + 1, label] = running[place, label] + (label == own)
        for node in range(len(starts)):
            if sizes[node] * most_a_row < largest[shuffle]:
                continue
            half = -x_log_x[sizes[node]]
            for label in range(len(logs)):
                count = running[starts[node] + sizes[node], label] - running[starts[node], label]
                half += x_log_x[count] - count * logs[label]
            largest[shuffle] = max(largest[shuffle], 2 * half)
