"""The paired algebra: the connectives of a formula, worked out on sets, masks or BDDs."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import and_, or_, xor
from typing import Any, TypeVar

from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.nodes import And, Iff, Implies, Literal, Node, Not, Or, Statement, Xor

_T = TypeVar("_T", bound=Any)
OPERATIONS: Mapping[type, Callable[[Any, Any], Any]] = {And: and_, Or: or_, Xor: xor}


def evaluate(formula: Node, values: Mapping[Node, _T], true: _T) -> _T:
    """A formula or statement in any algebra with `~`, `&`, `|` and `^`, given the value of each leaf."""

    def combine(node: Node, below: list[_T]) -> _T:
        check_deadline()
        if isinstance(node, Literal):
            return true if node.value else ~true
        return connected(node, below) if below else values[node]

    return fold(formula, combine, operands)


def connected(node: Node, below: Sequence[_T]) -> _T:
    """The value of one connective or statement, given those of its operands."""
    match node:
        case Not():
            return ~below[0]
        case Implies() | Statement("⊆"):
            return ~below[0] | below[1]
        case Iff() | Statement():
            return ~(below[0] ^ below[1])
    return reduce(OPERATIONS[type(node)], reversed(below))  # upwards through a BDD's levels
