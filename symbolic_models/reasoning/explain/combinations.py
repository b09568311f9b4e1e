"""The combinations of conditions that no row shows: how many a formula covers, and a formula that covers none.

A combination gives each column one of its values, and each model true or false.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask, Words, pack, unpack
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.nodes import FALSE, Node
from symbolic_models.knowledge.conditions.categories import FEW_INTEGERS
from symbolic_models.knowledge.conditions.vocabulary import Conditions, allocate, evaluate
from symbolic_models.reasoning.explain.refining import slots_of
from symbolic_models.reasoning.explain.scoring import improving, scored, target_of
from symbolic_models.reasoning.explain.searching import Found
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Clash, Effort, Frontier, Matrix, Target

_COUNTED_CELLS = 20_000_000  # conditions times rows; with more, the count is not about "a few rows"
_COUNTED_CONDITIONS = 2_000


@dataclass(frozen=True)
class Unseen:
    covered: int  # the combinations that the formula covers and no row shows
    combinations: int  # all that there are


@dataclass(frozen=True, eq=False)
class _Variable:
    """The conditions on one column, or one model."""

    slots: list[int]
    patterns: Mask  # a line for each slot, and a column for each value
    values: NDArray[np.intp]  # of each row

    @property
    def count(self) -> int:
        return self.patterns.shape[1]


def countable(conditions: Conditions) -> bool:
    small = len(conditions) <= _COUNTED_CONDITIONS and len(conditions) * conditions.rows.count <= _COUNTED_CELLS
    return small and not conditions.thinned


def count_unseen(conditions: Conditions, formula: Node) -> Unseen | None:
    """None where some column is a measurement, whose values are too many to speak of their combinations."""
    variables = _variables(conditions)
    if any(each.count > FEW_INTEGERS + 1 and conditions[each.slots[0]].threshold for each in variables):
        return None
    # Values that the formula does not tell apart are listed once, with their number.
    used = set(slots_of([formula]))
    read, multiples = [], np.ones(1, object)
    for each in variables:
        mine = [place for place, slot in enumerate(each.slots) if slot in used]
        patterns, counts = np.unique(each.patterns[mine], axis=1, return_counts=True) if mine else (None, [each.count])
        if len(multiples) * len(counts) > limits.COMBINATIONS:
            return None
        multiples = np.multiply.outer(multiples, np.array(counts, object)).ravel()
        if patterns is not None:
            read.append(replace(each, slots=[each.slots[place] for place in mine], patterns=patterns))
    holds = unpack(evaluate(formula, _all_combinations(read).__getitem__, len(multiples)), len(multiples))
    rows = unpack(conditions.evaluate(formula), conditions.rows.count)
    observed = len(set(zip(*(each.values[rows].tolist() for each in variables), strict=True)))
    return Unseen(int(multiples[holds].sum()) - (observed if variables else int(rows.any())), _total(variables))


def conservative(conditions: Conditions, target: Target, effort: Effort) -> Found:
    """The shortest formula that holds for the combinations that the target's rows show, and for no other."""
    hint = "choose fewer columns with --use, or turn measurements into models"
    variables = [] if conditions.thinned or len(conditions) > _COUNTED_CONDITIONS else _variables(conditions)
    total = _total(variables)
    if total > limits.COMBINATIONS or (len(conditions) and not variables):
        raise LimitError(
            f"--unseen false lists all combinations, and these are over {limits.COMBINATIONS:,}", hint=hint
        )

    rows = conditions.rows.count
    shown = np.zeros(rows, np.intp)  # the combination of each row
    for each in variables:
        shown = shown * each.count + each.values
    inside = unpack(target.inside, rows)
    wanted = np.zeros(total, bool)
    wanted[shown[inside]] = True
    if (clashing := wanted[shown] & ~inside).any():
        outside = int(clashing.argmax())
        clash = Clash(int((inside & (shown == shown[outside])).argmax()), outside)
        frontier = best_formulas(conditions.matrix, target, replace(effort, prove=False))
        return Found(conditions, target, frontier, len(conditions), clash)

    lines = allocate(len(conditions), total, hint)
    for slot, line in _all_combinations(variables).items():
        lines[slot] = line
    matrix = Matrix(lines, total, None, conditions.matrix.plain_negation)
    outcome = shortest_exact(matrix, target_of(pack(wanted), total), effort)
    assert isinstance(outcome, Frontier), "all combinations differ in some condition"
    formulas = (outcome.steps[-1].formula, FALSE)
    steps = improving(scored(each, conditions.evaluate(each), target, conditions.weights) for each in formulas)
    return Found(conditions, target, replace(outcome, steps=steps, upper_bound=Fraction(1)), len(conditions))


def _variables(conditions: Conditions) -> list[_Variable]:
    groups: dict[Any, list[int]] = {}
    for slot, condition in enumerate(conditions.items):
        groups.setdefault(slot if condition.column is None else condition.column, []).append(slot)
    variables = []
    for slots in groups.values():
        cells = unpack(np.array([conditions.line(slot) for slot in slots]), conditions.rows.count)
        if len(slots) == 1:
            variables.append(_Variable(slots, np.array([[False, True]]), cells[0].astype(np.intp)))
            continue
        packed = np.ascontiguousarray(np.packbits(cells, axis=0).T)
        _, first, values = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
        variables.append(_Variable(slots, cells[:, first], values))
    return variables


def _total(variables: Sequence[_Variable]) -> int:
    return prod(each.count for each in variables)


def _all_combinations(variables: Sequence[_Variable]) -> dict[int, Words]:
    """Each slot's line over every combination, the last variable changing fastest."""
    lines, before, after = {}, 1, _total(variables)
    for each in variables:
        after //= each.count
        for slot, pattern in zip(each.slots, each.patterns, strict=True):
            lines[slot] = pack(np.tile(np.repeat(pattern, after), before))
        before *= each.count
    return lines
