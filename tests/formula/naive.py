"""The meaning of a formula on one row, written as plainly as it can be. None is a missing cell."""

import datetime as dt
import operator

from symbolic_models.formula import nodes as n

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Marker(str):
    """A missing cell of a text column, which keeps its spelling."""


def holds(node, row):
    return bool(value(node, row))


def is_missing(cell):
    return cell is None or isinstance(cell, Marker)


def value(node, row):
    match node:
        case n.Literal(constant):
            return constant
        case n.Name(name) | n.Variable(name):
            return row[name]
        case n.Negative(operand):
            return apply(operator.neg, [operand], row)
        case n.Arithmetic(sign, left, right):
            return apply(OPERATORS[sign], [left, right], row)
        case n.Call(name, arguments):
            return apply({"abs": abs, "min": min, "max": max}[name], arguments, row)
        case n.Compare(sign, left, right):
            a, b = value(left, row), value(right, row)
            if sign == "==" and isinstance(a, Marker) and isinstance(right, n.Literal):
                return a == b != ""
            if isinstance(a, dt.datetime) and isinstance(b, str):
                b = dt.datetime.fromisoformat(b)
            return not is_missing(a) and not is_missing(b) and OPERATORS[sign](a, b)
        case n.Member(item, n.Listing(items)):
            return any(value(n.Compare("==", item, each), row) for each in items)
        case n.Member(item, domain):
            return value(item, row) in members(domain, row)
        case n.Missing(operand):
            return is_missing(value(operand, row))
        case n.Quantifier(kind, variable, domain, condition, body):
            rows = [{**row, variable: member} for member in members(domain, row)]
            bodies = [value(body, each) for each in rows if holds(condition, each)]
            if kind == "sum":
                return None if None in bodies else sum(bodies)
            return {"all": all, "any": any, "count": sum}[kind](map(bool, bodies))
    truths = [holds(child, row) for child in node.children]
    match node:
        case n.Not():
            return not truths[0]
        case n.And():
            return all(truths)
        case n.Or():
            return any(truths)
        case n.Xor():
            return sum(truths) % 2 == 1
        case n.Implies():
            return truths[0] <= truths[1]
        case n.Iff():
            return truths[0] == truths[1]
    raise TypeError(node)


def members(domain, row):
    return range(value(domain.low, row), value(domain.high, row) + 1)


def apply(function, operands, row):
    arguments = [value(operand, row) for operand in operands]
    return None if None in arguments else function(*arguments)


def random_formula(rng, condition, depth=3):
    """Random connectives over the conditions that `condition(rng)` makes."""
    if depth == 0 or rng.random() < 0.15:
        return condition(rng)
    kind = rng.choice([n.Not, n.Not, n.And, n.And, n.Or, n.Or, n.Xor, n.Implies, n.Iff])
    count = rng.randint(2, 4) if issubclass(kind, n.Junction) else 1 if kind is n.Not else 2
    parts = [random_formula(rng, condition, depth - 1) for _ in range(count)]
    return kind(tuple(parts)) if issubclass(kind, n.Junction) else kind(*parts)
