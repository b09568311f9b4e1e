"""Converts formulas and terms to sympy expressions, and back. No text is ever given to sympy to read."""

import functools
import operator
from collections.abc import Callable, Collection, Sequence
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, walk
from symbolic_models.formula.printing import atom_text

_CONNECTIVES = {
    n.Not: sympy.Not,
    n.And: sympy.And,
    n.Or: sympy.Or,
    n.Xor: sympy.Xor,
    n.Implies: sympy.Implies,
    n.Iff: sympy.Equivalent,
}
_STATEMENTS = {"≡": sympy.Equivalent, "⊆": sympy.Implies}
_FUNCTIONS = {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "exp": sympy.exp, "log": sympy.log}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": lambda left, right: sympy.floor(left / right),
    "%": sympy.Mod,
    # Working out 9 ** 9 ** 9 would never end.
    "**": lambda base, exponent: sympy.Pow(base, exponent, evaluate=not (base.is_number and exponent.is_number)),
}


class Opaque(sympy.Symbol):
    """A symbol for what sympy has no form for, such as a string, `x is missing` or a quantifier."""

    node: n.Node

    def __getstate__(self) -> dict[str, n.Node]:
        return {"node": self.node}


def to_sympy(node: n.Node, may_be_missing: Collection[str] = ()) -> Any:
    """Each name becomes the symbol of that name.

    sympy turns `not (x > 3)` into `x <= 3`, which is wrong where x is missing. So a comparison on a column of
    `may_be_missing`, or on one that the formula tests with `is missing`, also says that the column is present.
    """
    tested = [name for part in walk(node) if isinstance(part, n.Missing) for name in _names(part)]
    try:
        return fold(node, functools.partial(_to_expression, {*may_be_missing, *tested}), _open_children)
    except RecursionError:
        raise LimitError("the formula nests too deeply for sympy", node.span) from None
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"sympy cannot express this formula: {str(error).strip()}", node.span) from None


def from_sympy(expression: Any) -> n.Node:
    """The formula or term of a sympy expression. A symbol that `to_sympy` did not make up becomes a name."""
    if isinstance(expression, bool):
        return n.Literal(expression)
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected a sympy expression, not {type(expression).__name__}")
    return fold(expression, _to_node, _arguments)


def _names(node: n.Node) -> list[str]:
    """The columns whose absence makes a comparison false. A condition inside it is never missing itself."""

    def terms(part: n.Node) -> Sequence[n.Node]:
        return part.children if part is node or isinstance(part, n.Arithmetic | n.Negative | n.Call) else ()

    return [part.name for part in walk(node, terms) if isinstance(part, n.Name)]


def _open_children(node: n.Node) -> Sequence[n.Node]:
    """The children of a node that sympy has a form for."""
    match node:
        case n.Member(item, n.Listing(values)):
            return [n.Compare("==", item, value) for value in values]
        case n.Call(name) if name in n.FUNCTIONS:
            return node.children
    return node.children if isinstance(node, (*n.CONNECTIVES, n.Statement, n.Compare, n.Arithmetic, n.Negative)) else ()


def _opaque(node: n.Node) -> Opaque:
    symbol = Opaque(atom_text(node))
    symbol.node = node
    return symbol


def _to_expression(may_be_missing: set[str], node: n.Node, below: list[Any]) -> Any:
    match node:
        case n.Literal(bool(value)):
            return sympy.true if value else sympy.false
        case n.Literal(int(value)):
            return sympy.Integer(value)
        case n.Literal(float(value)):
            return sympy.Float(value)
        case n.Name(name):
            return sympy.Symbol(name)
        case n.Member(_, n.Listing()):
            return sympy.Or(*below)
        case n.Statement(relation):
            if relation not in _STATEMENTS:
                raise ValueError(f"`{relation}` is a matter of degree")
            return _STATEMENTS[relation](*below)
        case n.Compare(relation):
            sides = [side if relation == "==" and isinstance(side, BooleanAtom) else _number(side) for side in below]
            # A marker keeps its spelling, so equality with a string may hold on a missing cell.
            spelled = relation == "==" and any(isinstance(getattr(side, "value", 0), str) for side in node.children)
            absent = [] if spelled else [n.Missing(n.Name(name)) for name in _names(node) if name in may_be_missing]
            return sympy.And(sympy.Rel(*sides, relation), *(~_opaque(test) for test in absent))
        case n.Negative():
            return -_number(below[0])
        case n.Arithmetic(sign):
            return _ARITHMETIC[sign](*map(_number, below))
        case n.Call(name) if below:
            return _FUNCTIONS.get(name, sympy.sqrt)(*map(_number, below))
    return _CONNECTIVES[type(node)](*below) if below else _opaque(node)


def _number(expression: Any) -> Any:
    """A condition counts as 1 or 0."""
    if isinstance(expression, BooleanFunction | BooleanAtom | sympy.Rel):
        return sympy.Piecewise((1, expression), (0, True))
    return expression


def _arguments(expression: Any) -> Sequence[Any]:
    match expression:
        case sympy.Add():
            return expression.as_ordered_terms()
        case sympy.Piecewise():
            condition = expression.args[0].cond
            return [condition] if expression == sympy.Piecewise((1, condition), (0, True)) else ()
    return expression.args


def _to_node(expression: Any, below: list[n.Node]) -> n.Node:
    match expression:
        case Opaque():
            return expression.node
        case sympy.Symbol():
            return n.Name(expression.name)
        case BooleanAtom():
            return n.Literal(bool(expression))
        case sympy.Integer():
            return n.Literal(int(expression))
        case sympy.Rational():
            return n.Arithmetic("/", n.Literal(expression.p), n.Literal(expression.q))
        case sympy.Float() | sympy.NumberSymbol() | sympy.S.Infinity | sympy.S.NegativeInfinity:
            return n.Literal(float(expression))
        case sympy.Ne():
            return n.Not(n.Compare("==", *below))
        case sympy.Rel():
            return n.Compare(expression.rel_op, *below)
        case BooleanFunction():
            return _connective(expression, below)
        case sympy.Add():
            return functools.reduce(_plus, below)
        case sympy.Mul():
            return _product(below)
        case sympy.Pow():
            return n.Call("sqrt", (below[0],)) if expression.exp is sympy.S.Half else n.Arithmetic("**", *below)
        case sympy.Mod():
            return n.Arithmetic("%", *below)
        case sympy.floor():
            quotient = below[0]
            divided = isinstance(quotient, n.Arithmetic) and quotient.operator == "/"
            return n.Arithmetic("//", *(quotient.children if divided else (quotient, n.Literal(1))))
        case sympy.Piecewise() if below:
            return below[0]
    for name, function in _FUNCTIONS.items():
        if isinstance(expression, function):
            return n.Call(name, tuple(below))
    raise InputError(f"the rule language has nothing like sympy's `{type(expression).__name__}`")


def _connective(expression: Any, below: list[n.Node]) -> n.Node:
    match expression:
        case sympy.Not():
            return n.negate(below[0])
        case sympy.And():
            # Our comparisons need no word that their columns are present, but for equality with a marker.
            ordered = [part for part in below if isinstance(part, n.Compare) and part.operator != "=="]
            implied = {n.Not(n.Missing(n.Name(name))) for part in ordered for name in _names(part)}
            return n.join(n.And, [part for part in below if part not in implied])
        case sympy.Or():
            return n.join(n.Or, below)
        case sympy.Xor():
            return n.join(n.Xor, below)
        case sympy.Implies():
            return n.Implies(*below)
        case sympy.Equivalent():
            return n.join(n.And, [n.Iff(below[0], other) for other in below[1:]])
        case sympy.ITE():
            test, then, otherwise = below
            return n.Or((n.And((test, then)), n.And((n.negate(test), otherwise))))
    raise InputError(f"the rule language has nothing like sympy's `{type(expression).__name__}`")


def _plus(total: n.Node, term: n.Node) -> n.Node:
    match term:
        case n.Negative(operand):
            return n.Arithmetic("-", total, operand)
        case n.Literal(int(value) | float(value)) if value < 0:
            return n.Arithmetic("-", total, n.Literal(-value))
    return n.Arithmetic("+", total, term)


def _product(factors: list[n.Node]) -> n.Node:
    """sympy keeps a quotient as a product of reciprocals, and a sign as a factor."""
    above: list[n.Node] = []
    under: list[n.Node] = []
    negative = False
    for factor in factors:
        if isinstance(factor, n.Arithmetic) and factor.operator == "/":
            under.append(factor.right)
            factor = factor.left
        match factor:
            case n.Literal(int(value) | float(value)):
                negative ^= value < 0
                above += [n.Literal(abs(value))] if abs(value) != 1 else []
            case n.Arithmetic("**", base, n.Literal(int(power))) if power < 0:
                under.append(base if power == -1 else n.Arithmetic("**", base, n.Literal(-power)))
            case _:
                above.append(factor)
    product = functools.reduce(lambda left, right: n.Arithmetic("*", left, right), above or [n.Literal(1)])
    product = functools.reduce(lambda left, right: n.Arithmetic("/", left, right), under, product)
    return n.Negative(product) if negative else product
