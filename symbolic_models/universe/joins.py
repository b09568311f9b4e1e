"""Finds the few elements that can satisfy a quantifier's condition, so that a join costs its pairs."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from symbolic_models.base.columns import Kind
from symbolic_models.formula import nodes as n
from symbolic_models.formula.folding import MIRRORED, OPPOSITES
from symbolic_models.formula.nodes import Node, Pairs
from symbolic_models.universe import reachability
from symbolic_models.universe.faults import merged, possibly
from symbolic_models.universe.lowered import conjuncts, disjuncts
from symbolic_models.universe.sorted_index import Link, SortedIndex
from symbolic_models.universe.spans import Spans, distinct_pairs
from symbolic_models.universe.vectors import Positions, Vector, among, either, spread, truth

if TYPE_CHECKING:
    from symbolic_models.universe.frames import Evaluation, Frame

_HELD_PAIRS = 30_000_000  # the most that are listed at once in the hope of saving work
_CHEAP = 4  # candidates a row, below which another index costs more than it saves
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
        # Relations are sparse and indexed already. Any other link is worth its cost only while many candidates remain.
        relations = [link for link in links if isinstance(link, n.Related)]
        for link in [*relations, None, *(link for link in links if link not in relations)]:
            if link not in relations and best.total <= _CHEAP * self.frame.size:
                break
            if link is None:
                spans, used = self._compared(parts, allowed)
                used += on_elements
            else:
                spans, used = self._through(link, depth), [link] if isinstance(link, n.Related | n.Reachable) else []
            if spans is not None and (spans := spans.only(rows)).total <= best.total:
                best, settled = spans, used
        return Candidates(best, n.join(n.And, [part for part in parts if part not in {*on_rows, *settled}]))

    def _is_known(self, node: Node) -> bool:
        return self.variable not in self.free(node) and self.unbound.isdisjoint(self.free(node))

    def _through(self, link: Node, depth: int) -> Spans | None:
        match link:
            case n.Related(_, left, right) | n.Reachable(left, right):
                for mine, other, forwards in ((right, left, True), (left, right, False)):
                    if mine == n.Variable(self.variable) and self._is_known(other):
                        return self._neighbours(link, self.frame.lend(other), forwards)
            case n.Compare("==", left, right) if depth and (solved := self._solved(left, right)) is not None:
                return self.narrowest(solved, depth - 1).spans
            case n.Quantifier("any", _, n.Every()) if depth:
                return self._nested(link, depth - 1)
            case _ if depth and len(options := disjuncts(link)) > 1:
                return self._union([self.narrowest(option, depth - 1).spans for option in options])
        return None

    def _neighbours(self, link: Node, other: Vector, forwards: bool) -> Spans | None:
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
        return spans if spans is None or other.missing is None else spans.only(~other.missing)

    def _compared(self, parts: list[Node], allowed: Positions) -> tuple[Spans | None, list[Node]]:
        """The matches of all the equalities and one ordering, and the conditions that they are sure to meet."""
        usable = {node: link for node in parts if (link := self._comparison(node)) is not None}
        used = [node for node, link in usable.items() if link.operator == "=="]
        used += [node for node in usable if node not in used][:1]
        if not used:
            return None, []
        chosen = [usable[node] for node in used]
        key = (self.variable, *(part for part in parts if self.free(part) == {self.variable}), *used)
        if key not in self.run.indexes:
            self.run.indexes[key] = SortedIndex(chosen, allowed, self.run.space.size)
        return self.run.indexes[key].matches(chosen, self.frame.size), used

    def _comparison(self, node: Node) -> Link | None:
        negated = isinstance(node, n.Not)
        test = node.children[0] if negated else node
        if not isinstance(test, n.Compare) or (negated and test.operator == "=="):
            return None
        sign = OPPOSITES[test.operator] if negated else test.operator
        for mine, other, operator in ((test.left, test.right, sign), (test.right, test.left, MIRRORED[sign])):
            if self.free(mine) == {self.variable} and self._is_known(other):
                keys, wanted = self.run.everywhere(mine, self.variable), self.frame.lend(other)
                return None if keys.faults or wanted.faults else Link(operator, keys, wanted, negated)
        return None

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

    def _nested(self, inner: n.Quantifier, depth: int) -> Spans | None:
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
        return distinct_pairs(owners[steps], targets, self.frame.size, self.run.space.size)

    def _union(self, options: list[Spans]) -> Spans | None:
        if sum(option.total for option in options) > _HELD_PAIRS:
            return None
        owners, targets = map(np.concatenate, zip(*(option.pairs() for option in options), strict=True))
        return distinct_pairs(owners, targets, self.frame.size, self.run.space.size)
