"""Mining redescriptions: from many starts, each side in turn is fitted to the other by the one search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import Node, Not, Slot
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.reasoning.explain.refining import refined
from symbolic_models.reasoning.explain.scoring import target_of, weigh
from symbolic_models.reasoning.fisher import log_tail
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Effort

WORTH_A_LEAF = 0.02  # of the score
_STARTS = 40  # on each side
_ROUNDS = 5
_WIDEST = 0.6  # share of the elements; a wider pair is better told by its negation
_SAME_COLUMN = 0.85  # discounts a start, for each earlier one on its column
_MOST_OVERLAP = 0.5  # of two pairs in the answer
_SIGNIFICANCE = 0.05
_COMPLEMENTS_AGREE = 0.8  # at least this share of the pair's own score
_SAMPLED_ROWS = 4_096
_SAMPLED_CONDITIONS = 2_000


@dataclass(frozen=True, eq=False)
class _Side:
    formula: Node
    size: int
    line: Words


@dataclass(frozen=True, eq=False)
class _Pair:
    sides: tuple[_Side, _Side]
    merit: float  # the lower of its score and that of the complements, less the price of its leaves
    telling: bool


class Miner:
    def __init__(self, vocabularies: Sequence[Conditions], effort: Effort) -> None:
        self.vocabularies, self.effort = vocabularies, effort
        self.rows, self.weights = vocabularies[0].rows.count, vocabularies[0].weights
        self.everything = all_rows(self.rows)
        self.pairs: list[_Pair] = []
        self._fitted: dict[tuple[int, bytes], list[_Side]] = {}

    def mine(self) -> None:
        starts = sorted((each for side in (0, 1) for each in self._starts(side)), key=lambda each: -each[0])
        for done, (_, side, start) in enumerate(starts):
            progress("redescribing", done / len(starts))
            self._alternate(side, start)

    def _starts(self, side: int) -> Iterator[tuple[float, int, _Side]]:
        """Single conditions that go with one of the other side, the closest first, each unlike those before it."""
        own, other = self.vocabularies[side], self.vocabularies[1 - side]
        (places, ours), (_, theirs) = self._sample(own), self._sample(other)
        weights = np.ones(self.rows) if own.shares is None else own.shares
        weights = weights[_spread(self.rows, _SAMPLED_ROWS)].astype(np.float32)
        ours, theirs = np.vstack([ours, 1 - ours]), np.vstack([theirs, 1 - theirs])
        # Unweighted counts are whole numbers below 2^24, which floats add exactly in any order.
        sizes, shared, total = ours @ weights, (ours * weights) @ theirs.T, weights.sum()
        differing = sizes[:, None] + theirs @ weights - 2 * shared
        fewer = np.minimum(shared, total - shared - differing)
        closeness = (fewer / np.maximum(fewer + differing, 1e-30)).max(axis=1)
        open_ = (sizes > 0) & (sizes <= _WIDEST * total)
        columns = np.array([own[at].column or str(at) for at in places] * 2)
        for _ in range(_STARTS):
            if not open_.any():
                return
            best = int(np.where(open_, closeness, -1).argmax())
            common = ours @ (ours[best] * weights)
            open_ &= common < 0.7 * (sizes + sizes[best] - common)
            slot = Slot(int(places[best % len(places)]))
            formula = slot if best < len(places) else Not(slot)
            yield float(closeness[best]), side, _Side(own.written(formula), 1, own.evaluate(formula))
            closeness[columns == columns[best]] *= _SAME_COLUMN

    def _sample(self, conditions: Conditions) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        places, rows = _spread(len(conditions), _SAMPLED_CONDITIONS), _spread(self.rows, _SAMPLED_ROWS)
        return places, np.array([unpack(conditions.line(at), self.rows)[rows] for at in places], np.float32)

    def _alternate(self, side: int, held: _Side) -> None:
        merit = -math.inf
        for _ in range(_ROUNDS):
            check_deadline()
            side = 1 - side
            pairs = [self._pair((held, new) if side else (new, held)) for new in self._fit(side, held.line)]
            best = max(pairs, key=lambda pair: (pair.telling, pair.merit), default=None)
            if best is None or best.merit <= merit:
                return
            self.pairs.append(best)
            merit, held = best.merit, best.sides[side]

    def _fit(self, side: int, line: Words) -> list[_Side]:
        """The nearest formula of each size on this side."""
        if (key := (side, line.tobytes())) not in self._fitted:
            conditions, target = self.vocabularies[side], target_of(line, self.rows)
            steps = best_formulas(conditions.matrix, target, self.effort).steps
            grown, steps = refined(conditions, target, steps)
            self._fitted[key] = [
                _Side(grown.written(each.formula), each.size, grown.evaluate(each.formula))
                for each in steps
                if each.size
            ]
        return self._fitted[key]

    def _pair(self, sides: tuple[_Side, _Side]) -> _Pair:
        left, right = (each.line for each in sides)
        cells = (left & right, left & ~right, right & ~left, (left | right) ^ self.everything)
        both, only_left, only_right, neither = counts = [weigh(each, self.weights) for each in cells]
        score, complements = (each / max(1, each + only_left + only_right) for each in (both, neither))
        # Bonferroni's correction, for all the pairs of these sizes that might have been found.
        tried = sum(each.size * math.log(2 * len(own)) for each, own in zip(sides, self.vocabularies, strict=True))
        chance = log_tail(both, both + only_left, both + only_right, sum(counts))
        significant = chance + tried <= math.log(_SIGNIFICANCE)
        merit = min(score, complements) - WORTH_A_LEAF * sum(each.size for each in sides)
        is_narrow = both / sum(counts) <= _WIDEST
        return _Pair(sides, merit, significant and is_narrow and complements >= _COMPLEMENTS_AGREE * score)

    def diverse(self) -> list[_Pair]:
        """The best pairs, less each that says much the same as a better one, or as its negation."""
        kept: list[_Pair] = []
        covered: list[Words] = []
        for pair in sorted((each for each in self.pairs if each.telling), key=lambda each: -each.merit):
            left, right = (each.line for each in pair.sides)
            if all(self._overlap(left & right, each) <= _MOST_OVERLAP for each in covered):
                kept.append(pair)
                neither = (left | right) ^ self.everything
                is_balanced = weigh(neither, self.weights) / weigh(self.everything, self.weights) <= _WIDEST
                covered += [left & right, neither] if is_balanced else [left & right]
        return kept

    def _overlap(self, first: Words, second: Words) -> float:
        return weigh(first & second, self.weights) / max(1, weigh(first | second, self.weights))


def _spread(count: int, most: int) -> NDArray[np.intp]:
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))
