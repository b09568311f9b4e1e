"""The BDDs of formulas over slots, in one manager."""

from collections.abc import Iterable, Mapping
from typing import Any

import oxidd

from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.nodes import Node, Slot
from symbolic_models.knowledge.algebra import evaluate
from symbolic_models.knowledge.variables import FEW_VARIABLES, deepest_first
from symbolic_models.reasoning.simplify.normal import variables_of
from symbolic_models.universe.managers import new_manager

Bdd = Any
_NODES = 1 << 20  # a larger diagram is slower to work with than the SAT solver that takes over


class Diagram:
    """Any operation may raise `MemoryError`, after which `manager.gc()` makes room again."""

    def __init__(self, formula: Node) -> None:
        self.order = variables_of(formula)
        if not (few := len(self.order) <= FEW_VARIABLES):
            self.order = [node.index for node in deepest_first([formula]) if isinstance(node, Slot)]
        self.manager, _ = new_manager(_NODES, 1 << (12 if few else 20))
        self.true, self.false = self.manager.true(), self.manager.false()
        functions = map(self.manager.var, self.manager.add_vars(len(self.order)))
        self.variables: dict[int, Bdd] = dict(zip(self.order, functions, strict=True))
        self.leaves: dict[Node, Bdd] = {Slot(index): function for index, function in self.variables.items()}

    def of(self, formula: Node) -> Bdd:
        return evaluate(formula, self.leaves, self.true)

    def term(self, codes: Iterable[int]) -> Bdd:
        """The `and` of literals, of which `2 * i` is slot i and `2 * i + 1` its negation."""
        function = self.true
        for code in codes:
            function &= ~self.variables[code >> 1] if code & 1 else self.variables[code >> 1]
        return function

    def given(self, function: Bdd, values: Mapping[int, bool]) -> Bdd:
        """The function once these variables have these values."""
        check_deadline()
        chosen = self.term(2 * index + (not value) for index, value in values.items())
        return function.apply_exists(oxidd.util.BooleanOperator.AND, chosen, self.term(2 * index for index in values))

    def depends(self, function: Bdd, index: int) -> bool:
        return bool(function.exists(self.variables[index]) != function)

    def is_binate(self, function: Bdd, index: int) -> bool:
        """Whether making the variable true can both make and break the function."""
        low, high = (self.given(function, {index: value}) for value in (False, True))
        return not low.imp(high).valid() and not high.imp(low).valid()

    def example(self, function: Bdd) -> dict[int, bool]:
        """Values of all the variables that satisfy the function."""
        return dict(zip(self.order, map(bool, function.pick_cube()), strict=True))

    def split(self, *functions: Bdd) -> tuple[int, list[tuple[Bdd, Bdd]]]:
        """The top variable of these functions, and each of them where it is false and where it is true."""
        levels = [function.node_level() for function in functions]
        top = min(level for level in levels if level is not None)
        halves = [
            function.cofactors()[::-1] if level == top else (function, function)
            for function, level in zip(functions, levels, strict=True)
        ]
        return self.order[top], halves


def is_false(function: Bdd) -> bool:
    return not function.satisfiable()
