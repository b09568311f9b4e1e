"""The best-supported theorems of a context, found by lowering the least support until there are enough."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from symbolic_models.base.bits import Words, as_integers, members
from symbolic_models.base.deadline import current_deadline
from symbolic_models.formula.nodes import FALSE, Implies, Node, negate
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.concepts.generators import shortest_generators, supports_of
from symbolic_models.reasoning.theorems.lincbo import Found, find_implications
from symbolic_models.reasoning.theorems.reducing import without_redundant

Kind = Literal["fact", "equivalence", "implication", "exclusion"]
Stop = Literal["limit", "work", "time", "room"]

_CAUTIOUS, _BOLD = Fraction(3, 4), Fraction(1, 3)  # from one least support to the next


@dataclass(frozen=True)
class Implication:
    """The conclusion holds only what is new: the other theorems give the rest of the premise's closure."""

    premise: int
    conclusion: int
    support: int
    kind: Kind
    equal: int = 0  # of an equivalence: the fewest of its conclusion's attributes that give back the premise

    def sides(self, context: Context) -> tuple[Node, Node]:
        conclusion = FALSE if self.kind == "exclusion" else context.conjunction(self.conclusion)
        return context.conjunction(self.premise), conclusion

    def statement(self, context: Context) -> Node:
        premise, conclusion = self.sides(context)
        if self.kind in ("fact", "exclusion"):
            return conclusion if self.kind == "fact" else negate(premise)
        return Implies(premise, conclusion)


@dataclass(frozen=True)
class Basis:
    implications: list[Implication]
    down_to: int  # every theorem with this support or more is here
    stopped_by: Stop | None  # None where all that were asked for are here


def canonical_basis(
    context: Context,
    min_support: int = 0,
    max_premise: int | None = None,
    limit: int | None = None,
    work: float = np.inf,
) -> Basis:
    """A theorem follows from none with less support, so the first of a basis are a basis of what they cover."""
    total, base_ratio = context.incidence.total, _BOLD if limit is None else _CAUTIOUS
    support, ratio = max(total, min_support), base_ratio
    best: tuple[Found, Words] | None = None
    reached = support + 1
    stopped_by: Stop | None = None
    while True:
        found = find_implications(context, support, max_premise, work)
        saturated = found.premises
        if max_premise is not None and found.finished:
            found, saturated = without_redundant(context, found)
        work -= found.work
        if not found.finished:
            stopped_by = "time" if current_deadline().expired else "work" if work < 0 else "room"
            support = min_support = (support + reached + 1) // 2  # a smaller step may still fit
            if stopped_by != "room" or support >= reached:
                break
            continue
        # Where a step reaches no new set, as among the vast counts of an unlisted universe, the next is longer.
        ratio = ratio * ratio if best and found.work == best[0].work else base_ratio
        best, reached = (found, saturated), support
        if support == min_support:
            break
        if limit is not None and len(found.premises) > limit:
            stopped_by = "limit"
            break
        support = max(int(support * ratio), min_support, int(support > 1))

    implications = [] if best is None else ranked(context, *best, shorten=max_premise is None, limit=limit)
    if limit is not None and len(implications) > limit:
        return Basis(implications[:limit], implications[limit].support + 1, "limit")
    return Basis(implications, reached, stopped_by)


def ranked(
    context: Context, found: Found, saturated: Words, shorten: bool = True, limit: int | None = None
) -> list[Implication]:
    """By support, then by the length of the premise and the order of declaration. Some past `limit` are left out."""
    incidence = context.incidence
    supports = supports_of(incidence, found.premises)
    least = 0 if limit is None or len(supports) <= limit else sorted(supports, reverse=True)[limit]
    kept = [index for index, support in enumerate(supports) if support >= least]
    premises = shortest_generators(incidence, found.premises[kept]) if shorten else found.premises[kept]
    conclusions = found.closures[kept] & ~saturated[kept]

    supports = [supports[index] for index in kept]
    converse = supports_of(incidence, conclusions)
    both_ways = [place for place, support in enumerate(supports) if support == converse[place] > 0]
    equals = dict(zip(both_ways, as_integers(shortest_generators(incidence, conclusions[both_ways])), strict=True))

    implications = []
    for place, (premise, conclusion) in enumerate(zip(as_integers(premises), as_integers(conclusions), strict=True)):
        holding: Kind = "fact" if not premise else "equivalence" if place in equals else "implication"
        kind = holding if supports[place] else "exclusion"
        implications.append(Implication(premise, conclusion, supports[place], kind, equals.get(place, 0)))

    def rank(each: Implication) -> tuple[int, int, list[int]]:
        return -each.support, each.premise.bit_count(), sorted(context.rank[i] for i in members(each.premise))

    return sorted(implications, key=rank)
