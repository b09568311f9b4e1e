"""Ward trees, held so that every node is one run of the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symbolic_models.base.kernels import kernel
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


def ward_merges(points: Floats) -> Floats:
    """scipy's `ward`, from centroids in place of a table of all distances, which takes most of its time and memory."""
    pairs, heights = _chained(np.array(points.T, np.float64, order="C"))
    order = np.argsort(heights, kind="stable")
    numbers = np.append(np.arange(len(points)), len(points) + np.argsort(order))
    children = np.sort(numbers[pairs[order, :2]], axis=1)
    return np.column_stack([children, np.sqrt(2 * heights[order]), pairs[order, 2]])


@kernel
def _chained(centres: Floats) -> tuple[Indices, Floats]:
    """Follow nearest neighbours until two are each other's, and merge them: each pair with its size, and its cost."""
    rows = centres.shape[1]
    pairs, heights = np.empty((rows - 1, 3), np.intp), np.empty(rows - 1)
    nodes, sizes, floors, costs = np.arange(rows), np.ones(rows), np.zeros(rows), np.empty(rows)
    chain, length = np.empty(rows, np.intp), 0
    for merge in range(rows - 1):
        left = rows - merge  # clusters, which fill the first places
        if length == 0:
            chain[0], length = 0, 1
        while True:
            last = chain[length - 1]
            costs[:left] = 0
            for line in centres:
                own = line[last]
                for other in range(left):
                    costs[other] += (line[other] - own) ** 2
            size = sizes[last]
            for other in range(left):
                costs[other] *= size * sizes[other] / (size + sizes[other])
            costs[last] = np.inf
            for place in range(length - 2):  # rounding must not lead the chain back into itself
                costs[chain[place]] = np.inf
            best = chain[length - 2] if length > 1 else last
            lowest = costs[best]
            for other in range(left):
                if costs[other] < lowest:
                    best, lowest = other, costs[other]
            if length > 1 and best == chain[length - 2]:
                break
            chain[length], length = best, length + 1
        length -= 2
        kept, gone, end = min(best, last), max(best, last), left - 1
        total = sizes[kept] + sizes[gone]
        pairs[merge, 0], pairs[merge, 1], pairs[merge, 2] = nodes[kept], nodes[gone], int(total)
        heights[merge] = max(lowest, floors[kept], floors[gone])  # nor put a node below its child
        for line in centres:
            line[kept] += (line[gone] - line[kept]) * (sizes[gone] / total)
            line[gone] = line[end]
        nodes[kept], sizes[kept], floors[kept] = rows + merge, total, heights[merge]
        nodes[gone], sizes[gone], floors[gone] = nodes[end], sizes[end], floors[end]
        for place in range(length):
            if chain[place] == end:
                chain[place] = gone
    return pairs, heights


def ward_tree(points: Floats) -> Tree:
    from scipy.cluster.hierarchy import leaves_list

    merges, rows = ward_merges(points), len(points)
    order = leaves_list(merges).astype(np.intp)
    leftmost = np.append(np.arange(rows), merges[:, 0].astype(np.intp))
    while (leftmost >= rows).any():  # each round doubles the steps taken down the left side
        leftmost = leftmost[leftmost]
    sizes = np.append(np.ones(rows, np.intp), merges[:, 3].astype(np.intp))
    return Tree(merges, order, np.argsort(order)[leftmost], sizes)
