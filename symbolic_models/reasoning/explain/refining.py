"""Moving the thresholds of a formula to their best places among all the cuts of their columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, count, unpack
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.threads import each_of
from symbolic_models.formula.fold import substitute, walk
from symbolic_models.formula.nodes import Node, Slot
from symbolic_models.knowledge.conditions.thresholds import Threshold
from symbolic_models.knowledge.conditions.vocabulary import Conditions, evaluate
from symbolic_models.reasoning.explain.scoring import improving, scored
from symbolic_models.search.problem import Scored, Target

_STRETCH = 1 << 14  # words


def refined(conditions: Conditions, target: Target, steps: Sequence[Scored]) -> tuple[Conditions, tuple[Scored, ...]]:
    """A frontier at least as good, in which moving no one threshold helps, and the conditions that it needs."""
    if not conditions.thinned:
        return conditions, improving(steps)
    results = each_of(lambda step: _Refinement(conditions, target, step).settle(), steps, conditions.rows.count)
    kept = {id(step) for step in improving(step for step, _ in results)}
    results = [(step, moved) for step, moved in results if id(step) in kept]
    grown = conditions.plus(threshold for _, moved in results for threshold in moved.values())
    return grown, improving(
        _renumbered(step, grown, {index: each.condition().formula for index, each in moved.items()})
        for step, moved in results
    )


def slots_of(formulas: Iterable[Node]) -> list[int]:
    return sorted({node.index for formula in formulas for node in walk(formula) if isinstance(node, Slot)})


def _renumbered(step: Scored, conditions: Conditions, meanings: dict[int, Node]) -> Scored:
    slots: dict[Node, Node] = {Slot(index): conditions.slot(formula) for index, formula in meanings.items()}
    return replace(step, formula=substitute(step.formula, slots))


class _Refinement:
    """Coordinate ascent: each threshold in turn goes to its best cut, while the others stay."""

    def __init__(self, conditions: Conditions, target: Target, step: Scored) -> None:
        self.conditions, self.target, self.best = conditions, target, step
        self.lines = {index: conditions.line(index) for index in slots_of([step.formula])}

    def settle(self) -> tuple[Scored, dict[int, Threshold]]:
        """The best formula, and the new threshold of each slot that moved."""
        thinned = {axis.name for axis in self.conditions.thinned}
        thresholds = [(index, self.conditions[index].threshold) for index in self.lines]
        movable = [(index, each) for index, each in thresholds if each is not None and each.axis.name in thinned]
        moved: dict[int, Threshold] = {}
        settled = 0
        for index, threshold in cycle(movable):
            if settled == len(movable) or self.best.exact or current_deadline().expired:
                break
            settled += 1
            if (candidate := self._best_place(index, threshold)) is not None:
                # Floats chose the candidate; whole numbers decide.
                line = candidate.bits()
                step = scored(self.best.formula, self._covered(index, line), self.target, self.conditions.weights)
                if step.score > self.best.score:
                    self.best, self.lines[index], moved[index], settled = step, line, candidate, 1
        return self.best, moved

    def _covered(self, index: int, line: Words) -> Words:
        return evaluate(self.best.formula, (self.lines | {index: line}).__getitem__, self.conditions.rows.count)

    def _best_place(self, index: int, threshold: Threshold) -> Threshold | None:
        """One sweep over the rows whose fate this slot decides."""
        axis, rows, weights = threshold.axis, self.conditions.rows.count, self.conditions.shares
        everything = all_rows(rows)
        if_true, if_false = self._covered(index, everything), self._covered(index, np.zeros_like(everything))
        deciding = (if_true ^ if_false) & (everything if axis.present is None else axis.present)
        sides = (self.target.inside, self.target.outside)

        def weight(rows: Words) -> float:
            return count(rows) if weights is None else float(weights @ unpack(rows, len(weights)))

        # Where values repeat, short stretches of rows stay in the cache, and their tallies are short too.
        stretch = _STRETCH if axis.numbers.dtype.kind == "i" and axis.numbers.itemsize <= 4 else len(deciding)
        tallies = []
        for side, side_rows in enumerate(sides):
            for sign, covered in ((1, if_true), (-1, if_false)):
                for at in _stretches(deciding & side_rows & covered, stretch):
                    values, sums = _tally(axis.numbers.take(at), None if weights is None else weights[at])
                    tallies.append((side, values, sign * sums))
        levels = _tally(np.concatenate([values for _, values, _ in tallies]), None)[0] if tallies else np.empty(0)
        if len(levels) < 2:
            return None

        tp, fp = counts = [np.full(len(levels) - 1, float(weight(if_false & each))) for each in sides]
        for side, values, sums in tallies:
            below = np.append(0, np.cumsum(sums))[np.searchsorted(values, levels[:-1], "right")]
            counts[side] += sums.sum() - below if threshold.above else below
        gap = int(np.argmax(tp / (weight(sides[0]) + fp)))
        return replace(threshold, cut=axis.cut(levels[gap].item(), levels[gap + 1].item()))


def _stretches(rows: Words, words: int) -> Iterator[NDArray[np.intp]]:
    """The positions of the rows, from so many words at a time."""
    for start in range(0, len(rows), words):
        if (part := rows[start : start + words]).any():
            yield np.flatnonzero(unpack(part, 64 * len(part))) + 64 * start


def _tally(values: NDArray[Any], weights: NDArray[np.float64] | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct values in order, and the weight of each. Integers in a narrow range need no sorting."""
    if values.dtype.kind == "i" and int(values.max()) - (low := int(values.min())) < 4 * len(values):
        sums = np.bincount(values.astype(np.intp, copy=False) - low, weights)
        present = np.flatnonzero(sums)
        return present + low, sums[present]
    if weights is None:
        return np.unique(values, return_counts=True)
    distinct, ranks = np.unique(values, return_inverse=True)
    return distinct, np.bincount(ranks, weights)
