"""Every command, from start to exit and in a warm process, on long tables, wide tables and set families."""

import io
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import QUICK, best_of, print_table

from symbolic_models.cli.main import execute

ON_PARCELS = {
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
ON_GENES = {
    "explain": ["explain", "ill"],
    "select": ["select", "g1 > 2"],
    "features": ["features", "ill"],
    "law": ["law", "g3"],
}
ON_SETS = {
    "explain": ["explain", "s1 or s2 and not s3"],
    "select": ["select", "s1 and s2"],
    "solve": ["solve", "?a ∪ ?b ≡ s1 ∪ s2"],
    "hierarchy": ["hierarchy"],
}


def parcels(rows, path):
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
    pl.DataFrame(columns).write_csv(path)


def genes(count, path):
    values = np.random.default_rng(0).normal(size=(200, count)).round(3)
    table = pl.DataFrame(values, schema=[f"g{at}" for at in range(count)])
    table.with_columns(ill=(pl.col("g7") > 0) & (pl.col("g11") < 0.8)).write_csv(path)


def pathways(count, path):
    rng = np.random.default_rng(0)
    members = (rng.choice(20_000, rng.integers(10, 200), replace=False) for _ in range(count))
    path.write_text(
        "".join(f"s{at}\t\t" + "\t".join(map("G{}".format, each)) + "\n" for at, each in enumerate(members))
    )


def seconds(words):
    """As a command, and as the same call where Python has imported everything. Both read the file."""
    line = [Path(sys.executable).with_name("symbolic-models"), *words]
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        warm, status = best_of(partial(execute, words), 2)
    cold, done = best_of(partial(subprocess.run, line, capture_output=True), 1)
    assert done.returncode == status and status in (0, 1), done
    return cold, warm


def main():
    for commands, write, noun, suffix, sizes in (
        (ON_PARCELS, parcels, "rows", "csv", (2_000, 200_000)),
        (ON_GENES, genes, "columns", "csv", (2_000, 20_000)),
        (ON_SETS, pathways, "sets", "gmt", (2_000, 20_000)),
    ):
        files = {size: Path(f"{noun}{size}.{suffix}") for size in ((100,) if QUICK else sizes)}
        for size, path in files.items():
            write(size, path)
        header = [f"{size:,} {noun}{way}" for size in files for way in ("", ", warm")]
        table = [
            [f"`{name}`", *(time for path in files.values() for time in seconds([*words, str(path)]))]
            for name, words in commands.items()
        ]
        print_table("Seconds for each command", ["command", *header], table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        main()
