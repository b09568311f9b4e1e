"""A formula's own logic, with each named model and comparison taken for a free variable."""

from symbolic_models.base import limits
from symbolic_models.base.bits import as_integers, truth_columns
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.base.threads import in_time
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.variables import deepest_first

_TABULATED = 18  # variables up to which a truth table is quickest
_SOLVER_CALLS = 50


def is_tautology(formula: Node) -> bool:
    """Whether it is true whatever its leaves are. Raises `Undecided` where no method can tell."""
    inputs = leaves(formula)
    if len(inputs) <= _TABULATED:
        everything = (1 << (1 << len(inputs))) - 1
        columns = dict(zip(inputs, as_integers(truth_columns(len(inputs))), strict=True))
        return evaluate(formula, columns, everything) & everything == everything
    from symbolic_models.reasoning.circuit import Circuit

    circuit = Circuit(formula)
    holds = evaluate(formula, circuit.leaves, circuit.true)
    for _ in range(_SOLVER_CALLS):
        check_deadline()
        if (can_fail := circuit.can_hold(~holds)) is not None:
            return not can_fail
    return in_time(lambda: _by_diagram(formula, set(inputs)))


def _by_diagram(formula: Node, inputs: set[Node]) -> bool:
    """For what the solver gives up on, such as long parities."""
    from symbolic_models.universe.managers import new_manager

    ordered = [node for node in deepest_first([formula]) if node in inputs]
    manager, capacity = new_manager(limits.LOGIC_NODES, 1 << 16)
    try:
        variables = dict(zip(ordered, map(manager.var, manager.add_vars(len(ordered))), strict=True))
        return evaluate(formula, variables, manager.true()).valid()
    except MemoryError:
        raise Undecided(f"the formula's own BDD outgrew {capacity:,} nodes") from None
