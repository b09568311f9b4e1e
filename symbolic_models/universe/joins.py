"""Finds the few elements that can satisfy a quantifier's condition, so that a join costs its pairs."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from symbolic_models.base.columns import Kind
from symbolic_models.formula import nodes as n
from symbolic_models.formula.nodes import Node, Pairs
from symbolic_models.universe import reachability
from symbolic_models.universe.faults import merged, possibly
from symbolic_models.universe.lowered import conjuncts, disjuncts
from symbolic_models.universe.spans import Spans, distinct_pairs
from symbolic_models.universe.vectors import MIRRORED, Positions, Vector, among, comparable, either, spread, truth

if TYPE_CHECKING:
    from symbolic_models.universe.frames import Evaluation, Frame

_HELD_PAIRS = 30_000_000  # the most that are listed at once in the hope of saving work
_CHEAP = 4  # candidates an element, below which another index costs more than it saves
_DEPTH = 6  # how far into nested conditions a link is looked for


class Candidates(NamedTuple):
    spans: Spans
    untested: Node  # what is left of the condition for them to meet


def related(run: Evaluation, pairs: Pairs, left: Vector, right: Vector) -> Vector:
    width = run.space.size
    if pairs not in run.indexes:
        run.indexes[pairs] = np.sort(pairs.left.astype(np.int64) * width + pairs.right)
    holds = among(left.values * np.int64(width) + right.values, run.indexes[pairs])
    outside = either(left.missing, right.missing)
    return truth(holds if outside is None else holds & ~outside, merged([left.faults, right.faults]))


def candidates(frame: Frame, variable: str, condition: Node) -> Candidates:
    """For each row of the frame, elements among which are all for which the condition is not false."""
    frame.run.element_variables.add(variable)
    return _Join(frame, variable, frozenset()).narrowest(condition, _DEPTH)


def _promise(link: Node) -> int:
    """Relations and equalities first, and orderings last."""
    if isinstance(link, n.Compare):
        return 0 if link.operator == "==" else 2
    return 0 if isinstance(link, n.Related) else 1


class _Join:
    def __init__(self, frame: Frame, variable: str, unbound: frozenset[str]) -> None:
        self.frame, self.variable, self.unbound = frame, variable, unbound
        self.run, self.free = frame.run, frame.run.scopes.free

    def narrowest(self, condition: Node, depth: int) -> Candidates:
        parts = conjuncts(condition)
        rows, elements = np.True_, np.True_
        on_rows, on_elements, links = [], [], []  # the first two hold for all candidates that pass them
        for part in parts:
            if self._is_known(part):
                value = self.frame.lend(part)
                rows = rows & possibly(value.values, value.faults)
                on_rows += [] if value.faults else [part]
            elif self.free(part) == {self.variable}:
                value = self.run.everywhere(part, self.variable)
                elements = elements & possibly(value.values, value.faults)
                on_elements += [] if value.faults else [part]
            elif self.variable in self.free(part):
                links.append(part)
        allowed = np.flatnonzero(spread(elements, self.run.space.size))
        best = Spans(np.zeros(self.frame.size, np.intp), np.full(self.frame.size, len(allowed)), allowed).only(rows)
        settled = on_elements
        for tried, link in enumerate(sorted(links, key=_promise)):
            if (tried or _promise(link) == 1) and best.total <= _CHEAP * (self.frame.size + len(allowed)):
                break
            found = self._through(link, allowed, depth)
            if found is not None and (spans := found.spans.only(rows)).total <= best.total:
                best, settled = spans, [link] if found.untested == n.TRUE else []
                settled += on_elements if settled and isinstance(link, n.Compare) else []
        return Candidates(best, n.join(n.And, [part for part in parts if part not in {*on_rows, *settled}]))

    def _is_known(self, node: Node) -> bool:
        return self.variable not in self.free(node) and self.unbound.isdisjoint(self.free(node))

    def _through(self, link: Node, allowed: Positions, depth: int) -> Candidates | None:
        match link:
            case n.Related(_, left, right) | n.Reachable(left, right):
                for mine, other, forwards in ((right, left, True), (left, right, False)):
                    if mine == n.Variable(self.variable) and self._is_known(other):
                        return self._neighbours(link, self.frame.lend(other), forwards)
            case n.Compare(operator, left, right):
                for mine, other, relation in ((left, right, operator), (right, left, MIRRORED[operator])):
                    if self.free(mine) == {self.variable} and self._is_known(other):
                        return self._sorted(relation, mine, other, allowed)
                if depth and operator == "==" and (solved := self._solved(left, right)) is not None:
                    return Candidates(self.narrowest(solved, depth - 1).spans, link)
            case n.Quantifier("any", _, n.Every()) if depth:
                return self._nested(link, depth - 1)
            case _ if depth and len(options := disjuncts(link)) > 1:
                return self._union(link, [self.narrowest(option, depth - 1).spans for option in options])
        return None

    def _neighbours(self, link: Node, other: Vector, forwards: bool) -> Candidates | None:
        if other.faults:
            return None
        origins = spread(other.values, self.frame.size)
        if isinstance(link, n.Related):
            if (key := (link.pairs, forwards)) not in self.run.indexes:
                ends = (link.pairs.left, link.pairs.right)[:: 1 if forwards else -1]
                size = self.run.space.size
                self.run.indexes[key] = distinct_pairs(ends[0].astype(np.int64), ends[1], size, size)
            spans = self.run.indexes[key].take(origins)
        else:
            assert isinstance(link, n.Reachable)
            spans = reachability.reached_from(self.run, link.via, origins, forwards, _HELD_PAIRS)
        if spans is None:
            return None
        return Candidates(spans if other.missing is None else spans.only(~other.missing), n.TRUE)

    def _sorted(self, operator: str, mine: Node, other: Node, allowed: Positions) -> Candidates | None:
        """With the elements sorted by one side of a comparison, those that satisfy it are consecutive."""
        keys, wanted = self.run.everywhere(mine, self.variable), self.frame.lend(other)
        if keys.faults or wanted.faults:
            return None
        if (index := (mine, wanted.labels)) not in self.run.indexes:
            key_values = spread(comparable(keys, wanted.take(slice(0)))[0], self.run.space.size)
            order = np.argsort(key_values, kind="stable")
            order = order if keys.missing is None else order[~spread(keys.missing, len(order))[order]]
            self.run.indexes[index] = order, key_values[order]
        order, key_values = self.run.indexes[index]
        if len(allowed) < self.run.space.size:
            kept = np.isin(order, allowed, kind="table")
            order, key_values = order[kept], key_values[kept]
        wanted_values = spread(comparable(keys.take(slice(0)), wanted)[1], self.frame.size)
        below, through = key_values.searchsorted(wanted_values), key_values.searchsorted(wanted_values, "right")
        starts = {"<": 0 * below, "<=": 0 * below, ">": through}.get(operator, below)
        stops = {"<": below, "<=": through, "==": through}.get(operator, len(order))
        spans = Spans(starts, stops - starts, order)
        return Candidates(spans if wanted.missing is None else spans.only(~wanted.missing), n.TRUE)

    def _solved(self, left: Node, right: Node) -> Node | None:
        """An equation in integers with one operation moved off the variable's side, as for `abs(m - n) == 2`."""
        mine, other = (right, left) if self._is_known(left) else (left, right)
        if not self._is_known(other) or self.frame.lend(other).kind is not Kind.INTEGER:
            return None
        match mine:
            case n.Call("abs", (inner,)):
                opposite = n.Arithmetic("-", n.Literal(0), other)
                return n.Or((n.Compare("==", inner, other), n.Compare("==", inner, opposite)))
            case n.Arithmetic("+" | "-" as operator, a, b) if self._is_integer(a) and self._is_integer(b):
                if self._is_known(b):
                    return n.Compare("==", a, n.Arithmetic("-" if operator == "+" else "+", other, b))
                if self._is_known(a):
                    return n.Compare("==", b, n.Arithmetic("-", *((other, a) if operator == "+" else (a, other))))
        return None

    def _is_integer(self, node: Node) -> bool:
        """Whether a term of one side alone is an integer so small that a sum of two cannot overflow."""
        if self._is_known(node):
            value = self.frame.lend(node)
        elif self.free(node) == {self.variable}:
            value = self.run.everywhere(node, self.variable)
        else:
            return False
        return value.kind is Kind.INTEGER and max(value.high, -value.low) < 1 << 61

    def _nested(self, inner: n.Quantifier, depth: int) -> Candidates | None:
        """`any(r(self, q) and r(q, p) for q)` leads to p by way of q."""
        self.run.element_variables.add(inner.variable)
        first = _Join(self.frame, inner.variable, self.unbound | {self.variable}).narrowest(inner.condition, depth)
        if first.spans.total > _HELD_PAIRS:
            return None
        owners, middles = first.spans.pairs()
        between = self.frame.child(inner.variable, self.frame.positions(middles), owners, len(owners))
        second = _Join(between, self.variable, self.unbound).narrowest(inner.condition, depth)
        if second.spans.total > _HELD_PAIRS:
            return None
        steps, targets = second.spans.pairs()
        return Candidates(distinct_pairs(owners[steps], targets, self.frame.size, self.run.space.size), inner)

    def _union(self, link: Node, options: list[Spans]) -> Candidates | None:
        if sum(option.total for option in options) > _HELD_PAIRS:
            return None
        owners, targets = map(np.concatenate, zip(*(option.pairs() for option in options), strict=True))
        return Candidates(distinct_pairs(owners, targets, self.frame.size, self.run.space.size), link)
