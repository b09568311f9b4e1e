"""Turns "beat this score" into a limit on a loss.

With P the target's weight, a formula beats the score a/b exactly when b·fn + a·fp < (b - a)·P. So a miss costs
b, a false alarm costs a, and the loss of a formula is the sum of what its wrong rows cost.
"""

from fractions import Fraction

import numpy as np

from symbolic_models.base.kernel_bits import Reals
from symbolic_models.search.findings import Bar
from symbolic_models.search.layout import Layout
from symbolic_models.search.record import Entry, Record, extension

_NO_EXTENSION = np.empty(0, np.uint64)


def bar_to_beat(record: Record, size: int, every_tie: bool = False) -> tuple[Bar, Reals]:
    """The bar for formulas of this size, and each word's cost. Ties count where the best so far has this size."""
    layout, best = record.layout, record.within(size)
    ties = best.size == size
    order = np.array(best.order if ties else [-1] * (size + 3), np.int64)
    if best.score == 1:
        return Bar(0.0, 0.0, np.ones(size + 1), order, layout.ranks, _NO_EXTENSION, every_tie), _unit_costs(layout)
    if layout.rounded:
        limit, costs = _rounded_costs(layout, best)
        same = extension(layout, best.program)
        return Bar(limit, -1.0, np.ones(size + 1), order, layout.ranks, same, every_tie), costs
    a, b = best.score.as_integer_ratio()
    tie = (b - a) * layout.positives
    limit = tie if ties else tie - 1
    # A formula that scores s <= a/b loses at least b(1 - s)P.
    scores = (record.within(smaller).score.as_integer_ratio() for smaller in range(size + 1))
    floors = [-(b * (hits - union) * layout.positives // union) for hits, union in scores]
    gaps = np.array([max(1, floor - limit) for floor in floors], np.float64)
    costs = layout.rows.weight * np.where(np.arange(layout.rows.words) < layout.rows.inside, b, a)
    return Bar(float(limit), float(tie), gaps, order, layout.ranks, _NO_EXTENSION, every_tie), costs


def bar_of_exactness(record: Record, size: int) -> tuple[Bar, Reals]:
    """Only an exact formula passes, and there is none of a smaller size."""
    never = np.full(size + 3, -1, np.int64)
    bar = Bar(0.0, -1.0, np.ones(size + 1), never, record.layout.ranks, _NO_EXTENSION, False)
    return bar, _unit_costs(record.layout)


def _unit_costs(layout: Layout) -> Reals:
    return np.ones(layout.rows.words)


def _rounded_costs(layout: Layout, best: Entry) -> tuple[float, Reals]:
    """Whole costs so small that all sums are exact in floats, and that no tie or better formula is past the limit."""
    rows = layout.rows
    limit = 2**51 // (64 * rows.words)
    unit = (1 - best.score) * layout.positives / limit
    costs = np.empty(rows.words)
    for side, price in (slice(rows.inside), Fraction(1)), (slice(rows.inside, None), best.score):
        exponents, places = np.unique(layout.exponents[side], return_inverse=True)
        costs[side] = np.array([min(price * 2**e // unit, 2 * limit) for e in exponents.tolist()])[places]
    # No row may be free, or a leaf that only helps there would seem useless. The limit makes up for it.
    raised = int(np.bitwise_count(rows.present[costs == 0]).sum())
    return float(limit + raised), np.maximum(costs, 1)
