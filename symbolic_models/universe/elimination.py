"""Paths in a graph whose edges depend on the element, by eliminating its vertices one at a time.

This is Gaussian elimination over `and` and `or`. Vertices go last first, which on a BDD is from the bottom of the
variable order up, so each intermediate function reads only the variables behind the frontier.
"""

from collections.abc import Mapping
from functools import cached_property, reduce
from itertools import accumulate
from operator import or_
from typing import Any

from symbolic_models.base.deadline import check_deadline
from symbolic_models.universe.faults import Truth

Neighbours = list[dict[int, Truth]]


def include(into: dict[Any, Truth], key: Any, truth: Truth) -> None:
    into[key] = into[key] | truth if key in into else truth


class Paths:
    """One elimination answers every question about one graph."""

    def __init__(self, vertices: int, edges: Mapping[tuple[int, int], Truth], true: Truth) -> None:
        self.vertices, self.edges, self.true, self.false = vertices, edges, true, ~true
        self._sweeps: dict[tuple[int, bool], dict[int, Truth]] = {}
        self._together = [self.false] * vertices, true

    @cached_property
    def symmetric(self) -> bool:
        """For BDDs only, which are equal when their functions are."""
        return all(self.edges.get((target, source)) == truth for (source, target), truth in self.edges.items())

    @cached_property
    def eliminated(self) -> tuple[Neighbours, Neighbours]:
        """`out[v][u]` and `into[v][u]`, for u <= v: a path from v to u, or from u to v, through vertices above v."""
        out: Neighbours = [{} for _ in range(self.vertices)]
        into: Neighbours = [{} for _ in range(self.vertices)]

        def link(source: int, target: int, truth: Truth) -> None:
            if source >= target:
                include(out[source], target, truth)
            else:
                include(into[target], source, truth)

        for (source, target), truth in self.edges.items():
            link(source, target, truth)
        for vertex in reversed(range(self.vertices)):
            for source, arrives in into[vertex].items():
                check_deadline()
                for target, leaves in out[vertex].items():
                    if target not in (vertex, source):
                        link(source, target, arrives & leaves)
        return out, into

    def sweep(self, seeds: Mapping[int, Truth], forwards: bool) -> dict[int, Truth]:
        """For each vertex v: it is a seed, or a path joins it to one through vertices above v."""
        steps = self.eliminated[not forwards]
        reached = dict(seeds)
        for vertex in reversed(range(self.vertices)):
            if vertex in reached:
                check_deadline()
                for other, step in steps[vertex].items():
                    if other != vertex:
                        include(reached, other, reached[vertex] & step)
        return reached

    def _from(self, vertex: int, forwards: bool) -> dict[int, Truth]:
        if (vertex, forwards) not in self._sweeps:
            self._sweeps[vertex, forwards] = self.sweep({vertex: self.true}, forwards)
        return self._sweeps[vertex, forwards]

    def _meet(self, ahead: Mapping[int, Truth], behind: Mapping[int, Truth]) -> Truth:
        """A path has a lowest vertex, which the sweeps from both of its ends reach."""
        found = self.false
        for vertex in sorted(ahead.keys() & behind.keys(), reverse=True):
            check_deadline()
            found = found | (ahead[vertex] & behind[vertex])
        return found

    def reaches(self, start: int, end: int) -> Truth:
        """There is a path of one step or more."""
        if start != end:
            return self._meet(self._from(start, True), self._from(end, False))
        return self.reaches_any(start, {end: self.true})

    def reaches_any(self, start: int, ends: Mapping[int, Truth]) -> Truth:
        """There is a path to one of these vertices, each of which counts only under its condition."""
        last_steps: dict[int, Truth] = {}
        for (source, target), truth in self.edges.items():
            if target in ends:
                include(last_steps, source, truth & ends[target])
        return self._meet(self._from(start, True), self.sweep(last_steps, False))

    def together(self, required: Mapping[int, Truth], care: Truth) -> Truth:
        """In a symmetric graph of BDDs, the vertices whose conditions hold lie in one component.

        A required vertex hands that duty on to its neighbours as it is eliminated. One that has no neighbour left
        closes a component, and then no lower vertex may be required. The answer is right where `care` holds, so one
        answer serves each root of "some point reaches all the others".
        """
        own = [required.get(vertex, self.false) for vertex in range(self.vertices)]
        latest, holds = self._together
        if all(before & care == now & care for before, now in zip(latest, own, strict=True)):
            return holds
        any_below = list(accumulate(own, or_, initial=self.false))
        handed: dict[int, Truth] = {}
        holds = self.true
        for vertex in reversed(range(self.vertices)):
            check_deadline()
            duty = own[vertex] | handed.pop(vertex, self.false)
            steps = {other: step for other, step in self.eliminated[0][vertex].items() if other != vertex}
            closes = duty & ~reduce(or_, steps.values(), self.false)
            holds &= ~(closes & (reduce(or_, handed.values(), self.false) | any_below[vertex]))
            for other, step in steps.items():
                include(handed, other, duty & step)
        self._together = own, holds
        return holds
