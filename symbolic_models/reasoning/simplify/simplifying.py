"""The shortest formula with the same extension, or its shortest DNF or CNF."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic_models.base.deadline import check_deadline, current_deadline, overtime
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.formula.fold import fold, operands, size, walk
from symbolic_models.formula.folding import fold_conditions
from symbolic_models.formula.nodes import Iff, Name, Node, Not, Slot, Statement, Xor, negate
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.logic import is_tautology
from symbolic_models.reasoning.simplify.by_logic import Shortened, shortest_by_logic
from symbolic_models.reasoning.simplify.diagram import Diagram
from symbolic_models.reasoning.simplify.guarded import shortest_guarded
from symbolic_models.reasoning.simplify.in_universe import possible, pruner_in, shortest_in_universe
from symbolic_models.reasoning.simplify.normal import in_order, normal, over_slots, shortest_of
from symbolic_models.reasoning.simplify.offered import can_evaluate, offered, opposite_comparison
from symbolic_models.reasoning.simplify.two_level import two_level

FORMS = ("dnf", "cnf")
TIME_TO_CHECK = 3.0  # a search may have used all the time, and its best must still be checked


@dataclass(frozen=True)
class Simplified:
    formula: Node
    size: int
    minimal: bool  # proved, among the formulas over `conditions` that have these connectives or this form
    lower_bound: int  # on the leaves of those formulas
    conditions: int  # how many it was free to use
    xor: bool
    by_logic: bool  # no fact of a universe was at hand, so it holds whatever its names mean
    form: str | None = None


def simplify(kb: KnowledgeBase, formula: Node, xor: bool | None = None, form: str | None = None) -> Simplified:
    """An equal formula, checked to be so. Without a `form` it is no longer, and simplifying it again changes nothing.

    `xor` is allowed on request, and where the formula has `xor` or `iff`. At the deadline the best so far comes back.
    """
    if form not in (None, *FORMS):
        raise InputError(f"the form must be dnf or cnf, not {form!r}")
    if form and xor:
        raise InputError(f"a {form.upper()} has no xor", hint="give --form or --xor, not both")
    if form:
        return _Task(kb, formula).in_form(form)
    found = _Task(kb, formula).shortest(bool(xor) or _has_xor(formula))
    # A shorter formula is a new start, from which the heuristics may get further. It may have lost its `xor`, and
    # must then stand a pass without one too. Such a pass ranges over fewer formulas, so its bound is not taken.
    while not found.minimal and found.formula != formula and not current_deadline().expired:
        formula = found.formula
        again = _Task(kb, formula).shortest(found.xor)
        bound = max(found.lower_bound, again.lower_bound if found.by_logic else 0)
        if again.formula == formula and found.xor and not xor and not _has_xor(formula):
            again = _Task(kb, formula).shortest(False)
        found = replace(found, formula=again.formula, size=again.size, minimal=bound >= again.size, lower_bound=bound)
    return found


def _has_xor(formula: Node) -> bool:
    return any(
        isinstance(node, Xor | Iff) or (isinstance(node, Statement) and node.relation == "≡")
        for node in walk(formula, operands)
    )


class _Task:
    def __init__(self, kb: KnowledgeBase, formula: Node) -> None:
        self.kb, self.formula = kb, formula
        self.slotted, self.own = over_slots(formula)
        variables = kb.universe.features if kb.ground.free and kb.condition is None and not kb.models else {}
        self.free = bool(variables) and all(isinstance(each, Name) and each.name in variables for each in self.own)
        if not self.free or isinstance(formula, Statement):
            kb.exportable(formula)  # raises unless it is a condition

    def shortest(self, xor: bool) -> Simplified:
        kb, start, conditions = self.kb, normal(self.slotted), self.own
        best = self.formula
        found = Shortened(start, 0)
        with suppress(Undecided):
            if self.free:
                found = shortest_by_logic(start, xor)
            elif self._stand_alone():
                conditions = [*self.own, *offered(kb, self.own)]
                found = shortest_in_universe(kb, start, kb.extension(best), conditions, len(self.own), xor)
            else:
                return self._guarded(xor)
        with suppress(Undecided), overtime(TIME_TO_CHECK):
            if size(found.formula) < size(best):
                best = self._checked(self._tidied(self._written(in_order(found.formula), conditions)))
            else:
                best = self._checked(self._tidied(best))
        return Simplified(best, size(best), found.least >= size(best), found.least, len(conditions), xor, self.free)

    def _guarded(self, xor: bool) -> Simplified:
        conditions = [*self.own, *offered(self.kb, self.own)]
        best, least = shortest_guarded(self.kb, self.formula, conditions, xor)
        with suppress(Undecided):
            if best != self.formula and (task := _Task(self.kb, best))._stand_alone():  # the guard has gone
                return task.shortest(xor)
        return Simplified(best, size(best), least >= size(best), least, len(conditions), xor, False)

    def in_form(self, form: str) -> Simplified:
        kb = self.kb
        if not self.free and not self._stand_alone():
            message = "a condition of this formula fails without its guard, so the formula cannot be rearranged"
            raise InputError(message, hint="move the guard to --where")
        diagram = Diagram(self.slotted)
        care = diagram.true if self.free else possible(kb, self.own, diagram)
        found, proved = two_level(self.slotted, diagram, diagram.true if care is None else care, form)
        if care is None:
            proved = False
            with suppress(Undecided):
                found = pruner_in(kb, self.own, xor=False, rewrite=False).pruned(found, kb.scope)
        with overtime(TIME_TO_CHECK):
            best = self._checked(self._written(found, self.own))
        return Simplified(best, size(best), proved, size(best) if proved else 0, len(self.own), False, self.free, form)

    def _stand_alone(self) -> bool:
        """Whether each of its conditions has a meaning by itself, so that they can be rearranged."""
        self.kb.extension(self.formula)  # a fault of the whole is the user's to hear of
        return all(can_evaluate(self.kb, each) for each in self.own)

    def _written(self, formula: Node, conditions: Sequence[Node]) -> Node:
        """In the user's terms, with `x <= 3` for `not x > 3` where no element tells those apart."""

        def rewrite(node: Node, below: list[Node]) -> Node:
            if isinstance(node, Slot):
                return conditions[node.index]
            if not isinstance(node, Not):
                return node.with_children(below)
            opposite = opposite_comparison(below[0])
            if opposite is not None and self.kb.extension(opposite) == self.kb.extension(Not(below[0])):
                return opposite
            return negate(below[0])

        return fold(formula, rewrite)

    def _tidied(self, formula: Node) -> Node:
        """As it is, unless its normal form has fewer negations and constants."""
        slotted, conditions = over_slots(formula)
        plain = self._written(normal(slotted), conditions)
        if isinstance(formula, Statement):
            return fold_conditions(plain)
        return shortest_of(fold_conditions(formula), fold_conditions(plain))

    def _checked(self, found: Node) -> Node:
        if found == self.formula:
            return found
        check_deadline()
        if self.free:
            equal = is_tautology(Iff(found, self.formula))
        else:
            equal = self.kb.extension(found) == self.kb.extension(self.formula)
        if not equal:
            raise RuntimeError(f"a bug in symbolic-models: {to_text(found)} differs from {to_text(self.formula)}")
        return found
