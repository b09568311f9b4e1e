"""Pairs of short formulas over two vocabularies that pick nearly the same elements.

From many starts, each side in turn is fitted to the other by the one search, as in Ramakrishnan's CARTwheels.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.base.deadline import Deadline, check_deadline, current_deadline, under
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import Name, Node, Not, Slot, Unknown
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Choice, choose
from symbolic_models.knowledge.conditions.gather import as_floats, gather
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.refining import refined
from symbolic_models.reasoning.explain.scoring import target_of, weigh
from symbolic_models.reasoning.solve.answer import Answer, Request, Solution
from symbolic_models.reasoning.solve.equation import System
from symbolic_models.reasoning.solve.several_unknowns import score_of
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Effort

_DEFAULT_SIZE = 3  # of each side
_WORTH_A_LEAF = 0.02  # of the score
_STARTS = 30  # on each side
_ROUNDS = 5
_WIDEST_START = 0.6  # of the elements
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


def redescribe(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    (statement, *others), sought = system.statements, system.sought
    two_sets = len(sought) == 2 and all(isinstance(each, Unknown) for each in statement.children)
    if others or statement.relation != "≈" or not two_sets:
        raise InputError("--left and --right are for the equation `?a ~= ?b`", hint="--use narrows any other")
    miner = _Miner(_vocabularies(kb, request), Effort(request.max_size or _DEFAULT_SIZE, request.xor, prove=False))
    with suppress(Undecided):
        miner.mine()
    late = current_deadline().expired
    with under(Deadline()):
        pairs = miner.diverse()
        found = [dict(zip(sought, (side.formula for side in pair.sides), strict=True)) for pair in pairs]
        solutions = [Solution(models, score=score_of(kb, system, models)) for models in found]
    solutions.sort(key=lambda each: -(each.score or 0))
    return Answer(tuple(solutions[: request.limit]), "deadline" if late else "work")


def _vocabularies(kb: KnowledgeBase, request: Request) -> list[Conditions]:
    """The conditions of each side, over the same rows. A side that is not given has all that the other has not."""
    choices = [_side_choice(kb, request, option) for option in ("left", "right")]
    parts = [[*each.models, *map(Name, each.features)] for each in choices]
    for side, given in enumerate((request.left, request.right)):
        if not given:
            taken = {*parts[1 - side]}
            columns = {name for each in taken for name in kb.features_of(each, measured=True) if kb.universe.table}
            parts[side] = [
                each for each in parts[side] if each not in taken and columns.isdisjoint(kb.features_of(each, True))
            ]
    if shared := [each for each in parts[0] if each in set(parts[1])]:
        raise InputError(f"`{to_text(shared[0])}` is in both --left and --right", hint="give it to one side")
    wanted = {*parts[0], *parts[1]}
    models = dict.fromkeys(each for choice in choices for each in choice.models if each in wanted)
    features = dict.fromkeys(name for choice in choices for name in choice.features if Name(name) in wanted)
    both = Choice(tuple(models), tuple(features), choices[0].insisted | choices[1].insisted, {})
    conditions = gather(kb, both, max_size=_DEFAULT_SIZE)

    vocabularies = []
    for option, own in zip(("left", "right"), map(set, parts), strict=True):
        sources = (each.formula if each.column is None else Name(each.column) for each in conditions.items)
        places = [at for at, source in enumerate(sources) if source in own]
        if not places:
            raise InputError(f"the {option} side has no model or column that gives a condition", hint=f"see --{option}")
        items = tuple(conditions[at] for at in places)
        thinned = tuple(axis for axis in conditions.thinned if Name(axis.name) in own)
        vocabularies.append(replace(conditions, items=items, lines=conditions.bits[places], thinned=thinned))
    return vocabularies


def _side_choice(kb: KnowledgeBase, request: Request, option: str) -> Choice:
    names = getattr(request, option)
    try:
        return choose(kb, names or request.use, request.ignore)
    except InputError as error:
        message = error.message.replace("--use", f"--{option}") if names else error.message
        raise InputError(message, error.span, error.hint) from None


class _Miner:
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
        weights = np.ones(self.rows) if self.weights is None else as_floats(np.array(self.weights, object))
        weights = weights[_spread(self.rows, _SAMPLED_ROWS)].astype(np.float32)
        ours, theirs = np.vstack([ours, 1 - ours]), np.vstack([theirs, 1 - theirs])
        # Unweighted counts are whole numbers below 2^24, which floats add exactly in any order.
        sizes, shared, total = ours @ weights, (ours * weights) @ theirs.T, weights.sum()
        differing = sizes[:, None] + theirs @ weights - 2 * shared
        fewer = np.minimum(shared, total - shared - differing)
        closeness = (fewer / np.maximum(fewer + differing, 1e-30)).max(axis=1)
        open_ = (sizes > 0) & (sizes <= _WIDEST_START * total)
        for _ in range(_STARTS):
            if not open_.any():
                return
            best = int(np.where(open_, closeness, -1).argmax())
            common = ours @ (ours[best] * weights)
            open_ &= common < 0.7 * (sizes + sizes[best] - common)
            slot = Slot(int(places[best % len(places)]))
            formula = slot if best < len(places) else Not(slot)
            yield float(closeness[best]), side, _Side(own.written(formula), 1, own.evaluate(formula))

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
        significant = log_chance(*counts) + tried <= math.log(_SIGNIFICANCE)
        merit = min(score, complements) - _WORTH_A_LEAF * sum(each.size for each in sides)
        return _Pair(sides, merit, significant and complements >= _COMPLEMENTS_AGREE * score)

    def diverse(self) -> list[_Pair]:
        """The best pairs, less each that says much the same as a better one, or as its negation."""
        kept: list[_Pair] = []
        covered: list[Words] = []
        for pair in sorted((each for each in self.pairs if each.telling), key=lambda each: -each.merit):
            left, right = (each.line for each in pair.sides)
            if all(self._overlap(left & right, each) <= _MOST_OVERLAP for each in covered):
                kept.append(pair)
                neither = (left | right) ^ self.everything
                is_balanced = weigh(neither, self.weights) / weigh(self.everything, self.weights) <= _WIDEST_START
                covered += [left & right, neither] if is_balanced else [left & right]
        return kept

    def _overlap(self, first: Words, second: Words) -> float:
        return weigh(first & second, self.weights) / max(1, weigh(first | second, self.weights))


def _spread(count: int, most: int) -> NDArray[np.intp]:
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def log_chance(both: int, only_left: int, only_right: int, neither: int) -> float:
    """The logarithm of an upper bound on Fisher's one-sided p: that independent sets overlap at least this much.

    The terms of the hypergeometric tail fall ever faster, so a geometric series bounds their sum.
    """
    scale = 1 + (both + only_left + only_right + neither) // 10**9  # beyond this, `lgamma` is too coarse
    a, b, c, d = (each // scale for each in (both, only_left, only_right, neither))
    ratio = b * c / ((a + 1) * (d + 1))
    if ratio >= 1:
        return 0.0
    margins = sum(math.lgamma(each + 1) for each in (a + b, c + d, a + c, b + d))
    cells = sum(math.lgamma(each + 1) for each in (a, b, c, d, a + b + c + d))
    return min(0.0, margins - cells - math.log(1 - ratio))
