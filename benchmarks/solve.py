"""`solve` on three equations in three unknowns, beside a numpy loop over the triples.

    python benchmarks/solve.py PATHWAYS.gmt [--quick]

Each target is made from three seeded sets of the family, and given as a listing. `solve` is timed as a whole call on
a loaded knowledge base, with its default limit. The loop runs over the pairs that symmetry leaves, and tests all
third sets at once on packed bits. It does the same work for any target, so it runs on the last one only.
`--quick` needs no file.
"""

import json
import operator
import sys
from pathlib import Path

import numpy as np
from harness import QUICK, best_of, print_table

import symbolic_models as sm

TARGETS = 2 if QUICK else 20
EQUATIONS = {
    "?a ∪ ?b ∪ ?c": (operator.or_, operator.or_),
    "(?a ∩ ?b) ∪ ?c": (operator.and_, operator.or_),
    "?a ⊕ ?b ⊕ ?c": (operator.xor, operator.xor),
}


def family():
    if QUICK:
        rng = np.random.default_rng(0)
        return {f"set{at}": {f"g{gene}" for gene in rng.integers(300, size=30)} for at in range(25)}
    if len(sys.argv) < 2:
        sys.exit("give a GMT file, such as the human pathways of WikiPathways")
    lines = [line.split("\t") for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    return {cells[0]: set(filter(None, cells[2:])) for cells in lines}


def packed(sets, genes):
    rows = np.array([[gene in each for gene in genes] + [False] * (-len(genes) % 64) for each in sets])
    return np.packbits(rows, axis=1).view(np.uint64)


def loop_over_triples(lines, target, inner, outer):
    """The number of solutions, up to symmetry."""
    count = 0
    for a in range(len(lines)):
        for b in range(a, len(lines)):
            thirds = lines[b:] if inner is outer else lines
            count += np.count_nonzero((outer(inner(lines[a], lines[b]), thirds) == target).all(axis=1))
    return count


def main():
    named = family()
    kb = sm.load({name: sorted(each) for name, each in named.items()})
    sets = list(dict.fromkeys(map(frozenset, named.values())))
    genes = sorted(frozenset().union(*sets))
    lines, rng, rows = packed(sets, genes), np.random.default_rng(1), []
    sm.solve("?a ∪ ?b ≡ {}", kb)  # the first equation packs the sets, as the loop's are packed beforehand
    for side, (inner, outer) in EQUATIONS.items():
        times = []
        for _ in range(TARGETS):
            a, b, c = (sets[at] for at in rng.choice(len(sets), 3, replace=False))
            target = outer(inner(a, b), c)
            equation = f"{side} ≡ {{{', '.join(map(json.dumps, sorted(target)))}}}"
            ours, result = best_of(lambda equation=equation: sm.solve(equation, kb))
            assert result.solutions
            times.append(ours)
        given = packed([target], genes)[0], inner, outer
        theirs, count = best_of(lambda given=given: loop_over_triples(lines, *given), repeats=1)
        assert (len(result.solutions), result.complete) == (min(count, 20), count <= 20)
        rows.append([side, 1000 * np.mean(times), theirs, round(theirs / np.mean(times)), round(theirs / max(times))])
    header = ["left side", "solve, ms", "numpy loop, s", "ratio", "least ratio"]
    print_table(f"{len(named)} sets, {TARGETS} targets", header, rows)


if __name__ == "__main__":
    main()
