"""Evaluates a lowered formula on an unlisted universe, for all of its elements at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold
from symbolic_models.formula.nodes import Node
from symbolic_models.universe import cases, faults, integers
from symbolic_models.universe.demands import Demands
from symbolic_models.universe.elimination import Paths
from symbolic_models.universe.encoding import COPIES, Encoding
from symbolic_models.universe.faults import merged
from symbolic_models.universe.lowered import SELF, Constraints, Edge, Graph, OneOf, Path, Scopes, When, conjuncts
from symbolic_models.universe.memory import Memory
from symbolic_models.universe.sums import compare_sum
from symbolic_models.universe.symbols import Algebra, Symbol, condition, faults_in, present

_OPAQUE = (n.Quantifier, n.Reachable, Graph)
_LONG_SUM = 7  # additions


@dataclass
class Evaluation:
    """What the scopes of one query share."""

    encoding: Encoding
    algebra: Algebra
    memory: Memory
    scopes: Scopes = field(default_factory=Scopes)
    unrolled: int = 0

    def top(self) -> Scope:
        return Scope(self, SELF, Symbol(None, self.encoding.code(0)), {SELF: 0})

    def whole(self, formula: Node) -> Symbol:
        """Right for the codes that stand for an element. A claim is taken as the constraints on a counterexample."""
        parts, opposed = conjuncts(formula), conjuncts(n.negate(formula))
        if len(parts) >= len(opposed):
            return self.top().evaluate(Constraints(tuple(parts)))
        refuted = self.top().evaluate(Constraints(tuple(opposed)))
        return condition(~refuted.data, refuted.faults)

    def spend(self, terms: int, source: Node) -> None:
        self.unrolled += terms
        if self.unrolled > limits.UNROLLED_TERMS:
            message = (
                f"on an unlisted universe a quantifier is written out, here to over {limits.UNROLLED_TERMS:,} terms"
            )
            raise LimitError(message, source.span, "narrow its range, or let it range over `universe`")

    def feature(self, name: str) -> Symbol:
        space, true = self.encoding.space, self.encoding.true
        dimension = space.dimensions[name]
        digit = self.encoding.digit(space.places[name])
        if isinstance(dimension.values, range):
            shifted = integers.add(digit, integers.constant(dimension.values.start, true))
            return Symbol(Kind.INTEGER, shifted.bounded(dimension.values[0], dimension.values[-1]))
        table = cases.of_digit(dimension.vector, digit)
        if dimension.kind is Kind.BOOLEAN:
            return condition(table.where(table.values.values, ~true))
        return Symbol(dimension.kind, table.as_integer(true) if dimension.kind is Kind.INTEGER else table)

    def one_of(self, term: Symbol, options: frozenset[Any], source: Node) -> Symbol:
        if term.kind is None:
            listed = self.encoding.at_positions(sorted(options))
            return present(listed.substitute(self.encoding.substitution({0: term.data})), term)
        constants = map(self.algebra.constant, sorted(options))
        return self.algebra.junction(n.Or, [self.algebra.compare("==", term, each, source.span) for each in constants])

    def locate(self, parts: Sequence[Symbol]) -> Symbol:
        """The element with these parts, missing where there is none."""
        encoding, algebra = self.encoding, self.algebra
        code: list[Bdd] = []
        inside = encoding.true
        for dimension, width, part in zip(encoding.space.dimensions.values(), encoding.widths, parts, strict=True):
            if isinstance(dimension.values, range) and part.kind is not Kind.REAL:
                digit = integers.subtract(part.term, integers.constant(dimension.values.start, encoding.true))
                inside &= ~digit.sign & integers.less(digit, integers.constant(dimension.size, encoding.true))
                code += reversed(digit.widened(width))
                continue
            self.spend(dimension.size, n.TRUE)
            tests = [algebra.compare("==", part, algebra.constant(value), None).truth for value in dimension.values]
            table, digits = cases.Cases(dimension.vector, tests), np.arange(dimension.size)
            inside &= table.where(np.True_, encoding.false)
            code += (table.where(digits >> place & 1, encoding.false) for place in reversed(range(width)))
        return Symbol(None, code, ~present(inside, *parts).truth, faults_in(*parts))


@dataclass
class Scope:
    """One variable's value. `copies` says which copy of the BDD variables holds each element that is in scope."""

    run: Evaluation
    variable: str
    value: Symbol
    copies: dict[str, int]
    parent: Scope | None = None
    _lent: dict[Node, Any] = field(default_factory=dict)

    def evaluate(self, root: Node) -> Any:
        def children(node: Node) -> Sequence[Node]:
            if isinstance(node, _OPAQUE) or self._is_inherited(node):
                return ()
            if additions := self._compared_sum(node):
                return additions[0].left, *(each.right for each in additions)
            return (node.element,) if isinstance(node, n.At) else node.children

        return fold(root, self._combine, children)

    def lend(self, node: Node) -> Any:
        if node not in self._lent:
            self._lent[node] = self.evaluate(node)
        return self._lent[node]

    def _is_inherited(self, node: Node) -> bool:
        return self.parent is not None and self.variable not in self.run.scopes.free(node)

    def _compared_sum(self, node: Node) -> list[n.Arithmetic]:
        """The additions, in order, where this compares a long sum with a whole number."""
        additions = []
        if isinstance(node, n.Compare) and isinstance(node.right, n.Literal) and type(node.right.value) is int:
            part = node.left
            while isinstance(part, n.Arithmetic) and part.operator == "+" and not self._is_inherited(part):
                additions.append(part)
                part = part.left
        return additions[::-1] if len(additions) >= _LONG_SUM else []

    def _sum_against(self, test: n.Compare, terms: list[Symbol]) -> Symbol:
        algebra = self.run.algebra
        bound = algebra.constant(cast("n.Literal", test.right).value)
        holds = compare_sum(test.operator, [each.term for each in terms], bound.term, algebra.ceiling)
        if holds is not None:
            return present(holds, *terms)
        total = terms[0]
        for term, addition in zip(terms[1:], self._compared_sum(test), strict=True):
            total = algebra.calculate("+", [total, term], addition.span)
        return algebra.compare(test.operator, total, bound, test.span)

    def _combine(self, node: Node, below: list[Any]) -> Any:
        if self.parent is not None and self._is_inherited(node):
            return self.parent.lend(node)
        check_deadline()
        run, algebra = self.run, self.run.algebra
        match node:
            case n.Not():
                return condition(~below[0].data, below[0].faults)
            case n.Junction():
                return algebra.junction(type(node), below)
            case Constraints():
                return algebra.constraints([*map(condition, run.encoding.bounds(0)), *below])
            case Path(_, start, end):
                return condition(Demands(below[0][0], algebra.true, {(start, end): algebra.true}), below[0][1])
            case n.Literal(value):
                return algebra.constant(value)
            case n.Name(name):
                return run.feature(name)
            case n.Compare() if len(below) > 2:
                return self._sum_against(node, below)
            case n.Compare(operator):
                return algebra.compare(operator, below[0], below[1], node.span)
            case n.Arithmetic(operator) | n.Call(operator):
                return algebra.calculate(operator, below, node.span)
            case n.Missing():
                return condition(below[0].missing or ~algebra.true, below[0].faults)
            case OneOf(_, options):
                return run.one_of(below[0], options, node)
            case When():
                return algebra.when(*below)
            case Edge():
                return below[0]
            case n.Self() | n.Variable():
                return self.value
            case n.Tuple():
                return run.locate(below)
            case n.At(_, body):
                run.scopes.depth(node)  # refuses a chain that is too deep to recurse on
                return self._look_up(body, below[0])
            case n.Nearest():
                raise LimitError("`nearest` needs a universe that can be listed", node.span)
            case n.Related():
                raise LimitError("a relation from a table needs a universe that can be listed", node.span)
        if self.parent is not None:
            return self._opaque(node)
        if (known := run.memory.get(node)) is None:
            run.memory.keep(node, known := self._opaque(node))
        return known

    def _opaque(self, node: Node) -> Any:
        match node:
            case Graph(vertices, edges):
                steps = [self.evaluate(edge) for edge in edges]
                truths = {(edge.source, edge.target): step.truth for edge, step in zip(edges, steps, strict=True)}
                return Paths(vertices, truths, self.run.algebra.true), faults_in(*steps)
            case n.Quantifier(domain=n.Range() as domain):
                return self._over_range(node, domain)
            case n.Quantifier():
                return self._over_universe(node)
        assert isinstance(node, n.Reachable)
        return self._reachable(node)

    def _look_up(self, body: Node, element: Symbol) -> Symbol:
        substitution = self.run.encoding.substitution({0: element.data})
        found: Symbol = self._top().lend(body).mapped(lambda function: function.substitute(substitution))
        if element.missing is None:
            return found
        broken = merged([element.faults, faults.within(found.faults, ~element.missing)])
        if found.kind is Kind.BOOLEAN:
            return condition(found.truth & ~element.missing, broken)
        return Symbol(found.kind, found.data, element.missing | (found.missing or element.missing), broken)

    def _top(self) -> Scope:
        scope = self
        while scope.parent is not None:
            scope = scope.parent
        return scope

    def _spare_copies(self, node: Node, needed: int) -> list[int]:
        taken = {self.copies.get(name) for name in self.run.scopes.free(node)}
        spare = [copy for copy in range(1, COPIES) if copy not in taken][:needed]
        if len(spare) < needed:
            message = f"on an unlisted universe a formula can speak of at most {COPIES - 1} other elements at once"
            raise LimitError(message, node.span)
        return spare

    def _with_element(self, variable: str, copy: int) -> Scope:
        return Scope(
            self.run, variable, Symbol(None, self.run.encoding.code(copy)), self.copies | {variable: copy}, self
        )

    def _over_range(self, node: n.Quantifier, domain: n.Range) -> Symbol:
        algebra, low, high = self.run.algebra, self.evaluate(domain.low), self.evaluate(domain.high)
        sound = faults.surely(present(algebra.true, low, high).truth, faults_in(low, high))
        self.run.spend(max(high.term.high - low.term.low + 1, 0), node)
        total = algebra.constant(False if node.kind == "any" else 0)
        for number in range(low.term.low, high.term.high + 1):
            inner = Scope(self.run, node.variable, algebra.constant(number), self.copies, self)
            inside = sound & ~integers.less(inner.value.data, low.term) & ~integers.less(high.term, inner.value.data)
            if not inside.satisfiable():
                continue
            counts = algebra.junction(n.And, [condition(inside), inner.evaluate(node.condition)])
            if node.kind == "any":
                total = algebra.junction(n.Or, [total, counts])
            else:
                total = algebra.calculate("+", [total, algebra.when(counts, inner.evaluate(node.body))], node.span)
        return replace(total, faults=merged([faults_in(low, high), total.faults]))

    def _over_universe(self, node: n.Quantifier) -> Symbol:
        encoding, algebra = self.run.encoding, self.run.algebra
        (copy,) = self._spare_copies(node, 1)
        inner = self._with_element(node.variable, copy)
        counts = algebra.junction(n.And, [condition(encoding.valid(copy)), inner.evaluate(node.condition)])

        def somewhere(function: Bdd) -> Bdd:
            return encoding.exists(copy, function)

        if node.kind == "any":
            holds = somewhere(faults.surely(counts.truth, counts.faults))
            return condition(holds, faults.within(faults.mapped(counts.faults, somewhere), ~holds))
        term = algebra.when(counts, inner.evaluate(node.body), node.span)
        if term.kind is Kind.REAL:
            return self._sum_in_order(term, copy, node)
        total = term.data
        for number in sorted((number + copy for number in encoding.numbers), reverse=True):
            halves = zip(*(encoding.halves(bit, number) for bit in total.bits), strict=True)
            total = integers.add(*(replace(total, bits=half) for half in halves))
        total, overflow = integers.capped(total, algebra.ceiling)
        missing, broken = term.missing and somewhere(term.missing), faults.mapped(term.faults, somewhere)
        overflow = faults.surely(overflow & ~missing if missing else overflow, broken)
        return Symbol(Kind.INTEGER, total, missing, merged([broken, algebra.overflow(overflow, node.span)]))

    def _sum_in_order(self, term: Symbol, copy: int, node: Node) -> Symbol:
        """Each addition of reals rounds, so they are added one element at a time."""
        encoding, algebra = self.run.encoding, self.run.algebra
        self.run.spend(encoding.space.size, node)
        total = algebra.constant(0.0)
        for position in range(encoding.space.size):
            code = [encoding.true if bit else encoding.false for bit in encoding.bits(position)]
            fixed = encoding.substitution({copy: code})
            total = algebra.calculate("+", [total, term.mapped(lambda f, s=fixed: f.substitute(s))], node.span)  # type: ignore[misc]
        return total

    def _reachable(self, node: n.Reachable) -> Symbol:
        """The relation is squared until it stops growing, so a path of length n takes log n rounds."""
        encoding, step = self.run.encoding, node.via
        assert isinstance(step, n.Step)
        source, middle, target = self._spare_copies(step, 3)
        holds = self._with_element(step.source, source)._with_element(step.target, target).evaluate(step.body)
        broken = faults.mapped(holds.faults, lambda where: encoding.exists(source, encoding.exists(target, where)))
        first, second = (encoding.substitution({end: encoding.code(middle)}) for end in (target, source))
        closure, before = holds.truth & encoding.valid(source) & encoding.valid(target), None
        while closure != before:
            check_deadline()
            before = closure
            closure |= encoding.exists(middle, closure.substitute(first), closure.substitute(second))
        start, end = self.evaluate(node.start), self.evaluate(node.end)
        found = present(closure.substitute(encoding.substitution({source: start.data, target: end.data})), start, end)
        return condition(found.data, merged([found.faults, broken]))
