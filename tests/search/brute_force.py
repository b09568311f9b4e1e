"""The slow and obvious search: every extension that k leaves can have, with sets of rows as integers."""

from fractions import Fraction
from functools import reduce
from operator import and_, or_, xor

import numpy as np

from symbolic_models.base.bits import pack
from symbolic_models.formula.nodes import And, Literal, Not, Or, Slot, Xor
from symbolic_models.search.problem import Matrix, Target


def as_number(mask):
    return sum(1 << row for row in np.flatnonzero(mask).tolist())


class Case:
    """`labels` are 1 inside the target, 0 outside it and -1 where a row does not count."""

    def __init__(self, table, labels, weights=None):
        self.table, self.labels = np.asarray(table, bool), np.asarray(labels, int)
        self.weights = weights
        self.everything = (1 << len(self.labels)) - 1
        self.columns = [as_number(column) for column in self.table.T]
        self.matrix = Matrix(
            pack(self.table.T), len(self.labels), None if weights is None else np.array(weights, object)
        )
        self.target = Target(pack(self.labels == 1), pack(self.labels == 0))
        self.inside, self.outside = as_number(self.labels == 1), as_number(self.labels == 0)

    def weigh(self, rows):
        if self.weights is None:
            return rows.bit_count()
        return sum(int(weight) for row, weight in enumerate(self.weights) if rows >> row & 1)

    def counts(self, rows):
        return self.weigh(rows & self.inside), self.weigh(rows & self.outside), self.weigh(~rows & self.inside)

    def score(self, rows):
        counts = self.counts(rows)
        return Fraction(counts[0], sum(counts)) if sum(counts) else Fraction(1)

    def extension(self, formula):
        if isinstance(formula, Literal):
            return self.everything * formula.value
        if isinstance(formula, Slot):
            return self.columns[formula.index]
        if isinstance(formula, Not):
            return self.everything ^ self.extension(formula.operand)
        return reduce({And: and_, Or: or_, Xor: xor}[type(formula)], map(self.extension, formula.operands))

    def levels(self, most, with_xor):
        """For each size, the extensions that first appear there, each with its least (negations, conditions)."""
        levels, met = [{0: (0, ()), self.everything: (0, ())}], {0, self.everything}
        for size in range(1, most + 1):
            found = {}
            for rows, order in self._candidates(levels, size, [and_, or_, xor][: 2 + with_xor]):
                if rows not in met:
                    found[rows] = min(order, found.get(rows, order))
            met |= found.keys()
            levels.append(found)
        return levels

    def _candidates(self, levels, size, connectives):
        if size == 1:
            for index, rows in enumerate(self.columns):
                yield rows, (0, (index,))
                yield self.everything ^ rows, (1, (index,))
        for left in range(1, size // 2 + 1):
            for a, (a_negations, a_leaves) in levels[left].items():
                for b, (b_negations, b_leaves) in levels[size - left].items():
                    order = a_negations + b_negations, tuple(sorted(a_leaves + b_leaves))
                    for connective in connectives:
                        yield connective(a, b), order

    def frontier(self, most, with_xor):
        """The size, score and tie-breaking order of each formula that beats all the smaller ones."""
        steps = []
        for size, level in enumerate(self.levels(most, with_xor)):
            if level:
                loss, order = min((-self.score(rows), order) for rows, order in level.items())
                if not steps or -loss > steps[-1][1]:
                    steps.append((size, -loss, order))
        return steps


def order_of(formula):
    if isinstance(formula, Literal):
        return 0, ()
    if isinstance(formula, Slot):
        return 0, (formula.index,)
    parts = [order_of(child) for child in formula.children]
    return isinstance(formula, Not) + sum(n for n, _ in parts), tuple(sorted(i for _, leaves in parts for i in leaves))


def random_case(seed, columns, weights=None):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([6, 14, 40, 150]))
    table = rng.random((rows, columns)) < rng.choice([0.08, 0.3, 0.5, 0.8], columns)
    if seed % 3 == 0:
        table[:, -1] = table[:, 0] ^ (seed % 2 == 0)
    a, b, c, d = table[:, rng.integers(columns, size=4)].T
    labels = (
        ((a & ~b) | (c ^ d) if seed % 2 else (a | b) & (c | ~d)) ^ (rng.random(rows) < rng.choice([0, 0.1, 0.5]))
    ) * 1
    labels[rng.random(rows) < 0.1] = -1
    if weights == "small":
        return Case(table, labels, rng.integers(0, 12, rows))
    if weights == "huge":
        return Case(table, labels, [2 ** int(rng.integers(0, 80)) + int(rng.integers(0, 3)) for _ in range(rows)])
    if weights == "close":
        return Case(table, labels, rng.integers(10**15, 10**15 + 3, rows))
    return Case(table, labels)
