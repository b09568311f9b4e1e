"""`discover` on 10,000 and on 100,000 rows, each in a process of its own.

With `--quality` it prints instead how well the three methods do on scikit-learn's iris and digits.
"""

import sys

import numpy as np
from harness import QUICK, print_table, run_script
from sklearn.datasets import load_digits, load_iris

import symbolic_models
from symbolic_models.archetypes import UNKNOWN, associative, column, primitive, pyramid
from symbolic_models.base.bits import pack
from symbolic_models.numeric.categories.analysis import analyse
from symbolic_models.numeric.categories.classifying import classify
from symbolic_models.numeric.taxonomy.growth import Competition, State, grow

JOB = """
import json, sys
import numpy as np, symbolic_models
from harness import best_of, peak_memory
kind, rows = sys.argv[1], int(sys.argv[2])
random = np.random.default_rng(0)
centres = random.normal(scale=2, size=(4, 6))
labels = random.integers(4, size=rows)
table = centres[labels] + random.normal(size=(rows, 6))
symbolic_models.discover(kind, table[:100, :2], label=labels[:100])  # loads the libraries
seconds, found = best_of(lambda: symbolic_models.discover(kind, table, label=labels, time_limit=600), repeats=1)
print(json.dumps([seconds, peak_memory() / 1e6, len(found.models)]))
"""


def growth():
    few, many = (100, 300) if QUICK else (10_000, 100_000)
    rows = []
    for kind in ("categories", "archetypes", "taxonomy"):
        small, large = (run_script(JOB, kind, size) for size in (few, many))
        rows.append([kind, small[0], large[0], large[0] / small[0], round(large[1]), large[2]])
    header = ["kind", f"seconds, {few:,} rows", f"seconds, {many:,} rows", "ratio", "peak MB", "models"]
    print_table("Four overlapping classes in six features", header, rows)


def trials(count):
    return range(2 if QUICK else count)


def splits(rows, training, count):
    return (np.split(np.random.default_rng(seed).permutation(rows), [training]) for seed in trials(count))


def category_figures():
    x, y = load_iris(return_X_y=True)
    found = analyse(x, y)
    orders = np.bincount([len(each.features) for each in found.categories])[1:]
    yield "major categories of orders 1 to 4", "/".join(map(str, orders))
    yield "rows covered; gate", f"{found.memberships.any(axis=1).sum()}; {found.gate:.1f}"
    shuffled = [analyse(x, np.random.default_rng(seed).permutation(y), seed=seed + 1) for seed in trials(50)]
    yield "shuffles with a major category", f"{sum(bool(each.categories) for each in shuffled)} of {len(shuffled)}"
    for code, name in enumerate(load_iris().target_names):
        others = analyse(x[y != code], np.unique(y[y != code], return_inverse=True)[1])
        yield f"withheld {name} refused", f"{(classify(others, x[y == code]).labels < 0).mean():.0%}"
    pairs = [(classify(analyse(x[old], y[old]), x[new]).labels, y[new]) for old, new in splits(150, 120, 30)]
    guessed, true = np.concatenate(pairs, axis=1)
    yield "held-out flowers refused", f"{(guessed < 0).mean():.1%}"
    yield "of the rest, right", f"{(guessed == true)[guessed >= 0].mean():.1%}"


def archetype_figures():
    x, y = load_digits(return_X_y=True)
    x = x / 16

    def purity(reduction):
        return sum(np.bincount(y[reduction.cells == cell]).max() for cell in range(len(reduction))) / len(y)

    built = column(x)
    yield "column", " → ".join(map(str, built.sizes))
    yield "purity of its first levels", ", ".join(f"{purity(level):.3f}" for level in built.levels[:3])
    pyramids = [pyramid(x, seed=seed) for seed in trials(5)]
    sizes = list(map(len, pyramids))
    yield "four-leaf pyramids; purity", f"{min(sizes)} to {max(sizes)}; {np.mean(list(map(purity, pyramids))):.3f}"
    figures = []
    for old, new in splits(len(y), 1200, 5):
        layer = associative({"image": x[old], "digit": y[old]}, {"digit": 4}, labels=["digit"])
        right = (layer.recall("digit", {"image": x[new]}).values == y[new]).mean()
        halves = associative({"top": x[old, :32], "bottom": x[old, 32:]}).recall("bottom", {"top": x[new, :32]})
        error = np.sqrt(((halves.values - x[new, 32:]) ** 2).mean())
        figures.append([len(layer.reduction), right, error, (primitive(x[old]).assign(x[new]) == UNKNOWN).mean()])
    size, right, error, unknown = np.mean(figures, axis=0)
    yield "associative archetypes; labels recalled", f"{size:.0f}; {right:.1%}"
    yield "bottom half from the top, RMSE", f"{error:.3f}"
    zeros = (primitive(x[y != 0]).assign(x[y == 0]) == UNKNOWN).mean()
    noise = (built.assign(np.random.default_rng(0).random((500, 64))) == UNKNOWN).mean()
    yield "unknown: held-out digits, a withheld 0, noise", f"{unknown:.0%}, {zeros:.0%}, {noise:.0%}"


def taxonomy_figures():
    sides = pack(np.array([np.arange(10) < 8, np.arange(10) % 2 == 0]))  # the labels make the uneven split the first
    labels = np.array([0] * 7 + [1, 2, 3])
    for gamma in (0, 1, 2):
        trees = [grow(sides, 10, Competition(2, gamma, blocking=0, seed=seed), labels) for seed in trials(2000)]
        larger = np.mean([tree.taxa[1].state is State.SPLIT for tree in trees])
        yield f"a class of 0.8 is drawn before one of 0.2, γ = {gamma}", f"{larger:.3f}"
    bits = pack(np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0).astype(bool))
    for rate in (0, 0.0001, 0.001, 0.01):
        modules = [grow(bits, 256, Competition(blocking=rate, seed=seed)).modules for seed in trials(100)]
        yield f"modules for 8-bit strings, blocking {rate}", f"{np.mean(modules):.0f} ± {np.std(modules):.0f}"
    x, y = load_iris(return_X_y=True)
    for title, label in (("with", y), ("without", None)):
        purities = []
        for seed in trials(100):
            found = symbolic_models.discover("taxonomy", x, label=label, budget=8, seed=seed)
            purities.append(sum(np.bincount(y[each.model.evaluate(x)]).max() for each in found.models) / len(y))
        yield f"iris purity {title} labels, budget 8; least", f"{np.mean(purities):.3f}; {min(purities):.3f}"


def quality():
    print_table("Categories, on iris", ["figure", "value"], list(category_figures()))
    print_table("Archetypes, on digits", ["figure", "value"], list(archetype_figures()))
    print_table("Taxonomies", ["figure", "value"], list(taxonomy_figures()))


if __name__ == "__main__":
    quality() if "--quality" in sys.argv else growth()
