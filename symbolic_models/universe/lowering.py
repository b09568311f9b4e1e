"""Turns a core formula into a lowered one, writing out quantifiers over cells and listings as it folds constants.

Both engines start from its result, so they agree on what a formula means and on what is wrong with it.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, cast

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import InputError, LimitError, did_you_mean
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, walk
from symbolic_models.formula.nodes import And, Node, Or
from symbolic_models.universe.lowered import Edge, Graph, Path, Scopes, When
from symbolic_models.universe.products import Grids
from symbolic_models.universe.spaces import Space
from symbolic_models.universe.terms import Term, Terms

_INTEGERS = (Kind.INTEGER, Kind.BOOLEAN)
_BINDERS = (n.Quantifier, n.Step)
_FALLIBLE = (n.Arithmetic, n.Call, n.Quantifier)
_ZERO_TESTS: dict[Any, bool] = {("==", 0): False, ("<=", 0): False, ("<", 1): False, (">", 0): True, (">=", 1): True}
_UNIVERSE = n.Every("universe")


class Binding(NamedTuple):
    term: Term
    choices: int  # how many values the variable takes in turn
    kind: type  # keeps 1, 1.0 and true apart as keys


Bindings = Mapping[str, Binding]


class Unrolled(NamedTuple):
    vertices: list[Term]
    graph: Graph


def lower_condition(space: Space, formula: Node) -> Node:
    lowering = _Lowering(space)
    return lowering.node(lowering.condition(lowering.lower(formula, {}), formula))


def lower_term(space: Space, term: Node) -> Node:
    lowering = _Lowering(space)
    return lowering.node(lowering.single(lowering.lower(term, {}), term))


def _is_written_out(node: Node) -> bool:
    """A listing of literals may be long, and has nothing in it to lower."""
    return isinstance(node, n.Listing) and all(type(item) is n.Literal for item in node.items)


class _Lowering(Terms):
    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self._scopes = Scopes()
        self._done: dict[tuple[Any, ...], Term] = {}
        self._unrolled = 0
        self._counted: dict[int, list[Term]] = {}  # for a count that was written out, what it counts

    def lower(self, root: Node, bound: Bindings) -> Term:
        """It recurses once a binder, and `Scopes` limits how deep those nest."""
        keys: dict[int, tuple[Any, ...]] = {}

        def children(node: Node) -> Sequence[Node]:
            keys[id(node)] = key = (id(node), *map(bound.get, self._scopes.free(node))) if bound else (id(node),)
            if isinstance(node, _BINDERS):
                self._scopes.depth(node)  # refuses one that nests too deep
                return ()
            return () if key in self._done or _is_written_out(node) else node.children

        def combine(node: Node, below: list[Term]) -> Term:
            key = keys[id(node)]
            if key not in self._done:
                self._done[key] = self._combine(node, below, bound)
            return self._done[key]

        return fold(root, combine, children)

    def single(self, term: Term, source: Node) -> Term:
        if isinstance(term := self.value(term), tuple):
            raise InputError("this is a tuple, where a single value is needed", source.span)
        return term

    def _combine(self, node: Node, below: list[Term], bound: Bindings) -> Term:
        match node:
            case n.Arithmetic(operator):
                return self.arithmetic(operator, below, node)
            case n.Compare(operator):
                return self._versus_zero(self.comparison(operator, below[0], below[1], node))
            case n.Junction():
                return self.junction(type(node), list(map(self.condition, below, node.children)))
            case n.Call(name) if len(below) == 1 and name not in ("min", "max"):
                return self.arithmetic(name, below, node)
            case n.Call("min" | "max" as name):
                return reduce(lambda a, b: self.arithmetic(name, [a, b], node), below)
            case n.Not(operand):
                return self.negation(self.condition(below[0], operand))
            case n.Implies():
                premise, conclusion = map(self.condition, below, node.children)
                return self.junction(Or, [self.negation(premise), conclusion])
            case n.Iff():
                return self.negation(self.junction(n.Xor, list(map(self.condition, below, node.children))))
            case n.Literal(value):
                return value
            case n.Variable(name):
                return bound[name].term
            case n.Name(name) if name in self.space.features:
                return self.make(n.Name(name), self.space.features[name])
            case n.Name(name) if not self.space.grid or name != self.space.grid[0]:
                raise InputError(f"unknown name `{name}`", node.span, did_you_mean(name, self.space.features))
            case n.Self() | n.Name():
                return self.make(n.Self(), None)
            case n.Negative():
                return self.arithmetic("-", [0, below[0]], node)
            case n.Listing(items) if not below:
                return tuple(cast("n.Literal", item).value for item in items)
            case n.Tuple() | n.Listing() | n.Range() | n.Every():
                return tuple(below)
            case n.Attribute(base, "row" | "col" as name):
                return self._cell(below[0], base)[name == "col"]
            case n.Index():
                return self._point(below[0], self._cell(below[1] if len(below) == 2 else tuple(below[1:]), node), node)
            case n.Member(_, collection):
                return self._member(below[0], collection, below[1], node)
            case n.Missing():
                operand = self.single(below[0], node)
                return isinstance(operand, Node) and self.make(n.Missing(operand))
            case n.At(element):
                return self.at(self.element(below[0], element), self.single(below[1], node))
            case n.Nearest():
                return self._nearest(node, below)
            case n.Related(pairs, left, right):
                return self.make(n.Related(pairs, self.element(below[0], left), self.element(below[1], right)))
            case n.Quantifier():
                return self._quantifier(node, bound)
            case n.Step():
                return self._step(node, bound)
            case n.Reachable():
                return self._reachable(node, *below)
        raise InputError("this has no value for an element", node.span)

    def _nearest(self, node: n.Nearest, coordinates: list[Term]) -> Term:
        assert node.references is not None
        numbers = [self.node(self.number(each, node)) for each in coordinates]
        found = self.make(node.with_children(numbers), kind := node.references.values.kind)
        return self.comparison("==", found, True, node) if kind is Kind.BOOLEAN else found  # missing is not true

    def _cells(self, source: Node) -> Mapping[tuple[int, int], str]:
        if not isinstance(self.space, Grids):
            raise InputError("only a universe of grids has cells", source.span)
        return self.space.cells

    def _cell(self, term: Term, source: Node) -> tuple[Term, Term]:
        if not isinstance(term, tuple) or len(term) != 2:
            raise InputError("a cell is needed here", source.span, "write one as (row, column)")
        return self.number(term[0], source, _INTEGERS), self.number(term[1], source, _INTEGERS)

    def _point(self, grid: Term, cell: tuple[Term, Term], source: Node) -> Term:
        cells, grid = self._cells(source), self.element(grid, source)
        if not any(isinstance(part, Node) for part in cell):
            return cell in cells and self.at(grid, self.make(n.Name(cells[cell])))
        cases = ([self.comparison("==", cell, each, source), self._point(grid, each, source)] for each in cells)
        return self.junction(Or, [self.junction(And, case) for case in cases])

    def _member(self, item: Term, collection: Node, items: tuple[Term, ...], source: Node) -> Term:
        match collection:
            case n.Listing():
                return self.one_of(item, items, source)
            case n.Range():
                item = self.single(item, source)
                tests = [self.comparison(">=", item, items[0], source), self.comparison("<=", item, items[1], source)]
                if self.kind(item) is Kind.REAL:
                    tests.append(self.comparison("==", self.arithmetic("%", [item, 1], source), 0, source))
                return self.junction(And, tests)
            case n.Every("cells"):
                return self.junction(Or, [self.comparison("==", item, each, source) for each in self._cells(source)])
            case n.Every():
                return self.at(self.element(item, source), True)
        raise InputError("`in` needs a listing, a range, a model or a dataset", collection.span)

    def _domain(self, domain: Node, bound: Bindings, unroll_range: bool) -> Sequence[Term] | Node:
        """The values to write out, or else the domain for an engine to go through."""
        items = self.lower(domain, bound)
        match domain:
            case n.Every("cells"):
                return list(self._cells(domain))
            case n.Every():
                return _UNIVERSE
            case n.Listing():
                return list(dict.fromkeys(items))
            case n.Range():
                low, high = self.range_ends(items[0], items[1], domain)
                if unroll_range and isinstance(low, int) and isinstance(high, int):
                    return range(low, min(high, low + limits.UNROLLED_TERMS) + 1)
                return n.Range(self.node(low), self.node(high))
        raise InputError("a variable ranges over a range, a listing, `cells` or `universe`", domain.span)

    def _spend(self, terms: int, node: Node, bound: Bindings) -> None:
        repeats = math.prod(bound[name].choices for name in self._scopes.free(node) if name in bound)
        self._unrolled += terms
        if max(self._unrolled, terms * repeats) > limits.UNROLLED_TERMS:
            message = f"written out, this formula has more than {limits.UNROLLED_TERMS:,} terms"
            raise LimitError(message, node.span, "nest fewer quantifiers, or narrow their ranges")

    def _variable(self, name: str, binder: Node, kind: Kind | None) -> n.Variable:
        # Binders inside this one are less deep, so none of them can capture the name.
        return self.make(n.Variable(f"{name}#{self._scopes.depth(binder)}{kind or ''}"), kind)

    def _instance(self, node: n.Quantifier, bound: Bindings, term: Term, choices: int) -> tuple[Term, Term]:
        """For one value of the variable: whether it counts, and what it adds to a sum."""
        check_deadline()
        bound = {**bound, node.variable: Binding(term, choices, type(term))}
        counts = self.condition(self.lower(node.condition, bound), node.condition)
        if counts is False:
            return False, 0
        body = self.lower(node.body, bound)
        if node.kind == "sum":
            return counts, self.number(body, node.body)
        body = self.condition(body, node.body)
        return self.junction(And, [counts, self.negation(body) if node.kind == "all" else body]), 1

    def _quantifier(self, node: n.Quantifier, bound: Bindings) -> Term:
        domain = self._domain(node.domain, bound, unroll_range=self.space.grid is not None)
        adds = node.kind in ("count", "sum")
        if isinstance(domain, Node):
            variable = self._variable(node.variable, node, None if domain is _UNIVERSE else Kind.INTEGER)
            counts, term = self._instance(node, bound, variable, 1)
            parts = variable.name, domain, self.node(counts), self.node(term)
            kind = self._sum_kind(term) if adds else Kind.BOOLEAN
            result = self.make(n.Quantifier("sum" if adds else "any", *parts, span=node.span), kind)
        else:
            self._spend(len(domain), node, bound)
            instances = [self._instance(node, bound, term, len(domain)) for term in domain]
            result = self._sum(instances, node) if adds else self.junction(Or, [counts for counts, _ in instances])
        return self.negation(result) if node.kind == "all" else result

    def _sum_kind(self, term: Term) -> Kind:
        return Kind.REAL if self.kind(term) is Kind.REAL else Kind.INTEGER

    def _sum(self, instances: Sequence[tuple[Term, Term]], source: Node) -> Term:
        total: Term = 0
        terms = [(counts, term) for counts, term in instances if counts is not False]
        # A BDD is cheapest to build from its last variable up, but the sum of reals depends on their order.
        for counts, term in terms if any(self.kind(term) is Kind.REAL for _, term in terms) else reversed(terms):
            added = term if counts is True else self.make(When(counts, self.node(term)), self._sum_kind(term))
            total = self.arithmetic("+", [total, added], source)
        terms = [(counts, term) for counts, term in terms if term != 0]
        if isinstance(total, Node) and all(term == 1 or id(term) in self._counted for _, term in terms):
            parts = ((counts, self.junction(Or, self._counted.get(id(term), [True]))) for counts, term in terms)
            self._counted[id(total)] = [self.junction(And, part) for part in parts]
        return total

    def _versus_zero(self, test: Term) -> Term:
        """`count(...) == 0` as `not any(...)`, which spares a BDD the larger counts. Faults would tell them apart."""
        if not (isinstance(test, n.Compare) and id(test.left) in self._counted and isinstance(test.right, n.Literal)):
            return test
        wants_some = _ZERO_TESTS.get((test.operator, test.right.value))
        if wants_some is None:
            return test
        counted = self._counted[id(test.left)]
        if any(isinstance(part, _FALLIBLE) for part in walk(n.Tuple(tuple(map(self.node, counted))))):
            return test
        some = self.junction(Or, counted)
        return some if wants_some else self.negation(some)

    def _step(self, node: n.Step, bound: Bindings) -> Node | Unrolled:
        def holds(source: Term, target: Term, choices: int) -> Term:
            check_deadline()
            ends = {node.source: source, node.target: target}
            inner = {name: Binding(term, choices, type(term)) for name, term in ends.items()}
            return self.condition(self.lower(node.body, {**bound, **inner}), node.body)

        domain = self._domain(node.domain, bound, unroll_range=True)
        if domain is _UNIVERSE:
            source, target = (self._variable(name, node, None) for name in (node.source, node.target))
            return self.make(n.Step(source.name, target.name, _UNIVERSE, self.node(holds(source, target, 1))))
        if isinstance(domain, Node):
            raise InputError("a path needs a relation on a range whose bounds are constant", node.domain.span)
        self._spend(len(domain) ** 2, node, bound)
        steps = ((i, j, holds(a, b, len(domain))) for i, a in enumerate(domain) for j, b in enumerate(domain))
        edges = tuple(Edge(i, j, self.node(condition)) for i, j, condition in steps if condition is not False)
        return Unrolled(list(domain), self.make(Graph(len(domain), edges)))

    def _reachable(self, node: n.Reachable, start: Term, end: Term, via: Node | Unrolled) -> Term:
        if isinstance(via, Node):
            return self.make(n.Reachable(self.element(start, node.start), self.element(end, node.end), via))
        starts, ends = (self._vertices(term, via.vertices, node) for term in (start, end))
        self._spend(len(starts) * len(ends), node, {})
        cases = ([here, there, self.make(Path(via.graph, i, j))] for i, here in starts for j, there in ends)
        return self.junction(Or, [self.junction(And, case) for case in cases])

    def _vertices(self, term: Term, vertices: list[Term], source: Node) -> list[tuple[int, Term]]:
        """The vertices that a term may be, each with the condition for that."""
        if term in vertices:
            return [(vertices.index(term), True)]
        tests = enumerate(self.comparison("==", term, vertex, source) for vertex in vertices)
        return [(place, test) for place, test in tests if test is not False]
