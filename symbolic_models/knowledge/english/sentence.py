"""A formula or statement as one English sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic_models.base.columns import Kind
from symbolic_models.formula.nodes import Call, Iff, Implies, Name, Node, Statement
from symbolic_models.knowledge.english.clauses import Level, Phrase
from symbolic_models.knowledge.english.grouping import phrase
from symbolic_models.knowledge.english.lexicon import lexicon_of
from symbolic_models.knowledge.english.reading import as_claim, read
from symbolic_models.knowledge.english.terms import Term

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase


def to_english(kb: KnowledgeBase, formula: Node) -> str:
    """The sentence, with no capital and no full stop, so that names keep their spelling and it fits inside another.

    A term that is no condition gives a noun phrase.
    """
    if not isinstance(formula, Statement):
        return _phrase(kb, formula).text
    if formula.relation == "≈":
        left, right = (_phrase(kb, side).within(Level.WORD).text for side in formula.children)
        return f"the {kb.universe.noun}s where {left} are about the same as those where {right}"
    claim = (Iff if formula.relation == "≡" else Implies)(formula.left, formula.right)
    return f"for every {lexicon_of(kb).subject.removeprefix('the ')}, {_phrase(kb, claim).text}"


def describe_model(kb: KnowledgeBase, formula: Node) -> str:
    """What a named model, dataset or feature means, from its definition. Any other formula reads as usual."""
    definition = kb.definition(formula)
    # A name that only renames another says nothing yet.
    while isinstance(definition, Name | Call) and definition.name not in lexicon_of(kb).glosses:
        if (deeper := kb.definition(definition)) is None:
            break
        definition = deeper
    return to_english(kb, formula if definition is None else definition)


def _phrase(kb: KnowledgeBase, formula: Node) -> Phrase:
    said = read(kb, formula)
    if isinstance(said, Term) and kb.kind(formula) is not Kind.BOOLEAN:
        is_bracketed_whole = said.operator is None and said.text.startswith("(the ")
        return Phrase(said.text[1:-1] if is_bracketed_whole else said.text)
    return phrase(as_claim(kb, said).yes)
