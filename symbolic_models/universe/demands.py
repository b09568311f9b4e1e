"""Conditions on many paths at once, kept as they are until their shape shows a cheaper way than path by path.

"Any two points are joined" speaks of thousands of paths, each with a large BDD, and is decided by one pass over the
vertices. The connectives keep the form below, so it is found by its meaning, however the model was spelled.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations
from operator import or_

from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.universe.elimination import Paths, include

Guards = Mapping[tuple[int, int], Bdd]


@dataclass(frozen=True)
class Demands:
    """`plain`, and wherever the guard of two vertices holds there is a path (or, if not `wanted`, none)."""

    paths: Paths
    plain: Bdd
    guards: Guards
    wanted: bool = True
    negated: bool = False

    def __invert__(self) -> Demands:
        return replace(self, negated=not self.negated)

    def affirmed(self) -> Demands:
        """Without the negation, if there is one path only: ¬(p ∧ (g → L)) is (¬p ∨ g) ∧ (p → ¬L)."""
        if not self.negated or len(self.guards) != 1:
            return self
        ((pair, guard),) = self.guards.items()
        return Demands(self.paths, ~self.plain | guard, {pair: self.plain}, not self.wanted)

    @cached_property
    def truth(self) -> Bdd:
        guards = {pair: guard for pair, guard in self.guards.items() if (guard & self.plain).satisfiable()}
        holds = self.plain & (self._all_present(guards) if self.wanted else ~self._any_present(guards))
        return ~holds if self.negated else holds

    def _any_present(self, guards: Guards) -> Bdd:
        found = self.paths.false
        for start, ends in _by_start(guards).items():
            # A path to an earlier vertex first leaves the later ones by an edge of the elimination. If each of
            # those arrives at an end, they are the answer: this is how the first point of a component is told.
            exits = {end: step for end, step in self.paths.eliminated[0][start].items() if end != start}
            if max(ends) < start and all(end in ends and step.imp(ends[end]).valid() for end, step in exits.items()):
                found = reduce(or_, exits.values(), found)
            else:
                found |= self.paths.reaches_any(start, ends)
        return found

    def _all_present(self, guards: Guards) -> Bdd:
        paths, holds = self.paths, self.paths.true
        if len(guards) == 1 or not paths.symmetric:
            for (start, end), guard in guards.items():
                holds &= guard.imp(paths.reaches(start, end))
            return holds
        pairs: dict[tuple[int, int], Bdd] = {}
        involved: dict[int, Bdd] = {}
        for (start, end), guard in guards.items():
            if start == end:
                for (source, _), step in paths.edges.items():  # any step from here can be taken back
                    guard &= ~step if source == start else paths.true
                holds &= ~guard
            else:
                include(pairs, (min(start, end), max(start, end)), guard)
                include(involved, start, guard)
                include(involved, end, guard)
        stars = _by_start({pair: guard for pair, guard in guards.items() if pair[0] != pair[1]})
        if len(stars) > len(mirrored := _by_start({(b, a): guard for (a, b), guard in guards.items() if a != b})):
            stars = mirrored
        every_pair = combinations(sorted(involved), 2)
        if len(stars) > 1 and all(involved[a] & involved[b] == pairs.get((a, b), paths.false) for a, b in every_pair):
            return holds & paths.together(involved, self.plain)
        for centre, ends in stars.items():
            holds &= paths.together({**ends, centre: self.plain}, self.plain)
        return holds


def _by_start(guards: Guards) -> dict[int, dict[int, Bdd]]:
    grouped: dict[int, dict[int, Bdd]] = {}
    for (start, end), guard in guards.items():
        grouped.setdefault(start, {})[end] = guard
    return grouped


def decided(condition: Bdd | Demands) -> Bdd:
    return condition.truth if isinstance(condition, Demands) else condition


def conjunction(conditions: Sequence[Bdd | Demands], join: Callable[[list[Bdd]], Bdd]) -> Bdd | Demands:
    """`join` is the conjunction of those that are diagrams already."""
    plain = join([each for each in conditions if not isinstance(each, Demands)])
    waiting = [each.affirmed() for each in conditions if isinstance(each, Demands)]
    if not waiting or not plain.satisfiable():
        return plain
    if len(waiting) == 1 and (lone := waiting[0]).negated:
        # q ∧ ¬(p ∧ C) is ¬((q → p) ∧ (q → C))
        guards = {pair: guard & plain for pair, guard in lone.guards.items()}
        return replace(lone, plain=plain.imp(lone.plain), guards=guards)
    alike: dict[tuple[Paths, bool], dict[tuple[int, int], Bdd]] = {}
    for each in waiting:
        plain &= each.truth if each.negated else each.plain
        for pair, guard in () if each.negated else each.guards.items():
            include(alike.setdefault((each.paths, each.wanted), {}), pair, guard)
    result: Bdd | Demands = plain
    for (paths, wanted), guards in reversed(alike.items()):
        result = Demands(paths, decided(result), guards, wanted)
    return result
