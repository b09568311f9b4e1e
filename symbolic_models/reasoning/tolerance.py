"""Theorems that hold approximately: the share of exceptions among the elements that a statement speaks of."""

from dataclasses import replace
from fractions import Fraction

from symbolic_models.base.errors import Undecided
from symbolic_models.base.wording import counted
from symbolic_models.formula.nodes import Iff, Implies, Node, Statement
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.prove import Proof


def tolerate(kb: KnowledgeBase, proof: Proof, tolerance: Fraction) -> Proof:
    """The proof of the weaker claim that the exceptions are at most this share."""
    allowance = f"tolerance of {float(tolerance * 100):g}%"
    if proof.failures is None:
        return proof
    if proof.failures.is_empty:
        return replace(proof, scope=f"{proof.scope}, with no need of the {allowance}", exception_rate=0.0)
    try:
        concerned, which = _concerned(kb, proof.statement)
    except Undecided as stopped:
        return Proof(proof.statement, "undecided", stopped.message)
    rate = Fraction(proof.failures.count, concerned)
    within = rate <= tolerance
    elements = counted(concerned, kb.ground.noun)
    scope = (
        f"fails for {proof.failures.count:,} of the {elements}{kb.scope_words}{which} ({_percent(rate)}),"
        f" {'within' if within else 'past'} the {allowance}"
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
