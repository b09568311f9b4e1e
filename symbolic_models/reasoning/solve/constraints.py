"""Equations as a truth table for each row, with the bounds and symmetries that follow from it.

A table has an axis of two for each unknown that is still open, and last the words of the rows.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations, pairwise, permutations

import numpy as np

from symbolic_models.base.bits import Words, all_rows
from symbolic_models.formula.fold import substitute
from symbolic_models.formula.nodes import Node, Slot
from symbolic_models.knowledge.conditions.vocabulary import evaluate
from symbolic_models.reasoning.solve.equation import System, plain


def table_of(formula: Node, system: System, known: Words, rows: int) -> Words:
    """The rows at which a formula over the system's parts holds, for each truth value of each sought leaf."""
    count, everything = len(system.sought), all_rows(rows)
    both = np.stack([np.zeros_like(everything), everything])
    lines = [*(both.reshape(2, *[1] * (count - 1 - axis), len(everything)) for axis in range(count)), *known]
    slots: dict[Node, Node] = {part: Slot(at) for at, part in enumerate((*system.sought, *system.known))}
    table = evaluate(plain(substitute(formula, slots)), lines.__getitem__, rows)
    return np.broadcast_to(table, (*[2] * count, len(everything))).copy()


def choose_by(line: Words, if_out: Words, if_in: Words) -> Words:
    return if_out ^ (line & (if_out ^ if_in))


def given(table: Words, axis: int, line: Words) -> Words:
    """The table that remains once one unknown has this value."""
    return choose_by(line, *np.moveaxis(table, axis, 0))


def possible(table: Words, axis: int) -> Words:
    """The rows at which some entry holds with this unknown false, and those with it true."""
    return np.bitwise_or.reduce(table, axis=tuple(other for other in range(table.ndim - 1) if other != axis))


def restrict(table: Words, axis: int, in_all: Words, in_any: Words) -> None:
    """Strike out the entries that no remaining value of this unknown can bring about."""
    sides = np.moveaxis(table, axis, 0)
    sides[0] &= ~in_all
    sides[1] &= in_any


class Symmetry:
    """The permutations of the unknowns that change no table. Only unknowns of one kind may trade places."""

    def __init__(self, tables: Sequence[Words], kinds: Sequence[Hashable]) -> None:
        count, numbers = len(kinds), dict[bytes, int]()
        entries = np.concatenate(tables, axis=-1).reshape(2**count, -1)
        labels = np.reshape([numbers.setdefault(each.tobytes(), len(numbers)) for each in entries], [2] * count)

        def keeps(order: Sequence[int]) -> bool:
            same_kinds = all(kinds[to] == kind for to, kind in zip(order, kinds, strict=True))
            return same_kinds and np.array_equal(labels.transpose(order), labels)

        # Unknowns that can be swapped in pairs form a class, named after its first.
        self.class_of = list(range(count))
        for first, second in combinations(range(count), 2):
            if keeps([{first: second, second: first}.get(at, at) for at in range(count)]):
                self.class_of[second] = self.class_of[first]
        self._classes = [[at for at in range(count) if self.class_of[at] == each] for each in sorted({*self.class_of})]
        steps = [step for each in self._classes for step in pairwise(each)]
        # What remains moves whole classes, as in (a ∩ b) ∪ (c ∩ d).
        ordered = (order for order in permutations(range(count)) if all(order[a] < order[b] for a, b in steps))
        self._moves = [order for order in ordered if keeps(order)]

    def canonical(self, values: Sequence[int]) -> tuple[int, ...]:
        """The first, in order of preference, of the solutions that differ from this one by symmetry."""
        return min(self._sorted([values[at] for at in order]) for order in self._moves)

    def _sorted(self, values: list[int]) -> tuple[int, ...]:
        for members in self._classes:
            for at, value in zip(members, sorted(values[at] for at in members), strict=True):
                values[at] = value
        return tuple(values)
