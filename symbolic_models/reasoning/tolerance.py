"""Theorems that hold approximately: the share of exceptions among the elements that a statement speaks of."""

from dataclasses import replace
from fractions import Fraction

from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Iff, Implies, Node, Statement
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.prove import Proof


def tolerance_of(given: float | str) -> Fraction:
    """0.05 or "5%", as the decimal that was written, so that 3 in 10 is within 0.3."""
    text = str(given).strip()
    try:
        share = Fraction(text.removesuffix("%").strip()) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        share = Fraction(-1)
    if not 0 <= share < 1:
        raise InputError(f"the tolerance is a share from 0 to below 1, not {given!r}", hint="write 0.05 or 5%")
    return share


def tolerate(kb: KnowledgeBase, proof: Proof, tolerance: Fraction) -> Proof:
    """The proof of the weaker claim that the exceptions are at most this share."""
    if proof.failures is None:
        return proof
    if proof.failures.is_empty:
        return replace(proof, exception_rate=0.0)
    try:
        concerned, which = _concerned(kb, proof.statement)
    except Undecided as stopped:
        return Proof(proof.statement, "undecided", stopped.message)
    rate = Fraction(proof.failures.count, concerned)
    within = rate <= tolerance
    where = "" if kb.condition is None else f" where {to_text(kb.condition)}"
    elements = counted(concerned, "assignment" if kb.ground.free else kb.universe.noun)
    scope = (
        f"fails for {proof.failures.count:,} of the {elements}{where}{which} ({_percent(rate)}),"
        f" {'within' if within else 'past'} the tolerance of {_percent(tolerance)}"
    )
    verdict = replace(proof, scope=scope, counterexample=None if within else proof.counterexample)
    return replace(verdict, verdict="proved" if within else "refuted", by_logic=None, exception_rate=float(rate))


def _concerned(kb: KnowledgeBase, statement: Node) -> tuple[int, str]:
    """Counted among all elements, any claim about a rare premise would pass."""
    if isinstance(statement, Implies) or (isinstance(statement, Statement) and statement.relation == "⊆"):
        return kb.extension(statement.children[0]).count, " that satisfy its premise"
    if isinstance(statement, Iff | Statement):
        left, right = map(kb.extension, statement.children)
        return (left | right).count, " on either side"
    return kb.scope.count, ""


def _percent(share: Fraction) -> str:
    return f"{float(share) * 100:.3g}%"
