"""Which features a dataset needs, by implicit hitting sets.

Two elements on different sides of the target give a clause: the features in which they differ. Features suffice
exactly if they meet every such clause, and the clauses are found only as candidates fail.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask
from symbolic_models.base.errors import Undecided
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Names
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.goals import Goal
from symbolic_models.reasoning.features.candidates import candidates, coordinates, inherited, name_of
from symbolic_models.reasoning.features.hitting_sets import Clauses
from symbolic_models.reasoning.features.listed import ListedPairs
from symbolic_models.universe.protocol import Dataset, Element

DEFAULT_WORK = 3e9  # words read
_LEARNT = 16  # clauses from one failed candidate
_RANKED = 100  # sets of a table that are found, so that those with the fewest combinations can come first
_Chosen = tuple[int, ...]


class Pairs(Protocol):
    """Looks for elements, one inside the target and one outside, that agree on the chosen features."""

    cost: int  # of one look, in words read

    def differences(self, chosen: Sequence[int]) -> Mask:
        """For some such pairs, the features in which each differs. There is no row only if the features suffice."""

    def twins(self, chosen: Sequence[int]) -> tuple[Element, Element, int] | None:
        """The first such pair, and the number of elements that are in one."""


@dataclass(frozen=True)
class Needs:
    """Where no set suffices there are `twins`, and `sets` is empty."""

    goal: Goal
    features: list[Node]  # all that were on offer
    left_out: Mapping[str, str]
    inherited: Sequence[str] | None
    necessary: Sequence[Node] | None = ()  # in every set that suffices; None if the time ran out
    sets: Sequence[Sequence[Node]] = ()
    combinations: Sequence[int] | None = None  # of values, for each set of a table
    at_least: int = 0  # features, as proved
    complete: bool = False  # whether there are no other sets of this size
    twins: tuple[Element, Element] | None = None
    confused: int = 0  # the elements that have a twin on the other side

    @property
    def minimal(self) -> bool:
        return bool(self.sets) and len(self.sets[0]) == self.at_least


def needed_features(
    kb: KnowledgeBase,
    goal: Goal,
    limit: int | None = None,
    use: Names = None,
    ignore: Names = None,
    work: float = DEFAULT_WORK,
) -> Needs:
    """Once `work` is spent or the time is up, the answer is the smallest set so far, from which nothing can go."""
    offered = candidates(kb, goal.formula, use, ignore)
    pairs, features, unusable = _pairs(kb, offered.nodes, goal)
    own = None if goal.formula is None else inherited(kb, goal.formula)
    needs = Needs(goal, features, offered.left_out | unusable, own)
    everything = range(len(features))
    if (twins := pairs.twins(everything)) is not None:
        return replace(needs, twins=twins[:2], confused=twins[2], complete=True)

    clauses = Clauses(len(features), work)
    first = _irredundant(pairs, clauses)
    try:  # a feature that every set needs is in this one too
        necessary = [f for f in first if not _suffices(pairs, clauses, [other for other in everything if other != f])]
    except Undecided:
        return replace(needs, necessary=None, sets=[[features[each] for each in first]], at_least=1)
    ranked = isinstance(pairs, ListedPairs) and kb.universe.table is not None
    most = math.inf if limit is None else max(limit, _RANKED if ranked else 0)
    if len(necessary) == len(first):
        found, at_least, complete = [first], len(first), True
    else:
        found, at_least, complete = _smallest(pairs, clauses, first, len(necessary) + 1, most)

    counts = {each: pairs.combinations(each) for each in found} if ranked and isinstance(pairs, ListedPairs) else {}
    shown = sorted(found, key=lambda each: (counts.get(each, 0), each))[:limit]
    return replace(
        needs,
        necessary=[features[each] for each in necessary],
        sets=[[features[each] for each in chosen] for chosen in shown],
        combinations=[counts[each] for each in shown] if counts else None,
        at_least=at_least,
        complete=complete and len(shown) == len(found),
    )


def _pairs(kb: KnowledgeBase, features: list[Node], goal: Goal) -> tuple[Pairs, list[Node], dict[str, str]]:
    """The engine's way to find pairs, the features that it can compare, and why it cannot compare the others."""
    if kb.universe.listed:
        return ListedPairs(kb, features, goal.dataset, goal.within), features, {}
    from symbolic_models.reasoning.features.unlisted import UnlistedPairs, value_classes

    places = {node: place for place, node in enumerate(coordinates(kb))}
    usable: dict[Node, int | list[Dataset]] = {}
    for feature in features:
        if (found := places[feature] if feature in places else value_classes(kb, feature, goal.within)) is not None:
            usable[feature] = found
    reason = f"has over {limits.FEATURE_VALUES} values, in a universe that is not listed"
    unusable = {name_of(feature): reason for feature in features if feature not in usable}
    return UnlistedPairs(kb, list(usable.values()), goal.dataset, goal.within), list(usable), unusable


def _suffices(pairs: Pairs, clauses: Clauses, chosen: Sequence[int]) -> bool:
    return clauses.are_met_by(chosen) and not len(_learn(pairs, clauses, chosen))


def _learn(pairs: Pairs, clauses: Clauses, chosen: Sequence[int]) -> Mask:
    differences = pairs.differences(chosen)
    if len(differences):
        clauses.learn(differences[np.argsort(differences.sum(axis=1), kind="stable")[:_LEARNT]])
    return differences


def _irredundant(pairs: Pairs, clauses: Clauses) -> _Chosen:
    """Add the feature that parts the most pairs until none are left, then drop each that the others make needless."""
    progress("finding features that suffice")
    chosen: list[int] = []
    while len(differences := _learn(pairs, clauses, chosen)):
        chosen.append(int(differences.sum(axis=0).argmax()))
    for feature in list(chosen):
        if _suffices(pairs, clauses, others := [other for other in chosen if other != feature]):
            chosen = others
    return tuple(sorted(chosen))


def _smallest(
    pairs: Pairs, clauses: Clauses, first: _Chosen, size: int, most: float
) -> tuple[list[_Chosen], int, bool]:
    """The sets of the least size from `size` up, the size that is proved necessary, and whether the sets are all."""
    found: dict[_Chosen, None] = {}
    complete = False
    with suppress(Undecided):
        while not found:
            progress(f"trying sets of {size} features")
            if size == len(first):
                found[first] = None
            for chosen in clauses.hitting_sets(size):
                clauses.spend(pairs.cost)
                if _suffices(pairs, clauses, chosen):
                    found[chosen] = None
                    if len(found) > most:
                        return list(found), size, False
            size += not found
        complete = True
    return list(found) or [first], size, complete
