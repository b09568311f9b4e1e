"""Where a trained scikit-learn classifier goes wrong, as a short formula over its inputs.

The data is Wolberg, Street and Mangasarian's breast cancer measurements (UCI), as scikit-learn ships it.
"""

import polars as pl
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

import symbolic_models as sm

data = load_breast_cancer()
cases = pl.DataFrame(data.data, schema=[name.replace(" ", "_") for name in data.feature_names])

# Each row is predicted by a classifier that was trained without it.
prediction = cross_val_predict(GaussianNB(), data.data, data.target)
cases = cases.with_columns(label=data.target, prediction=prediction)
wrong = cases["label"] != cases["prediction"]

# The label and the prediction together would give the errors away, so only the inputs may describe them.
answer = sm.explain(wrong, cases, ignore=["label", "prediction"])
print(f"The classifier is wrong on {wrong.mean():.0%} of the rows, but on {answer.precision:.0%} of those where")
print(f"\n  {answer.formula}\n")
print(f"Those hold {answer.tp} of its {wrong.sum()} errors.")

# A search flatters its own rows. These sentences say whether it beat chance, and what to expect of new ones.
print(*answer.remarks, sep="\n")
