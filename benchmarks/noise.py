"""How often `explain` finds what was planted in noise, and nothing where nothing was.

    python benchmarks/noise.py [--quick] [--sets FILE.gmt]

With a family of gene sets, it also tries random lists of 200 genes, alone and with 12 genes of one small set.
"""

import sys
from pathlib import Path

import numpy as np
from harness import QUICK, print_table

from symbolic_models import explain, load

# Validation was tuned on seeds 101 to 103. These are kept for measuring it.
SEEDS, TRIALS = ([201], 2) if QUICK else ([201, 202, 203], 20)
SHAPES = (
    lambda a, b, c: a & (b | c),
    lambda a, b, c: (a & ~b) | c,
    lambda a, b, c: a & b & c,
    lambda a, b, c: a | b | c,
)


def random_target(random, _):
    return (
        explain(random.random(300) < random.choice([0.1, 0.3, 0.5]), random.random((300, 40)) < 0.5).verdict
        == "new model"
    )


def random_target_of_numbers(random, _):
    return explain(random.random(300) < random.choice([0.1, 0.3, 0.5]), random.random((300, 40))).verdict == "new model"


def planted(random, trial):
    table = random.random((300, 40)) < 0.5
    answer = explain(SHAPES[trial % 4](*table.T[:3]) ^ (random.random(300) < 0.1), table)
    return answer.size == 3 and answer.features == ["x0", "x1", "x2"]


def gene_trials(path):
    sets = {cells[0]: sorted(set(cells[2:])) for cells in (line.split("\t") for line in path.read_text().splitlines())}
    genes, family = sorted(set().union(*sets.values())), load(path)
    small = [name for name, members in sets.items() if 12 <= len(members) <= 25]

    def random_genes(random, _):
        return explain(set(random.choice(genes, 200, replace=False)), family).verdict == "new model"

    def one_pathway(random, _):
        name = random.choice(small)
        given = {*random.choice(genes, 188, replace=False), *random.choice(sets[name], 12, replace=False)}
        return explain(given, family).features == [name]

    return {
        "200 random genes: no explanation": random_genes,
        "12 of them from one small set: that set alone": one_pathway,
    }


def main():
    trials = {
        "random target, Boolean columns: no explanation": random_target,
        "random target, numeric columns: no explanation": random_target_of_numbers,
        "3 leaves under 10% noise: those 3": planted,
    }
    if "--sets" in sys.argv:
        trials |= gene_trials(Path(sys.argv[sys.argv.index("--sets") + 1]))
    rows = [
        [title, *(sum(run(np.random.default_rng([seed, trial]), trial) for trial in range(TRIALS)) for seed in SEEDS)]
        for title, run in trials.items()
    ]
    print_table(f"Right answers in {TRIALS} trials", ["trial", *(f"seed {seed}" for seed in SEEDS)], rows)


if __name__ == "__main__":
    main()
