"""The M* framework's measures of a knowledge base: shared elements, models per element, and malleability."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic_models.base.deadline import check_deadline
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset

_WORDS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Network:
    """Each pair of datasets that share an element, the most alike first."""

    pairs: NDArray[np.intp]
    shared: NDArray[Any]  # exact at any size
    scores: NDArray[np.float64]  # the Jaccard index


def network(kb: KnowledgeBase, datasets: Sequence[Dataset]) -> Network:
    count = len(datasets)
    shared = np.zeros((count, count), np.int64 if kb.universe.listed else object)
    if kb.universe.listed:
        bits = kb.universe.rows(datasets, kb.scope).bits
        batch = max(1, _WORDS_AT_ONCE // max(1, bits.shape[1]))
        for first in range(count):
            for start in range(first + 1, count, batch):
                check_deadline()
                both = bits[first] & bits[start : start + batch]
                shared[first, start : start + batch] = np.bitwise_count(both).sum(axis=1, dtype=np.int64)
    else:
        for first, second in combinations(range(count), 2):
            check_deadline()
            shared[first, second] = (datasets[first] & datasets[second]).count
    pairs = np.argwhere(shared)
    weights, sizes = shared[tuple(pairs.T)], np.array([each.count for each in datasets], shared.dtype)
    scores = (weights / (sizes[pairs].sum(axis=1) - weights)).astype(np.float64)
    order = np.argsort(-scores, kind="stable")
    return Network(pairs[order], weights[order], scores[order])


def by_models_satisfied(scope: Dataset, models: Sequence[Dataset]) -> dict[int, Dataset]:
    """For each number k that occurs, in order, the elements that satisfy exactly k of the models."""
    digits: list[Dataset] = []  # a binary counter for all elements at once: those in which each digit is 1
    for carry in models:
        check_deadline()
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
            if carry.is_empty:
                break
        if not carry.is_empty:
            digits.append(carry)
    groups = {} if scope.is_empty else {0: scope}
    for digit in reversed(digits):
        check_deadline()
        halves = (
            (2 * k + bit, half) for k, all_ in groups.items() for bit, half in enumerate((all_ - digit, all_ & digit))
        )
        groups = {k: half for k, half in halves if not half.is_empty}
    return groups


def malleability(edges: ArrayLike) -> float | None:
    """The exponential of the entropy of the graphs that deleting one edge gives, told apart by their degree sequences.

    `edges` are pairs of node ids. Two deletions leave the same sequence exactly if their edges join the same two
    degrees, so no graph is built. It is None where there is no edge.
    """
    ends = np.unique(edges, return_inverse=True)[1].reshape(-1, 2)
    if not len(ends):
        return None
    degrees = np.sort(np.bincount(ends.ravel())[ends], axis=1)
    shares = np.unique(degrees[:, 0] * (degrees.max() + 1) + degrees[:, 1], return_counts=True)[1] / len(ends)
    return math.exp(-float(np.sum(shares * np.log(shares))))
