"""The inputs of the search's benchmarks. The UCI tables lie beside the checkout, in `shared/data`."""

from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def matrix(name):
    data = np.load(FOLDER / "matrices" / f"{name}.npz")
    return data["X"], data["y"]


def table(name):
    return pl.read_csv(FOLDER / "tables" / f"{name}.csv", null_values="NA", infer_schema_length=None)


def cancer_cuts():
    """Four quantile cuts of each of scikit-learn's 30 breast-cancer measurements."""
    from sklearn.datasets import load_breast_cancer

    values, classes = load_breast_cancer(return_X_y=True)
    return np.column_stack([v > np.quantile(v, q) for v in values.T for q in (0.2, 0.4, 0.6, 0.8)]), classes == 0


def planted(seed, leaves=8):
    """A random formula over distinct columns of a random 1,000 x 50 matrix."""
    rng = np.random.default_rng(seed)
    values, columns = rng.random((1000, 50)) < 0.5, list(rng.permutation(50))

    def grow(count):
        if count == 1:
            return values[:, columns.pop()] ^ (rng.random() < 0.5)
        left = rng.integers(1, count)
        return grow(left) & grow(count - left) if rng.random() < 0.5 else grow(left) | grow(count - left)

    return values, grow(leaves)
