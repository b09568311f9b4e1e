"""Derives a statement from the theorems of the basis, step by step, with no needless step."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic_models.base import limits
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import FALSE, TRUE, And, Iff, Implies, Node, Not, Statement
from symbolic_models.knowledge.conditions.choice import choose
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.concepts.context import Context, context_of
from symbolic_models.reasoning.theorems.basis import Implication, ranked
from symbolic_models.reasoning.theorems.lincbo import find_implications

_ABSURD = -1  # the set that a contradiction leads to: it has every attribute, and more


@dataclass(frozen=True)
class Step:
    theorem: Implication
    gives: Node  # the part of its conclusion that is used


@dataclass(frozen=True)
class Derivation:
    context: Context
    given: Node
    goal: Node
    steps: tuple[Step, ...]


def derive(kb: KnowledgeBase, statement: Node) -> list[Derivation]:
    """One derivation for each direction of a statement that holds. Its own conditions join those of the basis."""
    claims = _claims(statement)
    conditions = [part for claim in claims for side in claim for part in _conjuncts(side) if part != FALSE]
    context = context_of(kb, choose(kb), extra=conditions)
    index = {attribute: place for place, attribute in enumerate(context.attributes)}

    def attributes(side: Node) -> int:
        parts = set(_conjuncts(side))
        return _ABSURD if FALSE in parts else sum(1 << index[part] for part in parts)

    return [Derivation(context, *claim, _steps(context, *map(attributes, claim))) for claim in claims]


def _claims(statement: Node) -> list[tuple[Node, Node]]:
    if isinstance(statement, Iff) or (isinstance(statement, Statement) and statement.relation == "≡"):
        left, right = statement.children
        return [(left, right), (right, left)]
    if isinstance(statement, Not):
        return [(statement.operand, FALSE)]
    given, goal = statement.children if isinstance(statement, Implies | Statement) else (TRUE, statement)
    return [(And((given, goal.operand)), FALSE) if isinstance(goal, Not) else (given, goal)]


def _conjuncts(side: Node) -> list[Node]:
    parts = walk(side, lambda node: node.children if isinstance(node, And) else ())
    return [part for part in parts if not isinstance(part, And) and part != TRUE]


def _steps(context: Context, given: int, goal: int) -> tuple[Step, ...]:
    """Only the theorems whose premise lies within what is known so far are ever computed."""
    theorems: list[Implication] = []
    known, _ = _chain(context, given, theorems)
    while goal & ~known:
        found = find_implications(context, 0, among=known)
        if not found.finished:
            check_deadline()
            raise Undecided(f"the derivation would need over {limits.THEOREMS:,} theorems")
        theorems = ranked(context, found, found.premises)
        before, (known, _) = known, _chain(context, given, theorems)
        if known == before:  # all conditions hold at once. No implication denies that, but no element does it.
            theorems.append(Implication(known, 0, 0, "exclusion"))
            known = _ABSURD

    _, used = _chain(context, given, theorems)
    for theorem in sorted(used, key=lambda each: (each.support, -each.premise.bit_count())):
        check_deadline()
        others = [each for each in used if each is not theorem]
        if not goal & ~_chain(context, given, others)[0]:
            used = others
    return _annotated(context, given, goal, _chain(context, given, used)[1])


def _closed(context: Context, known: int) -> int:
    """With what follows by construction."""
    if known == _ABSURD or known & context.excluded(known):
        return _ABSURD
    return known | context.implied(known)


def _chain(context: Context, given: int, theorems: Sequence[Implication]) -> tuple[int, list[Implication]]:
    """All that follows, and the theorems that added to it, in order."""
    known, used, growing = _closed(context, given), [], True
    while growing:
        growing = False
        for theorem in theorems:
            conclusion = _ABSURD if theorem.kind == "exclusion" else theorem.conclusion
            if not theorem.premise & ~known and conclusion & ~known:
                known, growing = _closed(context, known | conclusion), True
                used.append(theorem)
    return known, used


def _annotated(context: Context, given: int, goal: int, used: Sequence[Implication]) -> tuple[Step, ...]:
    """Working back from the goal, each step is credited with what is needed later and was not known before it."""
    steps, needed = [], goal
    gives: Node
    for place in reversed(range(len(used))):
        theorem, (before, _) = used[place], _chain(context, given, used[:place])
        if theorem.kind == "exclusion":
            gives, needed = FALSE, 0
        else:
            new = (theorem.conclusion | context.implied(theorem.conclusion)) & ~before
            if needed == _ABSURD:  # it contradicts, by construction, something that is known
                needed = (context.excluded(before) & new) | (context.excluded(new) & before)
            gives = context.conjunction(needed & new or new)
            needed &= ~new
        steps.append(Step(theorem, gives))
        needed |= theorem.premise
    return tuple(reversed(steps))
