"""Ward trees, held so that every node is one run of the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symbolic_models.universe.neighbours import Floats, Indices

SMALLEST = 5  # rows in a node that counts
_PURE = 95  # the percentage of one class at which a node is not split further


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered as scipy numbers them: the rows, then the merges."""

    merges: Floats  # scipy's linkage matrix
    order: Indices  # the rows, from left to right
    starts: Indices  # of each node in `order`
    sizes: Indices

    def members(self, node: int) -> Indices:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    @cached_property
    def large(self) -> Indices:
        return np.flatnonzero(self.sizes >= SMALLEST)

    def counts(self, labels: Indices) -> Indices:
        """How many rows of each class each node has."""
        running = np.cumsum(np.append(-1, labels[self.order])[:, None] == np.arange(labels.max() + 1), axis=0)
        return running[self.starts + self.sizes] - running[self.starts]

    def cut(self, bins: int) -> Indices:
        """For each row, which of at most this many branches it is on."""
        from scipy.cluster.hierarchy import fcluster

        return fcluster(self.merges, bins, "maxclust") - 1

    def candidates(self, labels: Indices) -> list[int]:
        """From the root down, the first nodes that are pure, of one point, or have no child large enough."""
        rows = len(labels)
        pure = is_pure(self.counts(labels))
        found, pending = [], [len(self.sizes) - 1]
        while pending:
            node = pending.pop()
            *children, height, _ = self.merges[node - rows]
            large = [int(child) for child in children if self.sizes[int(child)] >= SMALLEST]
            if pure[node] or height == 0 or not large:
                found.append(node)
            else:
                pending += large
        return found


def is_pure(counts: Indices) -> Any:
    return 100 * counts.max(axis=-1) >= _PURE * counts.sum(axis=-1)


def ward_tree(points: Floats) -> Tree:
    from scipy.cluster.hierarchy import leaves_list, linkage

    merges, rows = linkage(points, "ward"), len(points)
    order = leaves_list(merges).astype(np.intp)
    leftmost = np.append(np.arange(rows), merges[:, 0].astype(np.intp))
    while (leftmost >= rows).any():  # each round doubles the steps taken down the left side
        leftmost = leftmost[leftmost]
    sizes = np.append(np.ones(rows, np.intp), merges[:, 3].astype(np.intp))
    return Tree(merges, order, np.argsort(order)[leftmost], sizes)
