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
from symbolic_models.universe.vectors import MIRRORED, Positions, Vector, comparable, either, spread, truth

if TYPE_CHECKING:
    from symbolic_models.universe.frames import Evaluation, Frame

_HELD_PAIRS = 30_000_000  # the most that are listed at once in the hope of saving work
_DEPTH = 6  # how far into nested conditions a link is looked for


class Candidates(NamedTuple):
    spans: Spans
    exact: bool  # the condition holds for all of these, so it need not be tested


def related(run: Evaluation, pairs: Pairs, left: Vector, right: Vector) -> Vector:
    width = run.space.size
    if pairs not in run.indexes:
        run.indexes[pairs] = np.append(np.sort(pairs.left.astype(np.int64) * width + pairs.right), width * width)
    keys, wanted = run.indexes[pairs], left.values * np.int64(width) + right.values
    holds, outside = keys[np.searchsorted(keys[:-1], wanted)] == wanted, either(left.missing, right.missing)
    return truth(holds if outside is None else holds & ~outside, merged([left.faults, right.faults]))


def candidates(frame: Frame, variable: str, condition: Node) -> Candidates:
    """For each row of the frame, elements among which are all for which the condition is not false."""
    frame.run.element_variables.add(variable)
    return _Join(frame, variable, frozenset()).narrowest(condition, _DEPTH)


class _Join:
    def __init__(self, frame: Frame, variable: str, unbound: frozenset[str]) -> None:
        self.frame, self.variable, self.unbound = frame, variable, unbound
        self.run, self.free = frame.run, frame.run.scopes.free

    def narrowest(self, condition: Node, depth: int) -> Candidates:
        rows, elements, links, exact = np.True_, np.True_, [], True
        for part in conjuncts(condition):
            if self._is_known(part):
                value = self.frame.lend(part)
                rows, exact = rows & possibly(value.values, value.faults), exact and not value.faults
            elif self.free(part) == {self.variable}:
                value = self.run.everywhere(part, self.variable)
                elements, exact = elements & possibly(value.values, value.faults), exact and not value.faults
            elif self.variable in self.free(part):
                links.append(part)
        allowed = np.flatnonzero(spread(elements, self.run.space.size))
        every = Spans(np.zeros(self.frame.size, np.intp), np.full(self.frame.size, len(allowed)), allowed)
        best = Candidates(every.only(rows), exact and not links)
        for link in sorted(links, key=lambda link: not isinstance(link, n.Related | n.Compare)):
            if best.spans.total <= self.frame.size and not isinstance(link, n.Compare):
                break
            found = self._through(link, allowed, depth)
            if found is not None and (spans := found.spans.only(rows)).total <= best.spans.total:
                whole = isinstance(link, n.Compare) or len(allowed) == self.run.space.size
                best = Candidates(spans, exact and found.exact and whole and len(links) == 1)
        return best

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
                    return Candidates(self.narrowest(solved, depth - 1).spans, False)
            case n.Quantifier("any", _, n.Every()) if depth:
                return self._nested(link, depth - 1)
            case _ if depth and len(options := disjuncts(link)) > 1:
                return self._union([self.narrowest(option, depth - 1).spans for option in options])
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
        return Candidates(spans if other.missing is None else spans.only(~other.missing), True)

    def _sorted(self, operator: str, mine: Node, other: Node, allowed: Positions) -> Candidates | None:
        """With the elements sorted by one side of a comparison, those that satisfy it are consecutive."""
        keys, wanted = self.run.everywhere(mine, self.variable), self.frame.lend(other)
        if keys.faults or wanted.faults:
            return None
        if keys.missing is not None:
            allowed = allowed[~spread(keys.missing, self.run.space.size)[allowed]]
        key_values, wanted_values = comparable(keys, wanted)
        key_values = spread(key_values, self.run.space.size)[allowed]
        order = np.argsort(key_values, kind="stable")
        key_values, wanted_values = key_values[order], spread(wanted_values, self.frame.size)
        below, through = (np.searchsorted(key_values, wanted_values, side) for side in ("left", "right"))  # type: ignore[call-overload]
        starts = {"<": 0 * below, "<=": 0 * below, ">": through}.get(operator, below)
        stops = {"<": below, "<=": through, "==": through}.get(operator, len(allowed))
        spans = Spans(starts, stops - starts, allowed[order])
        return Candidates(spans if wanted.missing is None else spans.only(~wanted.missing), True)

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
        return Candidates(distinct_pairs(owners[steps], targets, self.frame.size, self.run.space.size), False)

    def _union(self, options: list[Spans]) -> Candidates | None:
        if sum(option.total for option in options) > _HELD_PAIRS:
            return None
        owners, targets = map(np.concatenate, zip(*(option.pairs() for option in options), strict=True))
        return Candidates(distinct_pairs(owners, targets, self.frame.size, self.run.space.size), False)
