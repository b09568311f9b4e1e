"""A real input just past each limit that is refused. Run as a module, it tries them under a cap on memory and time."""

import json
import resource
import sys
import time

import numpy as np
import polars as pl

import symbolic_models as sm
from symbolic_models import archetypes
from symbolic_models.base import limits

MEMORY, SECONDS = 4 << 30, 120


def names(count, shape="x{0}", between=" or "):
    return between.join(map(shape.format, range(count)))


def family(members, elements=20):
    return f"universe n in 1..{elements}\nmodel m(k) for k in 1..{members}: n % k == 0\n"


def numbers(rows, columns):
    """Noise, with the classes `a` and `b` in the column `label`."""
    frame = pl.DataFrame(np.random.default_rng(0).random((rows, columns)), [f"x{at}" for at in range(columns)])
    return frame.with_columns(label=pl.Series(["a", "b"] * (rows // 2)))


def labelled(values):
    return numbers(6 * values, 2).with_columns(label=(pl.int_range(pl.len()) % values).cast(pl.String) + "th")


def flags(rows, columns):
    return np.random.default_rng(0).random((rows, columns)) < 0.5


def sets(count):
    return {f"s{at}": {at % 500, 500 + at // 500} for at in range(count)}


def nested(depth):
    return "any(" * depth + "n > v0" + names(depth, " for v{0} in 1..n)", "")


def doubling(levels):
    steps = "".join(f"model m{at + 1}(k): m{at}(2 * k) or m{at}(2 * k + 1)\n" for at in range(levels))
    return f"universe n in 1..9\nmodel m0(k): n == k\n{steps}"


GRID = "universe g in grid(8, 8)\n"
PAST = {
    "NESTING": lambda most: sm.select("(p and " * (most + 1) + "q" + ")" * (most + 1)),
    "FAMILY_MEMBERS": lambda most: sm.explain("{1}", family(most + 1)),
    "QUANTIFIER_WORK": lambda most: sm.select(
        f"count(n * d % 7 == 1 for d in 1..{most // 100_000 + 1}) > 3", "universe n in 1..100000"
    ),
    "UNROLLED_TERMS": lambda most: sm.select(f"any(g[1, 1 + k % 8] for k in 0..{most})", GRID),
    "LISTED_ELEMENTS": lambda most: sm.select("n > 1", sm.load(f"universe n in 0..{most}", engine="bitsets")),
    "CONDITIONS": lambda most: sm.explain({1}, flags(64, most + 1)),
    "MEMBERS": lambda most: sm.select("true", f"universe n in 0..{most}", limit=None),
    "MATRIX_BYTES": lambda most: sm.explain("n < 9", family(most * 8 // 10**7 + 1, 10**7)),
    "MAX_SIZE": lambda most: sm.explain({1}, flags(8, 2), max_size=most + 1),
    "TARGETS": lambda most: sm.explain(flags(8, most + 1), flags(8, 2)),
    "COMBINATIONS": lambda most: sm.explain({1}, flags(30, most.bit_length()), unseen=False),
    "LAW_TERMS": lambda most: sm.law("x0", numbers(20, 2), max_terms=most + 1),
    "LAW_DEGREE": lambda most: sm.law("x0", numbers(20, 2), degree=most + 1),
    "LAW_CATEGORIES": lambda most: sm.law("x0", labelled(most + 1), use="label"),
    "EXPANSIONS": lambda most: sm.select("m30(1)", doubling(30)),
    "QUANTIFIER_NESTING": lambda most: sm.select(nested(most + 1), "universe n in 1..1"),
    "BDD_VARIABLES": lambda most: sm.select("true", f"universe g in grid(1, {most + 1})"),
    "BDD_REAL_VALUES": lambda most: sm.select("sqrt(a) + sqrt(b) > 9", "universe a in 0..99999, b in 0..99999"),
    "TRUTH_TABLE_CONDITIONS": lambda most: sm.prove(names(most + 1), table=True),
    "SQL_TERMS": lambda most: sm.describe(f"any(n == d for d in 0..{most})", "universe n in 1..2").formula.to_sql(),
    "SQL_LENGTH": lambda most: sm.describe(
        f'any(label == "{"x" * (most // 1000)}" and x0 > d for d in 0..1000)', numbers(2, 1)
    ).formula.to_sql(),
    "MISTAKES": lambda most: sm.load("universe n in 1..2\n" + "model m: n > > 1\n" * 100 * most),
    "PYRAMID_DEPTH": lambda most: archetypes.pyramid(np.eye(4), depth=most + 1),
    "WARD_ROWS": lambda most: sm.discover("categories", numbers(most + 2, 2), label="label", sample=most + 1),
    "CATEGORY_CLASSES": lambda most: sm.discover("categories", labelled(most + 1), label="label"),
    "CATEGORY_FEATURES": lambda most: sm.discover("categories", numbers(20, most + 1), label="label"),
    "FORM_TERMS": lambda most: sm.simplify(names(20, between=" xor "), form="dnf"),
    "UNKNOWNS": lambda most: sm.solve(names(most + 1, "?x{0}") + " === m(2)", family(5)),
    "FORMULA_VALUES": lambda most: sm.solve("?a and ?b === x0", flags(200, 600), max_size=3),
    "ORDERED_CONDITIONS": lambda most: sm.hierarchy(sets(most + 1)),
    "DENSITY_DATASETS": lambda most: sm.explain("x0 > 0.5", labelled(most + 1), match="density", label="label"),
    "DISTINCT_ROWS": lambda most: sm.theorems(GRID + "model cell(r, c) for r in 1..8, c in 1..8: g[r, c]"),
    "FORMULA_WORK": lambda most: sm.solve("?a and ?b === x0", flags(64, 30_000), max_size=2),
}


def outcome(name):
    try:
        PAST[name](getattr(limits, name))
    except sm.InputError as error:
        return str(error)
    return "answered"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    for name in sys.argv[1:] or PAST:
        start = time.process_time()
        print(json.dumps([name, outcome(name), time.process_time() - start]), flush=True)  # noqa: T201
