"""Converts a formula's connectives to a pyeda expression, and back. Each condition is one variable."""

from typing import Any

from pyeda.boolalg import bdd, expr

from symbolic_models.base.errors import InputError
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.printing import atom_text

_OPERATORS = {
    n.Not: expr.Not,
    n.And: expr.And,
    n.Or: expr.Or,
    n.Xor: expr.Xor,
    n.Implies: expr.Implies,
    n.Iff: expr.Equal,
}
_STATEMENTS = {"≡": expr.Equal, "⊆": expr.Implies}
_JUNCTIONS = {expr.AndOp: n.And, expr.OrOp: n.Or, expr.XorOp: n.Xor}

# pyeda's variables last as long as the process, and so does the record of what each stands for.
_CONDITIONS: dict[str, n.Node] = {}


def to_pyeda(node: n.Node) -> Any:
    """A variable is named by the text of its condition, such as `(x > 3)`. `x in {a, b}` is two variables."""
    return fold(node, _to_expression, operands)


def from_pyeda(expression: Any) -> n.Node:
    """The formula of an expression or a BDD. A variable that `to_pyeda` did not make becomes a name."""
    if isinstance(expression, bdd.BinaryDecisionDiagram):
        expression = bdd.bdd2expr(expression)
    if not isinstance(expression, expr.Expression):
        raise InputError(f"expected a pyeda expression, not {type(expression).__name__}")
    return fold(expression, _to_node, lambda part: getattr(part, "xs", ()))


def _variable(condition: n.Node) -> Any:
    name = atom_text(condition)
    _CONDITIONS[name] = condition
    return expr.exprvar(name)


def _to_expression(node: n.Node, below: list[Any]) -> Any:
    match node:
        case n.Statement(relation):
            if relation not in _STATEMENTS:
                raise InputError(f"`{relation}` is a matter of degree, which pyeda cannot express", node.span)
            return _STATEMENTS[relation](*below, simplify=False)
        case n.Literal(bool(value)):
            return expr.One if value else expr.Zero
        case n.Member(item, n.Listing(values)):
            return expr.Or(*(_variable(n.Compare("==", item, value)) for value in values), simplify=False)
    return _OPERATORS[type(node)](*below, simplify=False) if below else _variable(node)


def _to_node(expression: Any, below: list[n.Node]) -> n.Node:
    match expression:
        case expr.Constant():
            return n.Literal(expression.is_one())
        case expr.Variable():
            return _CONDITIONS.get(str(expression), n.Name(str(expression)))
        case expr.Complement():
            return n.Not(_to_node(~expression, []))
        case expr.NotOp():
            return n.negate(below[0])
        case expr.ImpliesOp():
            return n.Implies(*below)
        case expr.EqualOp():
            return n.join(n.And, [n.Iff(below[0], other) for other in below[1:]])
        case expr.IfThenElseOp():
            test, then, otherwise = below
            return n.Or((n.And((test, then)), n.And((n.negate(test), otherwise))))
    return n.join(_JUNCTIONS[type(expression)], below)
