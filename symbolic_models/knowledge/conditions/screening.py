"""Ranks the columns of a very wide table all at once, so that only the promising ones need a closer look.

A cut is as strong as the gap between the shares of the target and of the rest that lie below it (Kolmogorov and
Smirnov's statistic). Columns are ranked on all rows, and again on each side of the strongest cut, which brings out
those that matter only together with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words
from symbolic_models.base.deadline import check_deadline
from symbolic_models.knowledge.conditions.cuts import Sample, bits_at
from symbolic_models.knowledge.conditions.decimals import Cut
from symbolic_models.knowledge.conditions.thresholds import Axis

CLOSELY_CUT = 500  # columns
_CELLS = 20_000_000  # that are looked at, unless that leaves under so many rows:
_FEWEST_ROWS = 1_000
_BLOCK_CELLS = 1 << 17
_TARGETS = 8


@dataclass(frozen=True, eq=False)
class Screened:
    """`between` has, for each axis, the two rows whose values lie on either side of its strongest cut."""

    strong: Mask
    between: NDArray[np.intp]

    def cut(self, place: int, axis: Axis) -> Cut | None:
        low, high = self.between[place].tolist()
        return None if low == high else axis.cut(axis.numbers[low].item(), axis.numbers[high].item())


def screen(axes: Sequence[Axis], targets: Words, sample: Sample) -> Screened:
    rows, _, weights = sample
    kept = slice(None, None, -(-len(rows) // max(_FEWEST_ROWS, _CELLS // len(axes))))
    rows, weights = rows[kept], (np.ones(len(rows)) if weights is None else weights)[kept]
    step = max(1, _BLOCK_CELLS // len(rows))
    blocks = [_sorted(axes[start : start + step], rows) for start in range(0, len(axes), step)]
    ranks, between = np.full(len(axes), len(axes)), np.zeros((len(axes), 2), np.intp)

    def rank(inside: Mask, weights: NDArray[np.float64]) -> int:
        """Enter the cuts that rank higher here than so far, and give the strongest axis."""
        strengths, pairs = (
            np.concatenate(each) for each in zip(*(_best(b, inside, weights) for b in blocks), strict=True)
        )
        own = np.argsort(np.argsort(-strengths, kind="stable"))
        better = (own < ranks) & (strengths > 0)
        ranks[better], between[better] = own[better], rows[pairs[better]]
        return int(own.argmin())

    for target in targets[:: -(-len(targets) // _TARGETS)]:
        inside = bits_at(target, rows).astype(bool)
        first = rank(inside, weights)
        below = axes[first].numbers[rows] <= axes[first].numbers[between[first, 0]]
        for side in below, ~below:
            rank(inside, weights * side)
    return Screened(np.argsort(np.argsort(ranks, kind="stable")) < CLOSELY_CUT, between)


def _sorted(axes: Sequence[Axis], rows: NDArray[np.intp]) -> tuple[NDArray[Any], Mask]:
    """For each axis, the order of the rows with missing cells last, and where the next value is greater."""
    check_deadline()
    values = np.array([axis.numbers[rows] for axis in axes], np.float64)
    for line, axis in zip(values, axes, strict=True):
        if axis.column.missing is not None:
            line[axis.column.missing[rows]] = np.nan
    order = np.argsort(values, axis=1).astype(np.int32)
    values = np.take_along_axis(values, order, 1)
    return order, np.column_stack([values[:, :-1] < values[:, 1:], np.zeros(len(values), bool)])


def _best(block: tuple[NDArray[Any], Mask], inside: Mask, weights: NDArray[np.float64]) -> tuple[NDArray[Any], ...]:
    """The strength of each axis, and the places among the rows of the two values beside its cut."""
    order, rises = block
    # Whole numbers add up alike in any order, so the ranking is the same however equal values were sorted.
    shares = np.where(inside, weights[inside].sum(), -weights[~inside].sum())
    steps = np.rint(np.divide(weights, shares, out=np.zeros(len(weights)), where=shares != 0) * 2**30).astype(np.int32)
    gaps = np.abs(np.cumsum(steps[order], axis=1, dtype=np.int32)) * rises * bool(shares.max() > 0 > shares.min())
    best = gaps.argmax(axis=1)[:, None]
    return gaps.max(axis=1), np.take_along_axis(order, np.minimum(best + np.arange(2), len(inside) - 1), 1)
