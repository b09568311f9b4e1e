"""`explain` on ten million rows beside polars, on sparse sets beside a beam, and on many targets over one source."""

import tempfile
from functools import partial
from pathlib import Path

import datasets
import numpy as np
import polars as pl
import scipy.sparse
from beam import beam_scores
from harness import QUICK, best_of, print_table, run_script

from symbolic_models import explain
from symbolic_models.base.bits import pack

COLUMNS = {"marital": "marital-status", "country": "native-country", "hours": "hours-per-week"}
TARGET = 'income == ">50K"'
MEMORY = """
import json, sys, polars as pl
from harness import memory_in_use, peak_memory
from symbolic_models import explain
table = pl.read_parquet(sys.argv[1])
explain(sys.argv[2], table.head(1000), max_size=3)
before = memory_in_use()
explain(sys.argv[2], table, max_size=4)
print(json.dumps(peak_memory() - before))
"""


def resampled_adult(rows):
    """Rows drawn with replacement, and then 1% of the cells drawn again."""
    adult, rng = datasets.table("adult_train").drop("fnlwgt"), np.random.default_rng(0)
    drawn = rng.integers(len(adult), size=rows)
    places = (np.where(rng.random(rows) < 0.01, rng.integers(len(adult), size=rows), drawn) for _ in adult)
    return pl.DataFrame([column.gather(each) for column, each in zip(adult, places, strict=True)])


def adult_conditions():
    for name in np.load(datasets.FOLDER / "matrices" / "adult.npz")["names"].tolist():
        column, ordered, value = name.partition(">=") if ">=" in name else name.partition("=")
        column = pl.col(COLUMNS.get(column, column))
        yield (column >= int(value) if ordered == ">=" else column == value).alias(name)


def tall(folder):
    conditions, table = list(adult_conditions()), []
    for rows in [100_000] if QUICK else [1_000_000, 10_000_000]:
        resampled_adult(rows).write_parquet(path := folder / "adult.parquet")
        peer, _ = best_of(lambda path=path: pl.read_parquet(path).select(conditions))
        answer, _ = best_of(partial(explain, TARGET, path), 2)
        proof, found = best_of(partial(explain, TARGET, path, max_size=4), 2)
        assert found.proved_up_to == 4
        memory = run_script(MEMORY, path, TARGET) / 1e9
        table.append([f"{rows:,}", found.conditions, peer, answer, answer / peer, proof, proof / peer, memory])
    header = [
        "rows",
        "conditions",
        "polars s",
        "default s",
        "ratio",
        "4 leaves proved s",
        "ratio",
        "GB beyond the table",
    ]
    print_table("Adult, resampled, from Parquet", header, table)


def concept_masks(rng, sets, elements):
    """Sets made of short runs, as the pixels of a concept are, and from 0.02% to 3% of the elements in size."""
    for share in np.exp(rng.uniform(np.log(0.0002), np.log(0.03), sets)):
        starts = rng.integers(elements - 8, size=max(1, int(share * elements / 8)))
        yield np.unique(starts[:, None] + np.arange(8))


def sparse():
    rng, (sets, elements) = np.random.default_rng(0), (200, 100_000) if QUICK else (2000, 1_000_000)
    scattered = (np.unique(rng.integers(elements, size=elements // 200)) for _ in range(sets))
    table = []
    for name, members in [("runs", list(concept_masks(rng, sets, elements))), ("scattered", list(scattered))]:
        bounds = np.cumsum([0, *map(len, members)])
        source = scipy.sparse.csc_array((np.ones(bounds[-1], bool), np.concatenate(members), bounds), (elements, sets))
        a, b, c = source[:, np.argsort(np.diff(bounds))[[-50, -90, -20]]].toarray().T
        target = ((a | b) & ~c & (rng.random(elements) < 0.7)) | (rng.random(elements) < 0.005)
        bits = np.array([pack(source[:, [each]].toarray()[:, 0]) for each in range(sets)])
        peer, scores = best_of(partial(beam_scores, bits, pack(target), elements, 5, 3), 2)
        seconds, found = best_of(partial(explain, target, source, max_size=3))
        assert found.proved_up_to == 3
        table.append([name, f"{bounds[-1]:,}", seconds, found.score, peer, scores[-1], f"{peer / seconds:.1f}x"])
    header = ["sets", "members", "3 leaves proved s", "score", "beam of 5 s", "its score", "faster"]
    print_table(f"{sets:,} sparse sets over {elements:,} elements", header, table)


def many_targets():
    values, rng = datasets.matrix("adult")[0], np.random.default_rng(0)
    activations = values @ (rng.normal(size=(values.shape[1], 16 if QUICK else 512)) ** 3)
    neurons = activations > np.quantile(activations, 0.9, axis=0)
    table = []
    for leaves, count in (3, 512), (4, 512), (5, 64):
        runs = [
            best_of(partial(explain, neurons[:, :count], values, max_size=leaves, threads=threads), 1)
            for threads in (1, 2)
        ]
        (one, alone), (two, together) = runs
        assert [each.formula for each in alone] == [each.formula for each in together]
        table.append([len(alone), leaves, one, two, f"{one / two:.2f}x"])
    print_table(
        "Many targets over the adult matrix", ["targets", "leaves", "1 thread s", "2 threads s", "faster"], table
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tall(Path(scratch))
    sparse()
    many_targets()
