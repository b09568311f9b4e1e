"""Features, models, datasets and relations in words: by their glosses where those are safe, else by their names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbolic_models.base.columns import Kind
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import Attribute, Call, Name, Nearest, Quantifier
from symbolic_models.knowledge.english.clauses import Claim, Part, Phrase, being
from symbolic_models.knowledge.english.grouping import phrase
from symbolic_models.knowledge.english.lexicon import filled, lexicon_of, tells_apart
from symbolic_models.knowledge.english.predicates import is_sentence, predicate_claim, satisfying, sentence_claim
from symbolic_models.knowledge.english.terms import Gaps, Term, applied, tupled
from symbolic_models.knowledge.english.words import ends_in_s, is_plain, quoted, value_words
from symbolic_models.language.declarations import Definition

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase


def is_condition(kb: KnowledgeBase, name: str) -> bool:
    """Whether the name is said of an element, where a feature would be the subject of a clause."""
    return name in kb.models or name in kb.datasets or name in lexicon_of(kb).glosses or name in kb.ground.sets


def feature(kb: KnowledgeBase, name: str, arguments: Sequence[Term] = ()) -> Term:
    words = lexicon_of(kb).names.get(name, name)
    if arguments:
        return applied(f"the {words.removeprefix('the ')}", arguments, Gaps.UNKNOWN)
    is_date = kb.features.get(name) is Kind.DATE
    operator = "of" if words.startswith("the ") else None
    return Term(words, _gaps(kb, name), is_date=is_date, operator=operator, measure=lexicon_of(kb).measures.get(name))


def mark(kb: KnowledgeBase, name: str, value: str) -> Claim | None:
    """A value that repeats its column's name is said of the element, since "bruises is bruises" says nothing."""
    lexicon = lexicon_of(kb)
    if lexicon.names.get(name) != value or not is_plain(value):
        return None
    # "Has no bruises" would claim too much of a missing cell.
    gloss = f"has {value}" if ends_in_s(value) and _gaps(kb, name) is Gaps.NONE else f"is marked as {value}"
    return None if lexicon.is_shared(name, gloss) else predicate_claim(lexicon.subject, gloss)


def attribute(kb: KnowledgeBase, name: str, owner: Term, is_element: bool) -> Term:
    """`p.height`. Unless the owner is surely an element, the feature may have no value there."""
    if name not in kb.features:
        return Term(f"the {'column' if name == 'col' else name} of {owner.inner}")
    own = feature(kb, name)
    text = f"the {own.text.removeprefix('the ')} of {owner.inner}"
    measure = own.measure and own.measure._replace(noun=f"the {own.measure.noun} of {owner.inner}")
    return Term(text, own.gaps if is_element else Gaps.UNKNOWN, is_date=own.is_date, measure=measure)


def condition(
    kb: KnowledgeBase, name: str, arguments: Sequence[Term], subject: str, meaning: Claim | None = None
) -> Claim:
    """A model, dataset or set, said of a subject. `meaning` is how its definition reads, where that is at hand."""
    lexicon = lexicon_of(kb)
    gloss = _gloss(kb, name, arguments)
    if gloss is not None and subject != lexicon.subject and (is_sentence(gloss) or _mentions(gloss, lexicon.subject)):
        gloss = None  # it is worded for the element that is being tested
    if gloss is None:
        if name in kb.ground.sets or name in kb.datasets:
            return being(subject, quoted(name) if " " in name else value_words(name), stem="in")
        return satisfying(subject, _title(name, arguments))
    claim = sentence_claim(gloss) if is_sentence(gloss) else predicate_claim(subject, gloss)
    if meaning is not None and phrase(meaning.yes).text == phrase(claim.yes).text:
        return meaning
    if _is_distinct(kb, name, gloss) and not lexicon.is_like_a_comparison(gloss):
        return claim
    return _attributed(claim, _title(name, arguments))


def relation(kb: KnowledgeBase, name: str, arguments: Sequence[Term]) -> Claim:
    lexicon = lexicon_of(kb)
    template, subject = lexicon.glosses.get(name, ""), arguments[0].inner
    if "{" in template:
        gloss = _gloss(kb, name, arguments) or ""
        has_subject = template.startswith("{") and gloss.startswith(f"{subject} ")
        if has_subject:
            claim = predicate_claim(subject, _reflexive(subject, gloss.removeprefix(f"{subject} ")))
        else:
            claim = sentence_claim(gloss)
        is_distinct = _is_distinct(kb, name, gloss)
    elif len(arguments) != 2:
        return satisfying(subject if len(arguments) == 1 else tupled(arguments).text, quoted(name))
    elif (verb := _verb_of(kb, name)) is None:
        other = _reflexive(subject, f" {arguments[1].inner}").lstrip()
        return being(subject, other, stem=f"in the {quoted(name)} relation to")
    else:
        gloss = _reflexive(subject, f"{verb} {arguments[1].inner}")
        claim = predicate_claim(subject, gloss)
        is_distinct = [_verb_of(kb, other) for other in kb.relations].count(verb) == 1
    return claim if is_distinct and not lexicon.is_like_a_comparison(gloss) else _attributed(claim, quoted(name))


def _verb_of(kb: KnowledgeBase, relation: str) -> str | None:
    """What stands between the two sides: "shades", "is next to"."""
    words = lexicon_of(kb).glosses.get(relation, relation.replace("_", " "))
    first = words.partition(" ")[0]
    if not is_plain(words.removeprefix("is ")):
        return None
    if first == "is" or ends_in_s(first):
        return words
    return f"is {words}" if words.endswith((" of", " to", " than", " by", " with")) else None


def _reflexive(subject: str, predicate: str) -> str:
    return predicate.removesuffix(subject) + "itself" if predicate.endswith(f" {subject}") else predicate


def _gloss(kb: KnowledgeBase, name: str, arguments: Sequence[Term]) -> str | None:
    gloss = lexicon_of(kb).glosses.get(name)
    words = {parameter: term.inner for parameter, term in zip(_parameters(kb, name), arguments, strict=False)}
    return gloss and filled(gloss, words)


def _is_distinct(kb: KnowledgeBase, name: str, gloss: str) -> bool:
    lexicon = lexicon_of(kb)
    return tells_apart(lexicon.glosses[name], _parameters(kb, name)) and not lexicon.is_shared(name, gloss)


def _parameters(kb: KnowledgeBase, name: str) -> list[str]:
    declared = kb.definitions.get(name)
    if isinstance(declared, Definition):
        return [parameter.name for parameter in declared.parameters]
    return ["a", "b"] if name in kb.relations else []


def _attributed(claim: Claim, title: str) -> Claim:
    """The claim with the name of its model after it, because its words alone could mean something else."""

    def marked(part: Part) -> Phrase:
        said = phrase(part)
        return Phrase(f"{said.text} (as defined by {title})", said.level, said.subject, said.open)

    return Claim(marked(claim.yes), marked(claim.no))


def _title(name: str, arguments: Sequence[Term]) -> str:
    return quoted(name) + (
        f" for {tupled(arguments).text if arguments[1:] else arguments[0].inner}" if arguments else ""
    )


def _mentions(text: str, word: str) -> bool:
    return f" {word} " in re.sub(r"[^\w ]", " ", f" {text} ")


def _gaps(kb: KnowledgeBase, name: str) -> Gaps:
    """Judged from the definitions, so that nothing is evaluated for the sake of a sentence."""
    with_gaps = lexicon_of(kb).with_gaps
    body = kb.definition(Name(name))
    if body is None:
        return Gaps.SOME if name in with_gaps else Gaps.NONE
    if isinstance(body, Quantifier) and body.kind != "sum":
        return Gaps.NONE
    used = kb.names_in(Name(name))
    bodies = [declared.body for each in used if isinstance(declared := kb.definitions.get(each), Definition)]
    is_partial = any(
        isinstance(node, Attribute | Nearest) or (isinstance(node, Call) and node.name in ("sqrt", "log"))
        for each in (body, *bodies)
        for node in walk(each)
    )
    return Gaps.UNKNOWN if is_partial or with_gaps.intersection(used) else Gaps.NONE
