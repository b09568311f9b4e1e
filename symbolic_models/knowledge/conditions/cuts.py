"""Choosing where to cut the columns that have an order: everywhere if the proof can afford it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, WholeNumbers, Words, word_count
from symbolic_models.knowledge.conditions.decimals import Cut
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.conditions.vocabulary import as_floats

SAMPLE = 1 << 17  # rows from which cuts are chosen

# A proof at k leaves costs about m^k for m conditions, and counting the pairs costs m² times the rows.
_AFFORDABLE = {1: 2_000, 2: 2_000, 3: 2_000, 4: 300, 5: 130, None: 200}
_AFFORDABLE_DEEPER = 80
_PAIR_WORDS = 100_000_000
_FEWEST_CUTS = 4


def affordable(max_size: int | None, rows: int) -> int:
    """How many conditions a search of this depth can take. `None` is the depth of the default effort."""
    return min(_AFFORDABLE.get(max_size, _AFFORDABLE_DEEPER), isqrt(_PAIR_WORDS // max(1, word_count(rows))))


class Sample(NamedTuple):
    """The rows that choose the cuts, the same on every run."""

    rows: NDArray[np.intp]
    whole: bool  # whether they are all the rows that may
    weights: NDArray[np.float64] | None

    @classmethod
    def of(cls, rows: int, training: Mask | None = None, weights: WholeNumbers | None = None) -> "Sample":
        among = None if training is None else np.flatnonzero(training)
        count = rows if among is None else len(among)
        whole = count <= SAMPLE
        picked = np.arange(count) if whole else np.sort(np.random.default_rng(0).integers(count, size=SAMPLE))
        picked = picked if among is None else among[picked]
        return cls(picked, whole, None if weights is None else as_floats(weights[picked]))


@dataclass(frozen=True, eq=False)
class Levels:
    """The distinct values of an axis among some rows. Gap i lies between values i and i + 1."""

    axis: Axis
    values: NDArray[Any]
    ranks: NDArray[np.intp]  # of each row's value; a missing cell ranks last

    @classmethod
    def of(cls, axis: Axis, rows: NDArray[np.intp]) -> "Levels":
        present = slice(None) if axis.column.missing is None else ~axis.column.missing[rows]
        values, known = np.unique(axis.numbers[rows][present], return_inverse=True)
        ranks = np.full(len(rows), len(values))
        ranks[present] = known
        return cls(axis, values, ranks)

    @property
    def gaps(self) -> int:
        return max(0, len(self.values) - 1)

    def totals(self, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """The weight of each value, and last that of the missing cells."""
        return np.bincount(self.ranks, weights, len(self.values) + 1)

    def cuts(self, gaps: NDArray[np.intp]) -> list[Cut]:
        return list(map(self.axis.cut, self.values[gaps].tolist(), self.values[gaps + 1].tolist()))


def choose_gaps(levels: Sequence[Levels], room: int, targets: Words, sample: Sample) -> list[NDArray[np.intp]]:
    """For each axis, the gaps to cut so that all give about `room` conditions; each target's best cut is one."""
    shares = _shares(levels, room)
    chosen = [_spread(each.totals()[:-1], share) for each, share in zip(levels, shares, strict=True)]
    partial = [place for place, each in enumerate(levels) if len(chosen[place]) < each.gaps]
    if not partial:
        return chosen
    everyone = {place: levels[place].totals(sample.weights) for place in partial}
    for target in targets:
        inside = bits_at(target, sample.rows)
        inside = inside if sample.weights is None else inside * sample.weights
        best = {place: _best_gap(levels[place].totals(inside), everyone[place]) for place in partial}
        # A lone target gets its best cut of many columns; several get one each, or they would crowd the proof.
        for place in sorted(best, key=lambda place: -best[place][0])[: 20 if len(targets) == 1 else 1]:
            chosen[place] = np.union1d(chosen[place], [best[place][1]])
    return chosen


def bits_at(line: Words, rows: NDArray[np.intp]) -> NDArray[Any]:
    return (line.view(np.uint8)[rows >> 3] >> (rows & 7)) & 1


def parting_gaps(levels: Levels, inside: Mask, most: int) -> NDArray[np.intp]:
    """Up to `most` of the gaps where the target changes. All of them part whichever rows the axis can."""
    positives, everyone = levels.totals(inside)[:-1], levels.totals()[:-1]
    pure = np.where(positives == 0, -1, np.where(positives == everyone, 1, 0))
    gaps = np.flatnonzero(pure[:-1] * pure[1:] != 1)
    return gaps if len(gaps) <= most else gaps[np.linspace(0, len(gaps) - 1, most).astype(np.intp)]


def _shares(levels: Sequence[Levels], room: int) -> list[int]:
    """Columns with few values take all their cuts, and the others divide what is left."""
    costs = [1 if each.axis.column.missing is None else 2 for each in levels]
    waiting = sum(costs)
    shares = [0] * len(levels)
    for place in sorted(range(len(levels)), key=lambda place: levels[place].gaps):
        shares[place] = min(levels[place].gaps, max(room // waiting, _FEWEST_CUTS))
        room -= shares[place] * costs[place]
        waiting -= costs[place]
    return shares


def _spread(counts: NDArray[Any], wanted: int) -> NDArray[np.intp]:
    """Gaps at even quantiles, where no one value, however common, fills more than one step."""
    if wanted >= len(counts) - 1:
        return np.arange(max(0, len(counts) - 1))
    mass = counts.astype(np.float64)
    for _ in range(8):
        mass = np.minimum(mass, mass.sum() / (wanted + 1))
    below = np.cumsum(mass) - mass / 2
    gaps = np.searchsorted(below, np.arange(1, wanted + 1) * mass.sum() / (wanted + 1)) - 1
    return np.unique(gaps.clip(0, len(counts) - 2))


def _best_gap(positives: NDArray[Any], everyone: NDArray[Any]) -> tuple[float, int]:
    """The score and place of the best cut, taking either side, with or without the missing cells."""
    hits_below, below = np.cumsum(positives[:-2]), np.cumsum(everyone[:-2])
    hits = np.stack([hits_below, positives[:-1].sum() - hits_below])
    covered = np.stack([below, everyone[:-1].sum() - below])
    hits, covered = np.vstack([hits, hits + positives[-1]]), np.vstack([covered, covered + everyone[-1]])
    union = positives.sum() + covered - hits
    scores = (hits / np.where(union > 0, union, 1)).max(axis=0)
    return float(scores.max()), int(scores.argmax())
