"""Shortens each sub-formula under its don't-cares: where its value cannot show in that of the whole formula."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.trampoline import Steps, unwind
from symbolic_models.formula.fold import fold, size
from symbolic_models.formula.nodes import FALSE, TRUE, And, Junction, Literal, Node, Slot, Xor
from symbolic_models.knowledge.algebra import connected, evaluate
from symbolic_models.reasoning.circuit import Circuit
from symbolic_models.reasoning.simplify.normal import junction, normal
from symbolic_models.reasoning.simplify.table import ALWAYS, COLUMNS, VARIABLES, table

_SOLVED_SIZE = 2_000  # each leaf takes calls of the solver, and each call visits the whole circuit


class _Facts(NamedTuple):
    value: Any
    size: int
    variables: frozenset[int]


class Pruner:
    """It works on sets of any kind that have `&`, `|`, `^` and `~`: BDDs, wires, or the datasets of a universe.

    With `rewrite=False` it only deletes operands, so that a DNF or a CNF stays one.
    """

    def __init__(
        self, leaves: Mapping[Node, Any], is_empty: Callable[[Any], bool], xor: bool, rewrite: bool = True
    ) -> None:
        self._leaves, self._is_empty, self._xor, self._rewrite = leaves, is_empty, xor, rewrite
        self._known: dict[Node, _Facts] = {}

    def pruned(self, formula: Node, care: Any) -> Node:
        """A formula that is no longer and has the same value throughout `care`.

        One of up to four variables comes back as short as a formula over them can be, unless time runs out.
        """
        while not isinstance(formula, Literal) and not current_deadline().expired:
            self._known.clear()
            shorter = unwind(self._pruned(formula, care))
            if size(shorter) == size(formula):
                break
            formula = shorter
        return formula

    def _facts(self, formula: Node) -> _Facts:
        def combine(node: Node, below: list[_Facts]) -> _Facts:
            if node not in self._known:
                if isinstance(node, Slot):
                    self._known[node] = _Facts(self._leaves[node], 1, frozenset([node.index]))
                else:
                    values, sizes, variables = zip(*below, strict=True)
                    self._known[node] = _Facts(connected(node, values), sum(sizes), frozenset().union(*variables))
            return self._known[node]

        return fold(formula, combine, lambda node: () if node in self._known else node.children)

    def _pruned(self, node: Node, care: Any) -> Steps[Node]:
        facts = self._facts(node)
        if self._is_empty(care & facts.value):
            return FALSE
        if self._is_empty(care & ~facts.value):
            return TRUE
        if not isinstance(node, Junction):
            return node
        if self._rewrite and len(facts.variables) <= VARIABLES:
            best = self._from_table(node, sorted(facts.variables), care)
            return best if size(best) < facts.size else node

        def lets_through(part: Node, where: Any) -> Any:
            if isinstance(node, Xor):
                return where
            if isinstance(part, Literal):
                return where if part.value == isinstance(node, And) else where & ~where
            return where & (self._facts(part).value if isinstance(node, And) else ~self._facts(part).value)

        # The longest operand goes first, while all the others are still there to make it needless.
        parts = list(node.operands)
        order = sorted(range(len(parts)), key=lambda place: self._facts(parts[place]).size)
        waiting = list(accumulate(order[:-1], lambda where, place: lets_through(parts[place], where), initial=care))
        done = care
        for place in reversed(order):
            if current_deadline().expired:
                break
            parts[place] = yield self._pruned(parts[place], waiting.pop() & done)
            done = lets_through(parts[place], done)
        return junction(type(node), parts)

    def _from_table(self, node: Node, variables: list[int], care: Any) -> Node:
        slots: list[Node] = [Slot(index) for index in variables]
        cells = [(ALWAYS, care)]
        for slot, column in zip(slots, COLUMNS, strict=False):
            value = self._leaves[slot]
            halves = ((column, value), (column ^ ALWAYS, ~value))
            split = ((rows & half, where & side) for rows, where in cells for half, side in halves)
            cells = [cell for cell in split if not self._is_empty(cell[1])]
        function = evaluate(node, dict(zip(slots, COLUMNS, strict=False)), -1) & ALWAYS
        return table(self._xor).shortest(function, slots, sum(rows for rows, _ in cells))


def pruned_by_solver(formula: Node, xor: bool, rewrite: bool = True) -> Node:
    """For a formula whose BDD is too large to work with."""
    if size(formula) > _SOLVED_SIZE:
        return formula
    circuit = Circuit(formula)
    return normal(Pruner(circuit.leaves, circuit.never_holds, xor, rewrite).pruned(formula, circuit.true))
