"""The scikit-learn classifier."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from symbolic_models import FormulaClassifier


def test_it_passes_the_checks_of_scikit_learn():
    results = check_estimator(FormulaClassifier(max_size=2), on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 50


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_with_text_and_gaps_keep_their_labels(library):
    X = library.DataFrame({"colour": ["red", "red", "blue", "blue"] * 10, "my size": [1.5, None, 1.5, 9.0] * 10})
    y = ["cherry", "cherry", "berry", "plum"] * 10
    model = pickle.loads(pickle.dumps(FormulaClassifier().fit(X, y)))
    assert model.predict(X).tolist() == y
    assert model.formulas_["cherry"] == 'colour == "red"'
    assert model.predict(library.DataFrame({"colour": ["red", "green"], "my size": [None, 9.5]})).tolist() == [
        "cherry",
        "plum",
    ]


def test_weights_decide_between_rows_that_look_alike():
    X, y = np.array([[0], [0], [1], [1]]), [7, 3, 7, 3]
    assert FormulaClassifier().fit(X, y, [0.9, 0.1, 0.2, 0.8]).predict([[0], [1]]).tolist() == [7, 3]
    assert FormulaClassifier().fit(X, y, [1, 9, 8, 2]).predict([[0], [1]]).tolist() == [3, 7]


def test_a_column_of_zeros_and_ones_may_later_hold_other_numbers():
    model = FormulaClassifier().fit(np.array([[0], [0], [1], [1]]), list("aabb"))
    assert model.predict([[0], [2]]).tolist() == ["a", "b"]


def test_it_works_in_a_pipeline():
    X = np.random.default_rng(0).random((200, 3))
    pipeline = make_pipeline(StandardScaler(), FormulaClassifier())
    assert cross_val_score(pipeline, X, (X[:, 0] > 0.4) & (X[:, 1] < 0.7), cv=2).mean() > 0.93


def test_a_generator_as_seed():
    x = np.arange(40)[:, None] % 8
    assert FormulaClassifier(random_state=np.random.RandomState(0)).fit(x, x[:, 0] > 2).score(x, x[:, 0] > 2) == 1
