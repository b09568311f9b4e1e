"""Finding elements on both sides of a target that some features cannot tell apart, where datasets are BDDs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import cast

import numpy as np
from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.nodes import Missing, Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe import cases, linear
from symbolic_models.universe.bdds import BddSet, BddUniverse
from symbolic_models.universe.integers import Integer
from symbolic_models.universe.lowering import lower_term
from symbolic_models.universe.protocol import Dataset, Element
from symbolic_models.universe.vectors import spread


def value_classes(kb: KnowledgeBase, feature: Node, within: Dataset) -> list[Dataset] | None:
    """The elements with each value of a defined feature, or None where it has too many values."""
    if kb.kind(feature) is Kind.BOOLEAN:
        return [within & kb.extension(feature), within - kb.extension(feature)]
    universe = cast("BddUniverse", kb.universe)
    missing = within & kb.extension(Missing(feature))
    care, regions = universe.function_of(within - missing), dict[object, Bdd]()

    def find() -> list[Dataset] | None:
        evaluation = universe.evaluation()
        term = evaluation.top().evaluate(lower_term(universe.space, kb.inline(feature))).term
        try:
            for value, region in _values(term, care):
                regions[value] = regions.get(value, universe.encoding.false) | region & care
                if len(regions) > limits.FEATURE_VALUES:
                    return None
        except LimitError:
            return None
        return [missing, *(BddSet(universe, region) for region in regions.values())]

    return universe.attempt(find)


def _values(term: linear.Term, care: Bdd) -> Iterable[tuple[object, Bdd]]:
    if isinstance(term, Integer):
        return term.values(care)
    table = cases.as_cases(linear.worked_out(term, care, None), care, None)
    return zip(spread(table.values.values, len(table.regions)).tolist(), table.regions, strict=True)


class UnlistedPairs:
    """A feature is the number of a dimension or cell, whose variables can be forgotten, or else its value classes."""

    def __init__(
        self, kb: KnowledgeBase, features: Sequence[int | list[Dataset]], target: Dataset, within: Dataset
    ) -> None:
        self._universe = universe = cast("BddUniverse", kb.universe)
        self._inside, self._outside = universe.function_of(target), universe.function_of(within - target)
        self._features = features
        self.cost = 1_000_000 + 5_000 * self._inside.node_count()
        encoding = universe.encoding
        self._digits = [encoding.digit(place).bits[:-1] for place in range(len(encoding.widths))]

    def differences(self, chosen: Sequence[int]) -> Mask:
        return self._universe.attempt(lambda: self._differences(chosen))

    def twins(self, chosen: Sequence[int]) -> tuple[Element, Element, int] | None:
        return self._universe.attempt(lambda: self._twins(chosen))

    def _differences(self, chosen: Sequence[int]) -> Mask:
        mixed = next(self._mixed(chosen), None)
        if mixed is None:
            return np.zeros((0, len(self._features)), bool)
        ours = self._first(mixed[0])
        theirs = self._partners(ours, chosen, mixed[1])
        differs = np.zeros((1, len(self._features)), bool)
        # The partner agrees wherever it still can, which makes the clause short.
        for feature in sorted(set(range(len(self._features))) - set(chosen)):
            check_deadline()
            if (nearer := theirs & self._alike(ours, feature)).satisfiable():
                theirs = nearer
            else:
                differs[0, feature] = True
        return differs

    def _twins(self, chosen: Sequence[int]) -> tuple[Element, Element, int] | None:
        universe = self._universe
        mixed = list(self._mixed(chosen))
        if not mixed:
            return None
        inside, outside = (reduce(or_, side) for side in zip(*mixed, strict=True))
        ours = self._first(inside)
        theirs = self._partners(ours, chosen, outside)
        first, second = (BddSet(universe, side).members(1)[0] for side in (ours, theirs))
        return first, second, universe.encoding.count(inside | outside)

    def _mixed(self, chosen: Sequence[int]) -> Iterator[tuple[Bdd, Bdd]]:
        """For each combination of the defined features, the elements of each side that agree with one of the other."""
        features = [self._features[each] for each in chosen]
        kept = {each for each in features if isinstance(each, int)}
        defined = [each for each in features if not isinstance(each, int)]
        others = [bit for place, digit in enumerate(self._digits) if place not in kept for bit in digit]
        encoding = self._universe.encoding
        forgotten = reduce(and_, others, encoding.true)
        pending = [(self._inside, self._outside, self._universe.everything.function, 0)]
        while pending:
            check_deadline()
            inside, outside, region, done = pending.pop()
            # Often no two elements of the region agree at all, which shows without the target's large diagram.
            if encoding.count(region.exists(forgotten)) == encoding.count(region) << len(others):
                continue
            inside, outside = inside & region, outside & region
            if not (inside.satisfiable() and outside.satisfiable()):
                continue
            shared = inside.exists(forgotten) & outside.exists(forgotten)
            if not shared.satisfiable():
                continue
            inside, outside = inside & shared, outside & shared
            if done == len(defined):
                yield inside, outside
            else:
                classes = map(self._universe.function_of, defined[done])
                pending += [(inside, outside, region & each, done + 1) for each in classes]

    def _first(self, function: Bdd) -> Bdd:
        encoding = self._universe.encoding
        return encoding.at_positions([next(encoding.positions(function))])

    def _partners(self, element: Bdd, chosen: Sequence[int], among: Bdd) -> Bdd:
        alike = (self._alike(element, feature) for feature in sorted(chosen))
        return reduce(and_, alike, self._universe.encoding.true) & among  # the large diagram is walked once

    def _alike(self, element: Bdd, number: int) -> Bdd:
        """The elements that have this one's value of a feature."""
        feature = self._features[number]
        if isinstance(feature, int):
            literals = (bit if (bit & element).satisfiable() else ~bit for bit in self._digits[feature])
            return reduce(and_, literals, self._universe.encoding.true)
        return next(each for each in map(self._universe.function_of, feature) if (each & element).satisfiable())
