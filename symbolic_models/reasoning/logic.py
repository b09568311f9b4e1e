"""A formula's own logic: its canonical BDD, with each named model and comparison taken for a free variable."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from symbolic_models.base import limits
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Iff, Node
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.variables import FEW_VARIABLES, deepest_first
from symbolic_models.universe.managers import new_manager

_PYEDA = threading.Lock()  # its variables and its table of nodes belong to the whole process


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
