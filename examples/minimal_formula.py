"""The shortest formula for a set of rows, with its proof, its English and its SQL.

The data is Forina's wines (UCI), as scikit-learn ships it.
"""

import polars as pl
from sklearn.datasets import load_wine

import symbolic_models as sm

data = load_wine()
wines = pl.DataFrame(data.data, schema=data.feature_names).with_columns(cultivar=data.target)

answer = sm.explain("cultivar == 2", wines, max_size=3)
print(answer, end="\n\n")

# The formula is a value: it exports itself, and applies to any table with the columns that it reads.
print("SQL:", answer.formula.to_sql())
print("The last three wines:", answer.formula.evaluate(wines.select(answer.features).tail(3)))
