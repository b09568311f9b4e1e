"""`law` beside the `gmdh` package's Combi, on a 3-term linear law among 20 variables; then on a million rows.

With `--recovery` it prints instead how often each criterion finds a known equation.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import QUICK, best_of, peer_python, print_table, run_script

import symbolic_models
from symbolic_models.numeric.laws.criteria import CRITERIA
from symbolic_models.numeric.laws.discovery import fit_law
from symbolic_models.numeric.laws.settings import Settings

TRUE_COLUMNS = {1, 3, 5}

PEER = """
import json, sys
import gmdh, numpy as np
from harness import best_of
data = np.load(sys.argv[1])
model = gmdh.Combi()
seconds, _ = best_of(lambda: model.fit(data[:, :-1], data[:, -1]), repeats=1)
slopes = model.predict(np.eye(data.shape[1] - 1)) - model.predict(np.zeros((1, data.shape[1] - 1)))
print(json.dumps([seconds, np.flatnonzero(abs(slopes) > 1e-12).tolist()]))
"""


def linear_law(rows, columns, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    return np.column_stack([x, 1 + 2 * x[:, 1] - 3 * x[:, 3] + 0.5 * x[:, 5] + 0.1 * random.normal(size=rows)])


def ours(data):
    """With every default, so the time includes all families of equations and the held-out error."""
    seconds, found = best_of(lambda: symbolic_models.law(f"x{data.shape[1] - 1}", data))
    right = len(TRUE_COLUMNS & {int(name[1:]) for name in found.features})
    return [seconds, right, found.terms - right]


def peer(data):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "data.npy"), data)
        seconds, used = run_script(PEER, path, python=peer_python(["gmdh==1.0.3", "numpy==1.26.4"]))
    return [seconds, len(TRUE_COLUMNS & set(used)), len(set(used) - TRUE_COLUMNS)]


def speed():
    """The peer adds terms for as long as its criterion improves, so its time varies with the noise drawn."""
    rows, columns, many, draws = (200, 8, 20_000, 2) if QUICK else (1_000, 20, 1_000_000, 2)
    tables = [linear_law(rows, columns, seed) for seed in range(draws)]
    theirs, small = (np.mean([tool(data) for data in tables], axis=0).tolist() for tool in (peer, ours))
    print_table(
        f"A 3-term linear law among {columns} variables; the small table is a mean of {draws} draws",
        ["tool", "rows", "seconds", "true terms", "spurious terms", "times faster"],
        [
            ["gmdh Combi", rows, *theirs, 1],
            ["law", rows, *small, theirs[0] / small[0]],
            ["law", many, *ours(linear_law(many, columns, 0)), ""],
        ],
    )


def recovered(seed, rows, noise, settings):
    """Whether just the terms of 1 + 2a - 3bc + 3d² come back; with `noise` None, whether the constant does."""
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (4, rows))
    signal, errors = 1 + 2 * x[0] - 3 * x[1] * x[2] + 3 * x[3] ** 2, random.normal(size=rows)
    equation = fit_law(x, errors if noise is None else signal + noise * signal.std() * errors, settings).predictor
    terms = {tuple(factor.source for factor in term) for term in equation.terms}
    return terms == (set() if noise is None else {(0,), (1, 2), (3, 3)})


def recovery():
    trials = 2 if QUICK else 100
    columns = {name: Settings(method="combi", criterion=name) for name in reversed(CRITERIA)} | {"auto": Settings()}
    print_table(
        f"Exact structures in {trials} trials",
        ["rows", "noise", *columns],
        [
            [rows, "only noise" if noise is None else f"{noise:.0%}"]
            + [sum(recovered(seed, rows, noise, settings) for seed in range(trials)) for settings in columns.values()]
            for rows, noise in [(100, 0), (100, 0.3), (100, 1), (30, 0.3), (100, None)]
        ],
    )


if __name__ == "__main__":
    recovery() if "--recovery" in sys.argv else speed()
