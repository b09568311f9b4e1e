"""The fold that gives each node its words: a `Term` for a value, and a `Claim` for a condition."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbolic_models.base.columns import Kind
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, walk
from symbolic_models.formula.folding import MIRRORED
from symbolic_models.knowledge.english import grouping, named, quantifiers, terms
from symbolic_models.knowledge.english.clauses import Claim, Level, Phrase, Role, being
from symbolic_models.knowledge.english.lexicon import lexicon_of
from symbolic_models.knowledge.english.preparation import Cell, prepared
from symbolic_models.knowledge.english.terms import Term, as_term
from symbolic_models.knowledge.english.words import name_words, quoted

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase

Said = Term | Claim


def read(kb: KnowledgeBase, formula: n.Node) -> Said:
    return fold(prepared(kb, lexicon_of(kb), formula), partial(_said, kb), partial(_parts, kb))


def as_claim(kb: KnowledgeBase, said: Said) -> Claim:
    if isinstance(said, Claim):
        return said
    if not isinstance(said.value, bool):
        return terms.truth(said)
    always = Claim(Phrase(f"every {kb.universe.noun} qualifies"), Phrase(f"no {kb.universe.noun} qualifies"))
    return always if said.value else always.opposite()


def _parts(kb: KnowledgeBase, node: n.Node) -> Sequence[n.Node]:
    """The nodes whose words this one is made from."""
    match node:
        case n.Member(item, n.Listing() | n.Range() | n.Name() | n.Call() as collection):
            return (item, *collection.children)
        case n.Quantifier(_, _, domain, condition, body):
            return (condition, body, *domain.children)
        case n.Reachable(start, end):
            return (start, end)
        case n.Index(_, indices):
            return indices
        case n.Name(name) | n.Call(name) if name in kb.models and name in lexicon_of(kb).glosses:
            # A gloss that sounds like a comparison is trusted only if the definition is that very comparison.
            meaning = kb.definition(node)
            if isinstance(meaning, n.Compare) and not any(isinstance(part, n.Quantifier) for part in walk(meaning)):
                return (*node.children, meaning)
    return node.children


def _said(kb: KnowledgeBase, node: n.Node, below: list[Said]) -> Said:
    if isinstance(node, n.CONNECTIVES):
        return _connective(node, [as_claim(kb, each) for each in below])
    subject = lexicon_of(kb).subject
    match node:
        case n.Name(name) | n.Call(name):
            return _named(kb, name, below[: len(node.children)], below[len(node.children) :])
        case n.Compare("==", n.Name(name), n.Literal(str(value))) if (mark := named.mark(kb, name, value)) is not None:
            return mark
        case n.Compare(operator):
            return _comparison(operator, *below)
        case n.Quantifier():
            return _quantifier(kb, node, below)
        case n.Member(_, collection):
            return _membership(kb, node.item, collection, below)
        case n.Listing() | n.Range():
            return _membership(kb, n.Self(), node, [Term(subject), *below])
        case n.Unknown(name):
            return being(subject, f"?{name}", stem="in")
    return _from_terms(kb, node, [as_term(each) for each in below])


def _from_terms(kb: KnowledgeBase, node: n.Node, below: list[Term]) -> Said:
    match node:
        case n.Literal(value):
            return terms.literal(value)
        case n.Variable(name):
            return Term(name_words(name.rstrip("′")) + "′" * name.endswith("′"), is_cell=isinstance(node, Cell))
        case n.Self():
            return Term(lexicon_of(kb).subject)
        case n.Tuple():
            return terms.tupled(below)
        case n.Negative():
            return terms.negative(below[0])
        case n.Arithmetic(operator):
            return terms.arithmetic(operator, *below)
        case n.Nearest(_, column, _, within):
            reach = "" if within is None else f" within {terms.literal(within).text}"
            text = f"the {name_words(column)} of the nearest reference row{reach} in {terms.tupled(below).text}"
            return Term(text, terms.Gaps.UNKNOWN, operator="of")
        case n.Missing():
            return terms.absence(below[0])
        case n.Attribute(base, name):
            if named.is_condition(kb, name):
                return named.condition(kb, name, (), below[0].inner)
            return named.attribute(kb, name, below[0], is_element=isinstance(base, n.Variable | n.Self))
        case n.Index():
            cell = f"cell {below[0].inner if len(below) == 1 else terms.tupled(below).text}"
            return Claim(*(being(cell, state, role=Role.VALUE).yes for state in ("filled", "empty")))
        case n.Reachable(_, _, n.Name(via)):
            path = f"path of {quoted(via)} steps from {below[0].inner} to {below[1].inner}"
            return Claim(Phrase(f"there is a {path}"), Phrase(f"there is no {path}"))
    raise TypeError(f"{type(node).__name__} is no part of a formula as written")


def _connective(node: n.Node, claims: list[Claim]) -> Claim:
    match node:
        case n.Not():
            return claims[0].opposite()
        case n.And():
            return grouping.conjunction(claims)
        case n.Or():
            return grouping.disjunction(claims)
        case n.Xor():
            return grouping.parity(claims)
        case n.Implies():
            return grouping.implication(*claims)
    return grouping.equivalence(*claims)


def _named(kb: KnowledgeBase, name: str, given: Sequence[Said], definition: Sequence[Said]) -> Said:
    arguments = [as_term(each) for each in given]
    if name in kb.relations:
        return named.relation(kb, name, arguments)
    if arguments and name in n.FUNCTIONS and name not in kb.definitions:
        return terms.function(name, arguments)
    if named.is_condition(kb, name):
        meaning = as_claim(kb, definition[0]) if definition else None
        return named.condition(kb, name, arguments, lexicon_of(kb).subject, meaning)
    return named.feature(kb, name, arguments)


def _comparison(operator: str, left: Said, right: Said) -> Claim:
    if isinstance(right, quantifiers.Count) or (isinstance(right, Claim) and isinstance(left, Term)):
        operator, left, right = MIRRORED[operator], right, left
    if isinstance(left, Claim) and operator == "==":
        if isinstance(right, Claim):
            return grouping.equivalence(left, right)
        if right.value in (0, 1):
            return left if right.value else left.opposite()
    literally = terms.comparison(operator, as_term(left), as_term(right))
    if isinstance(left, quantifiers.Count) and isinstance(right, Term) and isinstance(right.value, int):
        return quantifiers.counted_claim(operator, left, right.value, literally)
    return literally


def _membership(kb: KnowledgeBase, item: n.Node, collection: n.Node, below: list[Said]) -> Claim:
    subject = as_term(below[0])
    match collection:
        case n.Listing(()):
            return as_claim(kb, terms.literal(False))
        case n.Listing(values):
            pairs = zip(values, below[1:], strict=True)
            tests = (_said(kb, n.Compare("==", item, value), [subject, said]) for value, said in pairs)
            return grouping.disjunction([as_claim(kb, test) for test in tests])
        case n.Range():
            low, high = (as_term(each).inner for each in below[1:])
            is_whole = isinstance(item, n.Name) and kb.features.get(item.name) is Kind.INTEGER
            claim = being(subject.text, f"{'' if is_whole else 'an integer '}between {low} and {high} inclusive")
            yes, no = (grouping.phrase(part).text for part in (claim.yes, claim.no))
            return Claim(Phrase(yes, Level.WORD, subject.text), Phrase(no, Level.WORD, subject.text))
        case n.Name("universe" | "cells" as whole) if whole not in kb.definitions:
            return being(subject.text, "the universe" if whole == "universe" else "the grid", stem="in")
        case n.Name(name) | n.Call(name):
            return named.condition(kb, name, [as_term(each) for each in below[1:]], subject.text)
    members = grouping.phrase(as_claim(kb, below[1]).yes).bracketed()
    return being(subject.text, f"among the {kb.universe.noun}s for which {members.text}")


def _quantifier(kb: KnowledgeBase, node: n.Quantifier, below: list[Said]) -> Said:
    variable = as_term(_from_terms(kb, n.Variable(node.variable), [])).text
    bounds = [as_term(each).inner for each in below[2:]]
    match node.domain:
        case n.Range():
            binding = quantifiers.Binding("integer", variable, f"from {bounds[0]} to {bounds[1]}")
        case n.Listing():
            binding = quantifiers.Binding("value", variable, f"in {{{', '.join(bounds)}}}")
        case n.Every(whole):
            binding = quantifiers.Binding("cell" if whole == "cells" else kb.universe.noun, variable)
        case _:
            binding = quantifiers.Binding("truth value", variable)
    condition = None if node.condition == n.TRUE else as_claim(kb, below[0])
    if node.kind == "sum":
        return quantifiers.total(binding, condition, as_term(below[1]))
    body = as_claim(kb, below[1])
    if node.kind == "all":
        return quantifiers.universality(binding, condition, body)
    conditions = [each for each in (condition, None if node.body == n.TRUE else body) if each is not None]
    return (quantifiers.existence if node.kind == "any" else quantifiers.count)(binding, conditions)
