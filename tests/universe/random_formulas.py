"""Seeded random core formulas, with every kind of node that the engines evaluate."""

import random
from dataclasses import dataclass, field, replace

from symbolic_models.base.positions import SourceText, Span
from symbolic_models.formula import nodes as n

UNIVERSE, CELLS = n.Every("universe"), n.Every("cells")
SIGNS = ["==", "==", "<", "<=", ">", ">="]


@dataclass(frozen=True)
class Maker:
    """`numbers`, `flags` and `texts` are features; the last three fields are the variables in scope."""

    random: random.Random
    numbers: tuple = ()
    flags: tuple = ()
    texts: dict = field(default_factory=dict)
    relations: tuple = ()
    grid: bool = False
    numbered: bool = False  # an integer names an element
    budget: int = 2  # binders that may still nest
    integers: tuple = ()
    elements: tuple = ()
    cells: tuple = ()

    def pick(self, *options):
        return self.random.choice([option for option in options if option])()

    def literal(self, *values):
        return n.Literal(self.random.choice(values))

    def element(self, depth):
        return self.pick(
            n.Self,
            *[self.elements and (lambda: self.random.choice(self.elements))] * 3,
            self.numbered and depth > 0 and (lambda: self.integer(depth - 1)),
        )

    def feature(self, names):
        name = n.Name(self.random.choice(list(names)))
        return n.At(self.random.choice(self.elements), name) if self.elements and self.random.random() < 0.6 else name

    def cell(self):
        return self.pick(
            lambda: n.Tuple((self.literal(1, 2, 3), self.literal(1, 2, 3))),
            *[self.cells and (lambda: self.random.choice(self.cells))] * 4,
        )

    def leaf(self):
        return self.pick(
            *[self.numbers and (lambda: self.feature(self.numbers))] * 2,
            *[self.integers and (lambda: self.random.choice(self.integers))] * 2,
            self.cells and (lambda: n.Attribute(self.cell(), self.random.choice(["row", "col"]))),
            self.grid and (lambda: n.Arithmetic("+", self.point(), self.point())),
            lambda: self.literal(-3, -1, 0, 1, 2, 3, 7),
        )

    def span(self):
        start = self.random.randrange(100)
        return Span(SourceText(" " * 100), start, start + 1)

    def integer(self, depth):
        if depth <= 0:
            return self.leaf()

        def arithmetic():
            sign = self.random.choice(["+", "-", "*", "//", "%"])
            return n.Arithmetic(sign, self.integer(depth - 1), self.integer(depth - 1), span=self.span())

        return self.pick(
            *[self.leaf, arithmetic] * 3,
            lambda: n.Negative(self.integer(depth - 1)),
            lambda: n.Call("abs", (self.integer(depth - 1),)),
            lambda: n.Call(self.random.choice(["min", "max"]), (self.integer(depth - 1), self.leaf())),
            self.numbers and (lambda: n.Arithmetic("**", self.feature(self.numbers), self.literal(0, 2, 3, 21))),
            self.numbers and (lambda: n.Arithmetic("**", self.leaf(), self.feature(self.numbers))),
            *[self.budget and (lambda: self.quantifier(self.random.choice(["count", "sum"]), depth))] * 2,
        )

    def real(self, depth):
        def other():
            return self.pick(lambda: self.literal(0.1, 0.5, -2.5, 0.3), lambda: self.real(depth - 1), self.leaf)

        if depth <= 0:
            return self.pick(lambda: self.literal(0.1, 1.5, 2.0), lambda: n.Arithmetic("/", self.leaf(), self.leaf()))
        return self.pick(
            lambda: n.Arithmetic("/", self.integer(depth - 1), other()),
            lambda: n.Arithmetic(self.random.choice(["+", "-", "*", "//", "%"]), self.real(depth - 1), other()),
            lambda: n.Arithmetic(self.random.choice("+-*"), self.literal(0.1, -0.5), self.leaf()),
            lambda: n.Call(self.random.choice(["sqrt", "abs"]), (other(),)),
        )

    def point(self):
        return n.Index(n.Name("g"), (self.cell(),))

    def atom(self, depth):
        def compare(left, right):
            return n.Compare(self.random.choice(SIGNS), left, right)

        def text():
            name = self.random.choice(list(self.texts))
            return compare(
                self.feature([name]),
                self.pick(lambda: self.literal(*self.texts[name]), lambda: self.feature(self.texts)),
            )

        return self.pick(
            *[lambda: compare(self.integer(depth), self.integer(depth - 1))] * 3,
            lambda: compare(self.real(depth), self.pick(self.leaf, lambda: self.real(depth - 1))),
            lambda: n.Member(
                self.leaf(),
                self.pick(lambda: n.Range(self.leaf(), self.leaf()), lambda: n.Listing((self.leaf(), self.leaf()))),
            ),
            self.flags and (lambda: self.feature(self.flags)),
            self.texts and text,
            self.numbers and (lambda: n.Missing(n.At(self.element(1), n.Name(self.random.choice(self.numbers))))),
            self.elements and (lambda: n.Compare("==", self.element(0), self.element(0))),
            *[
                self.relations
                and (lambda: n.Related(self.random.choice(self.relations), self.element(1), self.element(0)))
            ]
            * 4,
            *[self.grid and self.point] * 5,
            self.grid and (lambda: n.Index(n.Name("g"), (self.leaf(), self.leaf()))),
            self.cells and (lambda: compare(self.cell(), self.cell())),
        )

    def condition(self, depth):
        if depth <= 0:
            return self.atom(0)

        def junction():
            connective = self.random.choice([n.And, n.And, n.Or, n.Or, n.Xor])
            return connective(tuple(self.condition(depth - 1) for _ in range(self.random.choice([2, 2, 3]))))

        closed = replace(self, integers=(), elements=(), cells=(), budget=0)
        return self.pick(
            *[junction, lambda: self.atom(depth - 1)] * 2,
            lambda: n.Not(self.condition(depth - 1)),
            lambda: self.random.choice([n.Implies, n.Iff])(self.condition(depth - 1), self.condition(depth - 1)),
            not self.grid and (lambda: n.At(self.element(1), n.Not(closed.condition(depth - 1)))),
            *[self.budget and (lambda: self.quantifier(self.random.choice(["all", "any"]), depth))] * 4,
            self.budget and self.reachable,
        )

    def binding(self, name, domain):
        """A maker for the inside of a binder. The variable hides any other of its name."""
        variable = n.Variable(name)
        scopes = {
            scope: tuple(v for v in getattr(self, scope) if v != variable)
            for scope in ("integers", "elements", "cells")
        }
        scopes["elements" if domain is UNIVERSE else "cells" if domain is CELLS else "integers"] += (variable,)
        return replace(self, budget=max(self.budget - 1, 0), **scopes)

    def quantifier(self, kind, depth):
        domain = self.pick(
            *[lambda: CELLS if self.grid else UNIVERSE] * 3,
            lambda: n.Range(self.literal(-1, 1), n.Call("min", (self.leaf(), n.Literal(4)))),
            lambda: n.Listing((n.Literal(2), self.literal(-1, 2, 5))),
        )
        name = self.random.choice("pqr")
        inner = self.binding(name, domain)
        guard = inner.pick(lambda: n.TRUE, lambda: inner.condition(min(depth - 1, 1)))
        body = inner.integer(depth - 1) if kind == "sum" else inner.condition(depth - 1)
        return n.Quantifier(kind, name, domain, guard, body)

    def reachable(self):
        domain = CELLS if self.grid else UNIVERSE
        inner = replace(self, budget=0).binding("a", domain).binding("b", domain)
        ends = (self.cell(), self.cell()) if self.grid else (self.element(1), self.element(0))
        if self.grid:  # the engines need not look at a relation whose ends are off the grid, so it has no faults
            a, b = inner.cells[-2:]
            near = n.Compare(self.random.choice(SIGNS), n.Attribute(a, "row"), n.Attribute(b, "col"))
            body = n.And((self.random.choice([n.And, n.Or, n.Xor])((inner.point(), inner.point())), near))
        else:
            body = inner.condition(1)
        return n.Reachable(*ends, n.Step("a", "b", domain, body))


def about_paths(draw, depth=4, cells=()):
    """Quantifiers and connectives around paths in one symmetric relation: what the BDD engine defers."""

    def point(cell):
        return n.Index(n.Name("g"), (cell,))

    def inner(more=()):
        return about_paths(draw, depth - 1, (*cells, *more))

    if len(cells) < 2:
        cell = n.Variable("ab"[len(cells)])
        guard = draw.choice([n.TRUE, point(cell), point(cell), n.Compare("<", cell, n.Tuple((n.Literal(2),) * 2))])
        quantified = n.Quantifier(draw.choice(["all", "all", "any"]), cell.name, CELLS, guard, inner([cell]))
        return draw.choice([quantified, n.Not(quantified), *(n.And((point(each), quantified)) for each in cells)])
    s, t = n.Variable("s"), n.Variable("t")
    gaps = (n.Call("abs", (n.Arithmetic("-", n.Attribute(s, part), n.Attribute(t, part)),)) for part in ("row", "col"))
    step = n.Step("s", "t", CELLS, n.And((point(s), point(t), n.Compare("==", n.Arithmetic("+", *gaps), n.Literal(1)))))
    if depth <= 0:
        return n.Reachable(*draw.sample(cells, 2), step)
    plain = draw.choice([*map(point, cells), n.Compare(draw.choice(SIGNS), *cells)])
    operands = draw.choice([plain, n.Not(plain), plain, inner()]), draw.choice([inner(), inner(), n.Not(inner())])
    return draw.choice([n.And, n.Or, n.Or])(operands)
