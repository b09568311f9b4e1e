"""Seeded random contexts, and their concepts and bases straight from the definitions."""

from itertools import combinations

import numpy as np


def random_context(seed, most=8):
    random = np.random.default_rng(seed)
    shape = random.choice([1, 3, 6, 12, 30, 150]), random.integers(1, most + 1)
    return random.random(shape) < random.choice([0.15, 0.4, 0.6, 0.85])


def subsets(count):
    return [frozenset(each) for size in range(count + 1) for each in combinations(range(count), size)]


def support(matrix, attributes):
    return int(matrix[:, sorted(attributes)].all(axis=1).sum())


def closure(matrix, attributes):
    return frozenset(np.flatnonzero(matrix[matrix[:, sorted(attributes)].all(axis=1)].all(axis=0)).tolist())


def pseudo_intents(matrix):
    found = {}
    for each in subsets(matrix.shape[1]):
        closed = closure(matrix, each)
        if closed != each and all(whole <= each for premise, whole in found.items() if premise < each):
            found[each] = closed
    return found


def follow(rules, attributes):
    known = set(attributes)
    while new := {a for premise, conclusion in rules if premise <= known for a in conclusion} - known:
        known |= new
    return known


def columns_in(formula, count):
    """The columns of a conjunction over x0, x1, …, where `false` has them all."""
    if str(formula) in ("true", "false"):
        return frozenset(range(count) if formula == "false" else ())
    return frozenset(int(name[1:]) for name in str(formula).split(" and "))


def rules_of(theorems, count):
    return [(columns_in(each.premise, count), columns_in(each.conclusion, count)) for each in theorems]


def cover_pairs(sets):
    return {(a, b) for a in sets for b in sets if a < b and not any(a < c < b for c in sets)}
