"""`explain` as a scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import narwhals as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_consistent_length, check_is_fitted, validate_data

from symbolic_models.api.explain import explain
from symbolic_models.api.formula import Formula
from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.knowledge import loading
from symbolic_models.knowledge.conditions.categories import names_rows, occurring
from symbolic_models.numeric.seeds import Seed, seed_of
from symbolic_models.readers.source import read_table

_MOST_REPEATS = 100_000  # rows that whole weights are written out to
_PRIOR_ROWS = 1.0  # what the classes' overall shares count for in each estimate


class FormulaClassifier(ClassifierMixin, BaseEstimator):
    """One short formula for each class, found as `explain` finds it. `random_state` is its seed.

    After `fit`, `formulas_` maps labels to formulas, and `held_out_` to their scores on held-out rows, or None.
    Of two classes only the rarer has a formula. A row's probabilities are the shares of the classes among the
    training rows on which the formulas came out the same way.

    X is an array of numbers, or a pandas or polars frame with columns of any kind. Cells may be missing.
    """

    def __init__(
        self,
        *,
        max_size: int | None = None,
        xor: bool = False,
        time_limit: float | None = None,
        threads: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.max_size = max_size
        self.xor = xor
        self.time_limit = time_limit
        self.threads = threads
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is None:
            raise ValueError("FormulaClassifier requires y to be passed, but the target y is None")
        table = self._table(X, reset=True)
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(np.empty(table.rows, bool), y)
        check_classification_targets(y)
        weights = _check_sample_weight(sample_weight, np.empty(table.rows), ensure_non_negative=True)
        if not weights.any():
            raise ValueError("every sample weight is zero")
        self.classes_, classes = np.unique(y, return_inverse=True)
        rows, weights = _canonical_rows(table, classes, weights)
        table, classes = table.take(rows), classes[rows]

        totals = np.bincount(classes, weights, len(self.classes_))
        described = [int(totals[1] <= totals[0])] if len(totals) == 2 else list(range(len(totals)))
        formulas, held_out = self._explain(table, [classes == each for each in described], weights)
        labels = self.classes_[described].tolist()
        self.formulas_ = dict(zip(labels, formulas, strict=True))
        self.held_out_ = dict(zip(labels, held_out, strict=True))

        self._outcomes, outcome = np.unique(self._holds(table), axis=0, return_inverse=True)
        self._tallies = np.zeros((len(self._outcomes), len(totals)))
        np.add.at(self._tallies, (outcome.ravel(), classes), weights / weights.mean())
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        outcomes, outcome = np.unique(self._holds(self._table(X, reset=False)), axis=0, return_inverse=True)
        tallies = np.empty((len(outcomes), len(self.classes_)))
        for place, each in enumerate(outcomes):  # one that training never showed takes after the nearest that it did
            distances = (self._outcomes != each).sum(axis=1)
            tallies[place] = self._tallies[distances == distances.min()].sum(axis=0)
        tallies += _PRIOR_ROWS * self._tallies.sum(axis=0) / self._tallies.sum()
        return (tallies / tallies.sum(axis=1, keepdims=True))[outcome.ravel()]

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _table(self, X: Any, reset: bool) -> Table:
        if nw.dependencies.is_into_dataframe(X) and min(X.shape):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = nw.from_native(X, eager_only=True)
            X = frame.rename(dict(zip(frame.columns, self._names(), strict=True))).to_native()
        else:
            import polars as pl

            numbers = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
            X = pl.DataFrame(dict(zip(self._names(), np.ascontiguousarray(numbers.T), strict=True)))
        if reset:
            table = read_table(X)
            self._kinds = table.take(np.arange(0))
            return table
        # A count that was only ever 0 or 1 in training was taken for a flag, and may now be 2.
        kinds = self._kinds.columns
        flags = {name for name, column in kinds.items() if column.kind is Kind.BOOLEAN and column.labels == ("0", "1")}
        table = read_table(X, like=Table({name: kinds[name] for name in kinds.keys() - flags}, 0))
        columns = {name: _as_flag(column) if name in flags else column for name, column in table.columns.items()}
        return replace(table, columns=columns)

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", [f"x{column}" for column in range(self.n_features_in_)]))

    def _explain(
        self, table: Table, masks: list[NDArray[np.bool_]], weights: NDArray[np.float64]
    ) -> tuple[list[Formula], list[float | None]]:
        kb = loading.load(table)
        usable = any(map(_gives_conditions, table.columns.values()))
        if not usable:
            return [Formula(kb, kb.parse("true"))] * len(masks), [None] * len(masks)
        answers: Any = explain(
            dict(enumerate(masks)),
            kb,
            max_size=self.max_size,
            xor=self.xor,
            weights=None if np.ptp(weights) == 0 else weights,
            seed=seed_of(self.random_state),
            threads=self.threads,
            time_limit=self.time_limit,
        )
        return [each.formula for each in answers], [getattr(each, "held_out", None) for each in answers]

    def _holds(self, table: Table) -> NDArray[np.bool_]:
        return np.column_stack([formula.evaluate(table) for formula in self.formulas_.values()])


def _as_flag(column: Column) -> Column:
    if column.kind not in (Kind.INTEGER, Kind.REAL):
        return column
    return replace(column, kind=Kind.BOOLEAN, values=column.values > 0.5)


def _gives_conditions(column: Column) -> bool:
    return column.kind is not Kind.TEXT or not names_rows(column, len(occurring(column)))


def _canonical_rows(
    table: Table, classes: NDArray[np.intp], weights: NDArray[np.float64]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Rows and their weights, such that the folds depend neither on their order nor on how repeats were given."""
    rows = np.flatnonzero(weights)
    if weights.sum() > _MOST_REPEATS:
        return rows, weights[rows]
    rows = rows[np.lexsort([classes[rows], *(column.values[rows] for column in table.columns.values())])]
    if (weights == np.rint(weights)).all():
        rows = np.repeat(rows, weights[rows].astype(np.intp))
        return rows, np.ones(len(rows))
    return rows, weights[rows]
