"""A short formula for each category, from the cuts of its own features that pass by its own rows."""

from collections.abc import Sequence

import numpy as np

from symbolic_models.base.bits import Mask, pack
from symbolic_models.base.columns import Kind
from symbolic_models.formula.fold import substitute
from symbolic_models.formula.nodes import Node, Not, Slot
from symbolic_models.knowledge.conditions.categories import boolean_recipes
from symbolic_models.knowledge.conditions.cuts import Levels, parting_gaps
from symbolic_models.knowledge.conditions.thresholds import Threshold
from symbolic_models.numeric.concepts import EFFORT, short_enough
from symbolic_models.reasoning.explain.refining import slots_of
from symbolic_models.reasoning.explain.scoring import target_of
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Matrix
from symbolic_models.universe.neighbours import Indices

_CUTS = 24  # of a feature, in one search
_CLOSE = 0.8  # a score; below it, the shape of a category limits a formula more than its thresholds do


def outline(features: Sequence[Levels], inside: Mask) -> Node:
    """A threshold is at its best beside a member, so a small category has few to try.

    A large one has some of them tried, and then, if the formula is close, those around the ones that it took.
    """
    rows = len(inside)
    target = target_of(pack(inside), rows)
    useful = [parting_gaps(each, inside, rows) for each in features]
    tried = [_thinned(gaps) for gaps in useful]
    for again in (False, True):
        cuts = [(place, gap) for place, gaps in enumerate(tried) for gap in gaps.tolist()]
        lines = pack(np.concatenate([each.ranks > gaps[:, None] for each, gaps in zip(features, tried, strict=True)]))
        matrix = Matrix(lines, rows, plain_negation=np.ones(len(cuts), bool))
        best = short_enough(best_formulas(matrix, target, EFFORT).steps)
        taken = {slot: cuts[slot] for slot in slots_of([best.formula])}
        if again or best.score < _CLOSE or all(len(useful[place]) <= _CUTS for place, _ in taken.values()):
            break
        tried = [
            _around([gap for feature, gap in taken.values() if feature == place], gaps)
            for place, gaps in enumerate(useful)
        ]
    leaves: dict[Node, Node] = {}
    for slot, (place, gap) in taken.items():
        leaves[Slot(slot)], leaves[Not(Slot(slot))] = _sides(features[place], gap)
    return substitute(best.formula, leaves)


def _thinned(gaps: Indices) -> Indices:
    return gaps[np.unique(np.linspace(0, len(gaps) - 1, min(len(gaps), _CUTS)).round().astype(np.intp))]


def _around(taken: list[int], gaps: Indices) -> Indices:
    """The gaps that thinning passed over on either side of those taken."""
    apart = abs(np.arange(len(gaps)) - np.searchsorted(gaps, taken)[:, None])
    return gaps[(apart <= len(gaps) // (_CUTS - 1)).any(axis=0)]


def _sides(feature: Levels, gap: int) -> tuple[Node, Node]:
    """Above the gap, and below it."""
    axis = feature.axis
    if axis.column.kind is Kind.BOOLEAN:
        true, *false = (condition.formula for condition, _ in boolean_recipes(axis.name, axis.column))
        return true, false[0] if false else Not(true)  # `not` would take in the missing cells
    (cut,) = feature.cuts(np.array([gap]))
    return Threshold(axis, cut, True).condition().formula, Threshold(axis, cut, False).condition().formula
