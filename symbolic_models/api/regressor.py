"""`law` as a scikit-learn regressor."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from symbolic_models.base.deadline import time_limit
from symbolic_models.base.errors import InputError
from symbolic_models.numeric.laws.discovery import fit_law
from symbolic_models.numeric.laws.equation import Equation, Floats
from symbolic_models.numeric.laws.settings import DEFAULT_MAX_TERMS, FEWEST_ROWS, Settings
from symbolic_models.numeric.laws.writing import sympy_expression, sympy_text
from symbolic_models.numeric.seeds import Seed, seed_of


class LawRegressor(RegressorMixin, BaseEstimator):
    """One short equation, found as `law` finds it. The parameters are those of `law`; `random_state` is its seed.

    After `fit`, `equation_` is text that sympy reads, in the frame's column names (or x0, x1, …), and `terms_`
    counts its terms. Both are None for the nucleus and analogs methods. Measure the error by cross-validation.

    A law with logarithms or ratios has no value where such a column is not positive, or is zero, and an
    exponential may overflow. The best polynomial predicts those rows.
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        criterion: str = "default",
        family: str | None = None,
        degree: int | None = None,
        max_terms: int = DEFAULT_MAX_TERMS,
        time_limit: float | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.method = method
        self.criterion = criterion
        self.family = family
        self.degree = degree
        self.max_terms = max_terms
        self.time_limit = time_limit
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        seed = seed_of(self.random_state)
        settings = Settings(self.method, self.criterion, self.family, self.degree, self.max_terms, seed)
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=FEWEST_ROWS)
        inputs, target = X.T, y.astype(np.float64)
        with time_limit(self.time_limit):
            self._law = self._polynomial = law = fit_law(inputs, target, settings).predictor
            if isinstance(law, Equation) and (law.exponential or any(each.shape != "plain" for each in law.factors)):
                self._polynomial = fit_law(inputs, target, replace(settings, family="polynomial")).predictor
        self.equation_ = sympy_text(law, self._labels()) if isinstance(law, Equation) else None
        self.terms_ = law.size if isinstance(law, Equation) else None
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        inputs = validate_data(self, X, dtype=np.float64, reset=False).T
        predicted = self._law.predict(inputs)
        if (undefined := np.isnan(predicted)).any():
            predicted[undefined] = self._polynomial.predict(inputs[:, undefined])
        return predicted

    def to_sympy(self) -> Any:
        check_is_fitted(self)
        if not isinstance(self._law, Equation):
            raise InputError(f"the {self.method} method gives no single equation")
        return sympy_expression(self._law, self._labels())

    def _labels(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", [f"x{column}" for column in range(self.n_features_in_)]))
