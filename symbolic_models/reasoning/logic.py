"""A formula's own logic: its canonical BDD, with each named model and comparison taken for a free variable."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import and_, or_, xor
from typing import Any, TypeVar

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.fold import fold, leaves, operands
from symbolic_models.formula.nodes import And, Iff, Implies, Junction, Literal, Node, Not, Or, Statement, Xor
from symbolic_models.knowledge.variables import FEW_VARIABLES, deepest_first
from symbolic_models.universe.managers import new_manager

_T = TypeVar("_T", bound=Any)
_OPERATORS = {And: and_, Or: or_, Xor: xor}
_PYEDA = threading.Lock()  # its variables and its table of nodes belong to the whole process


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


def is_tautology(formula: Node) -> bool:
    """Whether it is true whatever its leaves are. Raises `Undecided` where its BDD is too large."""
    with _variables(formula) as (variables, true):
        return bool(evaluate(formula, variables, true) == true)


def equal_by_logic(left: Node, right: Node) -> bool:
    return is_tautology(Iff(left, right))


def essential_leaves(formula: Node) -> list[Node]:
    """The leaves on which the formula really depends, left to right."""
    with _variables(formula) as (variables, true):
        function = evaluate(formula, variables, true)
        if len(variables) <= FEW_VARIABLES:
            return [leaf for leaf in leaves(formula) if variables[leaf] in function.support]
        return [leaf for leaf in leaves(formula) if function.exists(variables[leaf]) != function]


@contextmanager
def _variables(formula: Node) -> Iterator[tuple[dict[Node, Any], Any]]:
    """A BDD variable for each leaf, and the constant true. pyeda's `ite` has no memo, so it takes only a few."""
    atoms = leaves(formula)
    if len(atoms) <= FEW_VARIABLES:
        from pyeda.boolalg.bdd import BDDONE, bddvar

        with _PYEDA:
            yield {atom: bddvar("leaf", index) for index, atom in enumerate(atoms)}, BDDONE
        return
    wanted = set(atoms)
    ordered: Sequence[Node] = [node for node in deepest_first([formula]) if node in wanted]
    manager, capacity = new_manager(limits.LOGIC_NODES, 1 << 16)
    try:
        yield dict(zip(ordered, map(manager.var, manager.add_vars(len(ordered))), strict=True)), manager.true()
    except MemoryError:
        raise Undecided(f"the formula's own BDD outgrew {capacity:,} nodes") from None
