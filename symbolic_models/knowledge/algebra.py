"""The paired algebra: the connectives of a formula, worked out on sets, masks or BDDs."""

from collections.abc import Mapping
from functools import reduce
from operator import and_, or_, xor
from typing import Any, TypeVar

from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.nodes import And, Iff, Implies, Junction, Literal, Node, Not, Or, Statement, Xor

_T = TypeVar("_T", bound=Any)
_OPERATORS = {And: and_, Or: or_, Xor: xor}


def evaluate(formula: Node, values: Mapping[Node, _T], true: _T) -> _T:
    """A formula or statement in any algebra with `~`, `&`, `|` and `^`, given the value of each leaf."""

    def combine(node: Node, below: list[_T]) -> _T:
        check_deadline()
        match node:
            case Not():
                return ~below[0]
            case Junction():
                return reduce(_OPERATORS[type(node)], reversed(below))  # upwards through a BDD's levels
            case Implies() | Statement("⊆"):
                return ~below[0] | below[1]
            case Iff() | Statement():
                return ~(below[0] ^ below[1])
            case Literal(value):
                return true if value else ~true
        return values[node]

    return fold(formula, combine, operands)
