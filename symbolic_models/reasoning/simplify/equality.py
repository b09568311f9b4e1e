"""The check that two formulas are equal by logic. It shares nothing with the rewriting that it checks."""

from functools import reduce

from pysat.solvers import Solver

from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.nodes import And, Iff, Implies, Literal, Node, Not, Or, Statement, Xor
from symbolic_models.reasoning.logic import equal_by_logic

_TRUE = 1
_CONFLICTS = 2_000
_ROUNDS = 10


class _Circuit:
    """Tseitin's clauses, with equal gates shared."""

    def __init__(self) -> None:
        self.clauses = [[_TRUE]]
        self._wires: dict[object, int] = {}

    def _wire(self, key: object) -> tuple[int, bool]:
        new = key not in self._wires
        return self._wires.setdefault(key, len(self._wires) + _TRUE + 1), new

    def _all(self, inputs: list[int]) -> int:
        wire, new = self._wire(frozenset(inputs))
        if new:
            self.clauses += [[wire, *(-each for each in inputs)], *([-wire, each] for each in inputs)]
        return wire

    def _any(self, inputs: list[int]) -> int:
        return -self._all([-each for each in inputs])

    def _differ(self, left: int, right: int) -> int:
        return self._all([self._any([left, right]), -self._all([left, right])])

    def gate(self, node: Node, below: list[int]) -> int:
        match node:
            case Not():
                return -below[0]
            case And():
                return self._all(below)
            case Or():
                return self._any(below)
            case Xor():
                return reduce(self._differ, below)
            case Implies() | Statement("⊆"):
                return self._any([-below[0], below[1]])
            case Iff() | Statement():
                return -self._differ(*below)
            case Literal(value):
                return _TRUE if value else -_TRUE
        return self._wire(node)[0]


def are_equal(left: Node, right: Node) -> bool:
    """By a SAT solver, or by a BDD where that gives up, as it does on long parities. Both may be `Undecided`."""
    circuit = _Circuit()
    same = fold(Iff(left, right), circuit.gate, operands)
    with Solver("glucose4", bootstrap_with=[*circuit.clauses, [-same]]) as solver:
        for _ in range(_ROUNDS):
            check_deadline()
            solver.conf_budget(_CONFLICTS)
            if (differ := solver.solve_limited(expect_interrupt=True)) is not None:
                return not differ
    return equal_by_logic(left, right)
