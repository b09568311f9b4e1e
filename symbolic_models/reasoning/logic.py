"""A formula's own logic: its canonical BDD, with each named model and comparison taken for a free variable."""

import threading

from symbolic_models.base import limits
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.variables import FEW_VARIABLES, deepest_first
from symbolic_models.universe.managers import new_manager

_PYEDA = threading.Lock()  # its variables and its table of nodes belong to the whole process


def is_tautology(formula: Node) -> bool:
    """Whether it is true whatever its leaves are. Raises `Undecided` where its BDD is too large."""
    atoms = leaves(formula)
    if len(atoms) <= FEW_VARIABLES:  # pyeda's `ite` has no memo, so it takes only a few
        from pyeda.boolalg.bdd import BDDONE, bddvar

        with _PYEDA:
            variables = {atom: bddvar("leaf", index) for index, atom in enumerate(atoms)}
            return bool(evaluate(formula, variables, BDDONE) == BDDONE)
    wanted = set(atoms)
    ordered = [node for node in deepest_first([formula]) if node in wanted]
    manager, capacity = new_manager(limits.LOGIC_NODES, 1 << 16)
    try:
        variables = dict(zip(ordered, map(manager.var, manager.add_vars(len(ordered))), strict=True))
        return evaluate(formula, variables, manager.true()).valid()
    except MemoryError:
        raise Undecided(f"the formula's own BDD outgrew {capacity:,} nodes") from None
