"""Every command from start to exit, on a table of 2,000 rows and on one of 200,000, with mixed and missing cells."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import QUICK, best_of, print_table

COMMANDS = {
    "explain": ["explain", "late"],
    "explain --weights": ["explain", "late", "--weights", "price"],
    "select": ["select", 'weight > 20 and depot == "north"'],
    "describe": ["describe", 'weight > 20 and depot == "north"'],
    "prove": ["prove", "weight > 20 implies price > 10"],
    "solve": ["solve", "?x ≡ express ∩ fragile"],
    "simplify": ["simplify", "weight > 3 and weight > 5 or express and weight > 5"],
    "theorems": ["theorems"],
    "hierarchy": ["hierarchy"],
    "features": ["features", "late"],
    "generate": ["generate"],
    "law": ["law", "price"],
    "discover taxonomy": ["discover", "taxonomy", "--label", "depot"],
    "report": ["report", "--output", "report.html"],
}


def parcels(rows):
    rng = np.random.default_rng(0)
    weight, distance = rng.gamma(2, 6, rows).round(1), rng.integers(1, 900, rows)
    express, depot = rng.random(rows) < 0.3, rng.choice(["north", "south", "east", "west", "port"], rows)
    columns = {
        "sent": np.datetime64("2020-01-01") + rng.integers(1000, size=rows),
        "weight": weight,
        "distance": distance,
        "depot": depot,
        "stops": pl.Series(rng.poisson(2, rows)).set(pl.Series(rng.random(rows) < 0.05), None),
        "express": express,
        "fragile": rng.random(rows) < 0.1,
        "price": (6 + 0.002 * weight * distance + rng.normal(0, 0.5, rows)).round(2),
        "late": ((distance > 500) & ~express | (depot == "port") & (weight > 15)) ^ (rng.random(rows) < 0.1),
    }
    return pl.DataFrame(columns)


def main(folder):
    sizes, table = (200, 400) if QUICK else (2_000, 200_000), []
    for rows in sizes:
        parcels(rows).write_csv(folder / f"{rows}.csv")
    for name, words in COMMANDS.items():
        line = [Path(sys.executable).with_name("symbolic-models"), *words]
        runs = (partial(subprocess.run, [*line, f"{rows}.csv"], cwd=folder, capture_output=True) for rows in sizes)
        times, ends = zip(*(best_of(run, 1) for run in runs), strict=True)
        assert all(end.returncode in (0, 1) for end in ends), ends
        table.append([f"`{name}`", *times])
    print_table("Seconds for each command", ["command", *(f"{rows:,} rows" for rows in sizes)], table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
