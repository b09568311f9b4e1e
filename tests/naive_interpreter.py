"""The meaning of a core formula, one element at a time, written to be read. It shares no code with the engines.

None is a missing value, and FAULT a value that cannot be worked out: the third value of Kleene's logic.
"""

import itertools
import math
import operator

from symbolic_models.formula import nodes as n

FAULT = object()
OPERATIONS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"//": operator.floordiv, "%": operator.mod, "**": operator.pow},
    **{"abs": abs, "min": min, "max": max, "sqrt": math.sqrt, "exp": math.exp, "log": math.log},
}
COMPARISONS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Fault(Exception):
    """The formula has no value for `element`."""

    def __init__(self, element):
        self.element = element


class World:
    """`features` maps each element, in order, to its features by name."""

    def __init__(self, features, cells=()):
        self.features, self.cells = features, list(cells)
        self.elements = list(features)

    def extension(self, formula):
        members = []
        for element in self.elements:
            holds = self.value(formula, element, {})
            if holds is FAULT:
                raise Fault(element)
            if holds:
                members.append(element)
        return members

    def value(self, node, element, bound):
        match node:
            case n.Literal(value):
                return value
            case n.Variable(name):
                return bound[name]
            case n.Self():
                return element
            case n.Name(name):
                return self.features[element][name]
            case n.Quantifier():
                return self.quantifier(node, element, bound)
            case n.Reachable():
                return self.reachable(node, element, bound)
            case n.At(other, body):
                other = self.value(other, element, bound)
                if other is FAULT:
                    return FAULT
                if other in self.features:
                    return self.value(body, other, {})
                return False if self.is_condition(body) else None
            case n.Member(item, n.Listing(items)):
                return some(self.value(n.Compare("==", item, each), element, bound) for each in items)
            case n.Member(item, n.Range(low, high)):
                tests = n.Compare("<=", low, item), n.Compare("<=", item, high)
                return self.value(n.And(tests), element, bound)
            case n.Member(item, n.Every(of)):
                item = self.value(item, element, bound)
                return FAULT if item is FAULT else item in (self.cells if of == "cells" else self.features)
        return self.combine(node, [self.value(child, element, bound) for child in node.children])

    def is_condition(self, node):
        values = (self.value(node, element, {}) for element in self.elements)
        return any(isinstance(value, bool) for value in values) or isinstance(node, (n.Compare, *n.CONNECTIVES))

    def combine(self, node, values):
        match node:
            case n.And():
                return every(values)
            case n.Or():
                return some(values)
            case n.Implies():
                return some([opposite(values[0]), values[1]])
        if FAULT in values:
            return FAULT
        match node:
            case n.Not():
                return not values[0]
            case n.Xor():
                return sum(map(bool, values)) % 2 == 1
            case n.Iff():
                return bool(values[0]) == bool(values[1])
            case n.Missing():
                return values[0] is None
            case n.Compare(sign):
                return None not in values and COMPARISONS[sign](*values)
            case n.Arithmetic(name) | n.Call(name):
                return calculate(name, values)
            case n.Negative():
                return calculate("-", [0, *values])
            case n.Tuple():
                return tuple(values)
            case n.Attribute(_, name):
                return values[0][name == "col"]
            case n.Index():
                return (values[1] if len(values) == 2 else tuple(values[1:])) in values[0]
            case n.Related(pairs):
                return any(
                    values == [self.elements[a], self.elements[b]] for a, b in zip(pairs.left, pairs.right, strict=True)
                )
        raise TypeError(f"{type(node).__name__} is no core node")

    def domain(self, node, element, bound):
        if isinstance(node, n.Every):
            return self.cells if node.of == "cells" else self.elements
        values = [self.value(child, element, bound) for child in node.children]
        if FAULT in values:
            return FAULT
        if isinstance(node, n.Listing):
            return list(dict.fromkeys(values))
        return [] if None in values else range(values[0], values[1] + 1)

    def quantifier(self, node, element, bound):
        domain = self.domain(node.domain, element, bound)
        if domain is FAULT:
            return FAULT
        scopes = [bound | {node.variable: value} for value in domain]
        cases = [(self.value(node.condition, element, each), self.value(node.body, element, each)) for each in scopes]
        if node.kind == "all":
            return every(some([opposite(counts), holds]) for counts, holds in cases)
        if node.kind == "any":
            return some(map(every, cases))
        total = 0
        for counts, term in cases:
            if node.kind == "count":
                counts, term = every([counts, term]), 1
            if counts is FAULT or (counts and term is FAULT):
                return FAULT
            if counts:
                total = calculate("+", [total, term])
        return total

    def reachable(self, node, element, bound):
        start, end = self.value(node.start, element, bound), self.value(node.end, element, bound)
        step = node.via
        pairs = itertools.product(self.domain(step.domain, element, bound), repeat=2)
        steps = {(a, b): self.value(step.body, element, bound | {step.source: a, step.target: b}) for a, b in pairs}
        if FAULT in (start, end, *steps.values()):
            return FAULT
        reached, frontier = set(), {start}
        while frontier:
            frontier = {b for (a, b), holds in steps.items() if holds and a in frontier} - reached
            reached |= frontier
        return end in reached


def opposite(truth):
    return FAULT if truth is FAULT else not truth


def some(truths):
    truths = list(truths)
    return any(truth and truth is not FAULT for truth in truths) or (FAULT if FAULT in truths else False)


def every(truths):
    return opposite(some(map(opposite, truths)))


def calculate(name, values):
    if FAULT in values or None in values:
        return FAULT if FAULT in values else None
    whole = name not in ("/", "sqrt", "exp", "log") and not any(isinstance(value, float) for value in values)
    if whole and name == "**" and (values[1] < 0 or (values[1] > 64 and abs(values[0]) > 1)):
        return FAULT
    try:
        result = OPERATIONS[name](*map(int if whole else float, values))
    except (ZeroDivisionError, OverflowError, ValueError):
        return FAULT
    if whole:
        return result if -(2**63) <= result < 2**63 else FAULT
    return result if isinstance(result, float) and math.isfinite(result) else FAULT


def product_world(dimensions):
    rows = itertools.product(*dimensions.values())
    return World({row if len(row) > 1 else row[0]: dict(zip(dimensions, row, strict=True)) for row in rows})


def grid_world(name, rows, columns):
    """A grid's one feature is the set of its points."""
    cells = list(itertools.product(range(1, rows + 1), range(1, columns + 1)))
    features = {}
    for digits in itertools.product("01", repeat=len(cells)):
        text = "/".join("".join(digits[start : start + columns]) for start in range(0, len(cells), columns))
        features[text] = {name: {cell for cell, digit in zip(cells, digits, strict=True) if digit == "1"}}
    return World(features, cells)


def table_world(table, key=None):
    keys = range(1, table.rows + 1) if key is None else [table.columns[key].cell(row) for row in range(table.rows)]
    return World({k: {name: column.cell(row) for name, column in table.columns.items()} for row, k in enumerate(keys)})
