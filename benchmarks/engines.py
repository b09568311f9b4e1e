"""The two engines: models on a table beside polars, the cost of a join, and the 8 x 8 path count beside pyeda."""

import numpy as np
import polars as pl
from harness import QUICK, best_of, print_table, run_script

from symbolic_models.base.columns import Column, Kind, Table
from symbolic_models.formula.nodes import (
    TRUE,
    And,
    At,
    Compare,
    Every,
    Name,
    Pairs,
    Quantifier,
    Related,
    Self,
    Variable,
)
from symbolic_models.knowledge.loading import from_rules, load
from symbolic_models.universe.choose import table_universe

x, y, n, colour = map(pl.col, ["x", "y", "n", "colour"])
MODELS = {
    "x > 0.5 and y <= 0.2": (x > 0.5) & (y <= 0.2),
    "n % 7 == 3 or n // 100 > 5000": (n % 7 == 3) | (n // 100 > 5000),
    "x * x + y * y < 1": x * x + y * y < 1,
    "abs(x - y) / (1 + x) > 0.3 and n * 3 + 1 < 900000": ((x - y).abs() / (1 + x) > 0.3) & (n * 3 + 1 < 900000),
    'colour in {"red", "blue"} and not x > 0.9': colour.is_in(["red", "blue"]) & ~(x > 0.9),
}

PATHS = """
universe g in grid({side}, {side})
relation touches(a, b) for a, b in cells:
    g[a] and g[b] and abs(a.row - b.row) + abs(a.col - b.col) == 1
model linked:
    reachable((1, 1), ({side}, {side}), via=touches)
"""

# pyeda has no reachability. Growing the reached set to a fixpoint is far slower, so it gets our vertex elimination.
PYEDA_PATHS = """
import itertools, json, sys, time
from pyeda.inter import bddvars
side = int(sys.argv[1])
start = time.perf_counter()
cells = side * side
g = bddvars("g", cells)
edges = {(v - 1, v): g[v - 1] & g[v] for v in range(cells) if v % side}
edges |= {(v - side, v): g[v - side] & g[v] for v in range(side, cells)}
for v in range(cells - 2, 0, -1):
    near = {a + b - v: edges.pop((a, b)) for a, b in list(edges) if v in (a, b)}
    for a, b in itertools.combinations(sorted(near), 2):
        edges[a, b] = near[a] & near[b] | edges.get((a, b), 0)
seconds = time.perf_counter() - start
print(json.dumps([seconds, sum(2 ** (cells - len(path)) for path in edges[0, cells - 1].satisfy_all())]))
"""


def models(rows):
    draw = np.random.default_rng(0)
    colours = pl.Series(draw.choice(["red", "green", "blue", "grey"], rows), dtype=pl.Categorical)
    numbers = {"x": draw.random(rows), "y": draw.random(rows), "n": draw.integers(0, 1_000_000, rows)}
    frame = pl.DataFrame(numbers | {"colour": colours})
    base = load(frame)
    lines = []
    for text, expression in MODELS.items():
        core = base.inline(base.parse(text))  # the universe is asked directly, since a knowledge base remembers
        ours, count = best_of(lambda core=core: base.universe.extension(core).count, 50)
        theirs, expected = best_of(lambda expression=expression: frame.select(expression.sum()).item(), 50)
        assert count == expected
        lines.append([f"`{text}`", 1000 * ours, 1000 * theirs, ours / theirs])
    print_table(f"Models over {rows:,} rows", ["model", "ours, ms", "polars, ms", "ratio"], lines)


def joins(sizes):
    draw, lines = np.random.default_rng(0), []
    for rows in sizes:
        height = draw.random(rows)
        left, right = np.divmod(draw.choice(rows * rows, 3 * rows, replace=False), rows)
        table = Table({"height": Column("height", Kind.REAL, height)}, rows)
        shades = Related(Pairs("shades", left, right), Variable("p"), Self())
        taller = Compare(">", At(Variable("p"), Name("height")), Name("height"))
        model = Quantifier("any", "p", Every("universe"), TRUE, And((shades, taller)))
        seconds, count = best_of(lambda table=table, model=model: table_universe(table).extension(model).count)
        assert count == np.count_nonzero(np.bincount(right[height[left] > height[right]]))
        lines.append([f"{rows:,}", f"{len(left):,}", 1000 * seconds, round(1e9 * seconds / len(left))])
    print_table(
        "any(shades(p, self) and p.height > height for p in universe)", ["rows", "pairs", "ms", "ns a pair"], lines
    )


def count_paths(side):
    base = from_rules(PATHS.format(side=side), engine="bdd")
    return base.extension(base.parse("linked")).count


def paths(side, peer_side):
    ours, count = best_of(lambda: count_paths(side))
    theirs, peer_count = run_script(PYEDA_PATHS, peer_side)
    assert peer_count == count_paths(peer_side)
    lines = [
        ["ours", f"{side} x {side}", count, ours, 1.0],
        ["pyeda", f"{peer_side} x {peer_side}", peer_count, theirs, theirs / ours],
    ]
    print_table("Grids whose corners are linked", ["engine", "grid", "count", "seconds", "ratio"], lines)


if __name__ == "__main__":
    models(10_000 if QUICK else 1_000_000)
    joins([1_000, 10_000] if QUICK else [10_000, 100_000, 1_000_000])
    paths(*((4, 3) if QUICK else (8, 5)))
