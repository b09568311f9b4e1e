"""Formulas as wires of a circuit in a SAT solver, for those whose truth table or BDD is too large."""

from __future__ import annotations

from dataclasses import dataclass

from pysat.solvers import Solver

from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Node

_TRUE = 1
_CONFLICTS = 2_000  # in one call of the solver


@dataclass(frozen=True, slots=True)
class Wire:
    circuit: Circuit
    code: int

    def __invert__(self) -> Wire:
        return Wire(self.circuit, -self.code)

    def __and__(self, other: Wire) -> Wire:
        return Wire(self.circuit, self.circuit.both(self.code, other.code))

    def __or__(self, other: Wire) -> Wire:
        return ~(~self & ~other)

    def __xor__(self, other: Wire) -> Wire:
        return (self | other) & ~(self & other)


class Circuit:
    """Tseitin's clauses for `and` gates, with equal gates shared. Each leaf of `formula` is an input."""

    def __init__(self, formula: Node) -> None:
        self._solver = Solver("glucose4", bootstrap_with=[[_TRUE]])
        self._gates: dict[tuple[int, int], int] = {}
        self.true = Wire(self, _TRUE)
        self.leaves = {leaf: Wire(self, code) for code, leaf in enumerate(leaves(formula), _TRUE + 1)}

    def both(self, left: int, right: int) -> int:
        if _TRUE in (left, right) or left == right:
            return right if left == _TRUE else left
        if -_TRUE in (left, right) or left == -right:
            return -_TRUE
        inputs = min(left, right), max(left, right)
        if inputs not in self._gates:
            gate = self._gates[inputs] = _TRUE + 1 + len(self.leaves) + len(self._gates)
            self._solver.append_formula([[-gate, left], [-gate, right], [gate, -left, -right]])
        return self._gates[inputs]

    def can_hold(self, wire: Wire) -> bool | None:
        """None where a fixed amount of work does not tell."""
        self._solver.conf_budget(_CONFLICTS)
        # With `expect_interrupt` the solver leaves the handling of Ctrl-C to Python.
        verdict: bool | None = self._solver.solve_limited([wire.code], expect_interrupt=True)
        return verdict

    def never_holds(self, wire: Wire) -> bool:
        return self.can_hold(wire) is False
