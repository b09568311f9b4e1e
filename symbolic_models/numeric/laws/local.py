"""GMDH's two local methods, which predict each new row from the known rows that resemble it."""

from collections.abc import Callable, Iterator

import numpy as np

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.numeric.columns import deviations
from symbolic_models.numeric.laws.combi import Choice, combi, fitted
from symbolic_models.numeric.laws.criteria import EXACT, default_price
from symbolic_models.numeric.laws.equation import Equation, Floats, Indices
from symbolic_models.numeric.laws.reference import plain_form
from symbolic_models.numeric.laws.settings import DEFAULT_DEGREE, Settings

_MOST_ANALOGS = 15
_TRIAL_ROWS = 2_000  # on which the number of analogs is chosen
_TREE_COLUMNS = 15  # beyond these, a k-d tree is slower than a matrix product
_BATCH_WORK = 1 << 28  # queries times known cells, between two looks at the deadline
_FARTHEST = 1e100  # standard deviations, whose square is still a float
_SMALLEST_NUCLEUS = 15
_CLUSTERED_ROWS = 500  # nearest to the query; Ward's method is quadratic


class _Neighbourhood:
    """The known rows as z-scores."""

    def __init__(self, inputs: Floats, target: Floats) -> None:
        self.inputs, self.target = inputs, target
        self._centre, self._spread = inputs.mean(axis=1), deviations(inputs.T)
        self._points = self._scores(inputs)
        self._index = _index_of(self._points)

    @property
    def columns(self) -> list[int]:
        return list(range(len(self.inputs)))

    def _scores(self, inputs: Floats) -> Floats:
        return np.clip(np.subtract(inputs.T, self._centre, order="C") / self._spread, -_FARTHEST, _FARTHEST)

    def _nearest(self, points: Floats, count: int) -> tuple[Floats, Indices]:
        count, step = min(count, len(self.target)), max(1, _BATCH_WORK // self._points.size)
        distances, rows = np.empty((len(points), count)), np.empty((len(points), count), np.intp)
        for start in range(0, len(points), step):
            check_deadline()
            batch = slice(start, start + step)
            distances[batch], rows[batch] = (each.reshape(-1, count) for each in self._index(points[batch], count))
        return distances, rows


def _index_of(points: Floats) -> Callable[[Floats, int], tuple[Floats, Indices]]:
    """Nothing can interrupt the building of a tree, so it is of the kind that is quickest to build."""
    if points.shape[1] <= _TREE_COLUMNS:
        from scipy.spatial import KDTree

        return KDTree(points, leafsize=64, balanced_tree=False, compact_nodes=False).query
    from sklearn.neighbors import NearestNeighbors

    return NearestNeighbors(algorithm="brute").fit(points).kneighbors


class Analogs(_Neighbourhood):
    """The inverse-distance mean of the nearest rows; their `count` has the lowest leave-one-out error."""

    def __init__(self, inputs: Floats, target: Floats) -> None:
        super().__init__(inputs, target)
        distances, rows = self._nearest(self._points[:_TRIAL_ROWS], _MOST_ANALOGS + 1)
        # Among equal rows, a row need not be its own first neighbour.
        others = np.argsort(rows == np.arange(len(rows))[:, None], axis=1, kind="stable")[:, :-1]
        means = self._means(np.take_along_axis(distances, others, 1), np.take_along_axis(rows, others, 1))
        self.count = 1 + int(np.argmin(((means - target[:_TRIAL_ROWS, None]) ** 2).mean(axis=0)))

    def _means(self, distances: Floats, rows: Indices) -> Floats:
        """Of the nearest one, two, and so on."""
        weights = 1 / np.maximum(distances, 1e-12)
        return np.cumsum(weights * self.target[rows], axis=1) / np.cumsum(weights, axis=1)

    def predict(self, inputs: Floats) -> Floats:
        predicted = np.full(inputs.shape[1], np.nan)
        complete = np.isfinite(inputs).all(axis=0)
        predicted[complete] = self._means(*self._nearest(self._scores(inputs[:, complete]), self.count))[:, -1]
        return predicted


class Nucleus(_Neighbourhood):
    """COMBI on each Ward cluster that holds the query; the cluster with the best equation predicts it."""

    def __init__(self, inputs: Floats, target: Floats, settings: Settings) -> None:
        super().__init__(inputs, target)
        self._settings = settings
        self._form = plain_form(inputs, settings.degree or DEFAULT_DEGREE)

    def predict(self, inputs: Floats) -> Floats:
        predicted = np.full(inputs.shape[1], np.nan)
        searched: dict[bytes, tuple[float, Choice]] = {}  # near queries share most of their clusters
        for row in np.flatnonzero(np.isfinite(inputs).all(axis=0)):
            progress("fitting a nucleus for each row", row / inputs.shape[1])
            query = inputs[:, [row]]
            predicted[row] = self._equation(query, searched).predict(query)[0]
        return predicted

    def _equation(self, query: Floats, searched: dict[bytes, tuple[float, Choice]]) -> Equation:
        clusters = list(self._clusters(self._scores(query)))[::-1]  # a tie goes to the largest
        if len(searched) > 10_000:
            searched.clear()
        for rows in clusters:
            if rows.tobytes() not in searched:
                searched[rows.tobytes()] = self._search(rows)
                check_deadline()
        rows = min(clusters, key=lambda rows: searched[rows.tobytes()][0])
        return fitted(self.inputs[:, rows], self.target[rows], self._form, searched[rows.tobytes()][1].terms)

    def _search(self, rows: Indices) -> tuple[float, Choice]:
        target, settings = self.target[rows], self._settings
        choice = combi(self.inputs[:, rows], target, self._form, settings.chooser, settings.max_terms)
        error = max(np.mean((choice.left_out - target) ** 2), EXACT * self.target[:_TRIAL_ROWS].var())
        return error * default_price(len(choice.terms), len(rows), self._form.pool), choice

    def _clusters(self, point: Floats) -> Iterator[Indices]:
        """The known rows of each large enough cluster on the way from the query to the root."""
        from scipy.cluster.hierarchy import ward

        near = np.sort(self._nearest(point, _CLUSTERED_ROWS)[1][0])
        members: list[list[int]] = [*([row] for row in near.tolist()), []]
        holder = len(near)
        for left, right in ward(np.vstack([self._points[near], point]))[:, :2].astype(int).tolist():
            members.append(members[left] + members[right])
            if holder in (left, right):
                holder = len(members) - 1
                if len(members[holder]) >= min(_SMALLEST_NUCLEUS, len(near)):
                    yield np.sort(members[holder])
