"""The nearest reference rows, with ties settled so that the answer does not hang on the last digit of a distance."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.deadline import check_deadline

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

TIE = 1e-9  # distances that differ by less than this share are equal. Stored rule files depend on it.
_TREE_DIMENSIONS = 10  # beyond these, a k-d tree is slower than a matrix product
_ONE_BY_ONE = 8  # so few nearest points are found quicker by a pass for each than by partitioning
_BLOCK = 1 << 18  # numbers held for one block of queries
_FARTHEST = 1e150  # its square is still a float


def is_within(distances: Any, radius: float) -> Any:
    return distances <= radius * (1 + TIE)


def distinct_rows(rows: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each distinct row first occurs, in lexicographic order; and for each row, which of those it is."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    starts = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))[: len(rows)]
    which = np.empty(len(rows), np.intp)
    which[order] = np.cumsum(starts) - 1
    return order[starts], which


def nearest_row(points: Floats, queries: Floats) -> tuple[Indices, Floats]:
    """For each query, the position of the nearest point (the earliest, of equally near ones) and its distance."""
    firsts = np.sort(distinct_rows(points)[0])
    found, distances = nearest_rows(points[firsts], queries, 1)
    return firsts[found[:, 0]], distances[:, 0]


def nearest_rows(points: Floats, queries: Floats, count: int) -> tuple[Indices, Floats]:
    """The `count` nearest points of each finite query by Euclidean distance, nearest first."""
    queries = np.clip(queries, -_FARTHEST, _FARTHEST)
    found, distances = np.empty((len(queries), count), np.intp), np.empty((len(queries), count))
    candidates_of, error = _searcher(points)
    pending, asked = np.arange(len(queries)), count + 1
    while len(pending):
        asked = min(asked, len(points))
        held = max(asked * points.shape[1], len(points) if error else 0)
        unsettled = []
        for rows in np.array_split(pending, min(len(pending), -(-len(pending) * held // _BLOCK))):
            check_deadline()
            candidates = np.sort(candidates_of(queries[rows], asked), axis=1)
            apart = np.linalg.norm(points[candidates] - queries[rows, None], axis=2)
            last = np.partition(apart, count - 1, axis=1)[:, [count - 1]]
            ranked = np.where(abs(apart - last) <= TIE * last, last, apart)
            best = np.argsort(ranked, axis=1, kind="stable")[:, :count]
            found[rows], distances[rows] = (np.take_along_axis(each, best, 1) for each in (candidates, apart))
            # Unless some candidate is clearly farther than the last one kept, a point not seen may tie with that.
            unsettled.append(rows[apart.max(axis=1) <= last[:, 0] * (1 + 2 * TIE) + error])
        pending = np.concatenate(unsettled) if asked < len(points) else pending[:0]
        asked *= 4
    return found, distances


def _searcher(points: Floats) -> tuple[Callable[[Floats, int], Indices], float]:
    """A way to find some nearest points, and by how much it may misjudge a distance."""
    if points.shape[1] <= _TREE_DIMENSIONS:
        from scipy.spatial import KDTree

        tree = KDTree(points)
        return lambda queries, count: tree.query(queries, count)[1].reshape(len(queries), count), 0.0

    centre = points.mean(axis=0)
    centred = points - centre
    halves = (centred**2).sum(axis=1) / 2

    def by_products(queries: Floats, count: int) -> Indices:
        apart = (centre - queries) @ centred.T
        apart += halves
        if count > _ONE_BY_ONE:
            return np.argpartition(apart, count - 1, axis=1)[:, :count]
        found = np.empty((len(queries), count), np.intp)
        for nearest in found.T:
            nearest[:] = apart.argmin(axis=1)
            apart[np.arange(len(queries)), nearest] = np.inf
        return found

    return by_products, 1e-6 * float(np.sqrt(halves.max())) + np.finfo(float).tiny
