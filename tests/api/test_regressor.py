"""`LawRegressor` among scikit-learn's own tools."""

import numpy as np
import pandas as pd
import pytest
import sympy
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from symbolic_models import LawRegressor


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_the_estimator_checks():
    results = check_estimator(LawRegressor(), on_fail=None)
    assert len(results) > 40
    assert [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []


def test_a_pipeline_keeps_the_names():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["S", "mass (kg)", "z"])
    target = 3 + 2 * frame["S"] * frame["mass (kg)"]
    frame.loc[3, "z"] = np.nan
    pipeline = make_pipeline(SimpleImputer().set_output(transform="pandas"), LawRegressor()).fit(frame, target)
    expected = 3 + 2 * sympy.Symbol("S") * sympy.Symbol("mass (kg)")
    assert sympy.sympify(pipeline[-1].equation_) == pipeline[-1].to_sympy() == expected
    assert pipeline[-1].terms_ == 1
    assert cross_val_score(pipeline, frame, target, cv=2) == pytest.approx([1, 1])


def test_a_row_outside_a_logarithms_domain_is_still_predicted():
    x = np.arange(1.0, 30)[:, None]
    fitted = LawRegressor().fit(x, 2 * x[:, 0] ** 1.5)
    assert fitted.equation_ == "2*x0**1.5"
    assert fitted.predict([[4], [0]]) == pytest.approx([16, 0], abs=3)


def test_a_generator_as_seed_and_an_exponential_that_overflows():
    x = np.linspace(0, 5, 30)[:, None]
    model = LawRegressor(random_state=np.random.RandomState(0)).fit(x, np.exp(x[:, 0]))
    assert model.equation_ == "exp(x0)"
    assert np.isfinite(model.predict([[1e4]])).all()
