"""What one knowledge base calls things, and which of its glosses could be taken for something else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from symbolic_models.base.columns import Kind
from symbolic_models.formula.nodes import Listing, Literal, Node, Quantifier, Range
from symbolic_models.knowledge.english.predicates import CONNECTIVE, DENIAL, tidied, with_verb
from symbolic_models.knowledge.english.units import Measure, measures, standing_alone
from symbolic_models.knowledge.english.words import (
    NEGATIVE,
    ends_in_s,
    is_plain,
    readings,
    value_words,
    with_article,
    without_s,
)
from symbolic_models.language.declarations import Definition, FeatureDefinition

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_VERB_NAME = re.compile(r"(?:is|has|can|needs|contains|lives|eats|lays)[_ ]")
_UNSTRESSED = re.compile(rf"^{DENIAL}|(?<!\S)(?:not|no|neither|both|either|does|an?|at least one) |(?<=^can)not")
# The gists of what is said without a gloss: fixed wordings, and comparisons with something that looks like a term.
_STOCK = re.compile(
    r"(?:is (?:missing|among the)|satisfy|there (?:is|are)|for every|if|cell)\b|is -?[\d.]+(?:$|,| or )"
)
_COMPARISON = re.compile(r"(?:is (?:integer )?(?:above|below|at least|at most|between|divisible by|in)|equal) (.+)")
_TERM = re.compile(r'[-\d("`?]|\w$|the [\w ]+ (?:of|from) ')


@dataclass(frozen=True)
class Lexicon:
    subject: str  # the element that is being tested: "n", "the row"
    names: Mapping[str, str]
    measures: Mapping[str, Measure]  # the features whose unit can go after a number
    glosses: Mapping[str, str]  # of conditions and relations, placeholders and all
    with_gaps: frozenset[str]  # the columns that have missing cells
    _by_gist: Mapping[str, Sequence[str]]
    _templates: Mapping[str, re.Pattern[str]]
    _spoken: frozenset[str]

    def is_taken(self, word: str) -> bool:
        return word in self._spoken

    def is_shared(self, name: str, gloss: str) -> bool:
        """Whether this filled-in gloss is also what other models say, alone, negated or in a list."""
        whole, *beginnings = _gists(gloss)
        rivals = [other for other in self._with_gist(whole) if other != name]
        if not NEGATIVE.search(gloss):
            rivals = [other for other in rivals if not NEGATIVE.search(self.glosses[other])]
        return bool(rivals) or any(any(self._with_gist(beginning)) for beginning in beginnings)

    def is_like_a_comparison(self, gloss: str) -> bool:
        """Whether a formula with no gloss in it could get the same words."""
        words = gist(gloss)
        if (compared := _COMPARISON.match(words)) is not None:
            first_words = accumulate(re.split(r"(?=[ ,])", compared[1]))
            return bool(_TERM.match(compared[1])) or not self._spoken.isdisjoint(first_words)
        about = re.match(r"(.+?) (?:is|are|equals|does not equal) ", gloss)
        return bool(_STOCK.match(words)) or (about is not None and about[1] in self._spoken)

    def _with_gist(self, words: str) -> Iterator[str]:
        yield from self._by_gist.get(words, ())
        yield from (name for name, template in self._templates.items() if template.fullmatch(words))


_lexicons: WeakKeyDictionary[KnowledgeBase, Lexicon] = WeakKeyDictionary()


def lexicon_of(kb: KnowledgeBase) -> Lexicon:
    if kb not in _lexicons:
        _lexicons[kb] = _gathered(kb)
    return _lexicons[kb]


def _gathered(kb: KnowledgeBase) -> Lexicon:
    universe = kb.universe
    names = readings([*universe.features, *kb.definitions])
    columns = universe.table.columns if universe.table else {}
    with_gaps = frozenset(name for name, column in columns.items() if column.missing is not None)
    is_range = not columns and list(universe.features.values()) == [Kind.INTEGER]
    subject = names[next(iter(universe.features))] if is_range else f"the {universe.noun}"

    flags = [name for name, kind in universe.features.items() if kind is Kind.BOOLEAN and name not in with_gaps]
    glosses = {
        name: name.replace("_", " ")
        for name in (*flags, *(name for name, model in kb.models.items() if not model.parameters))
        if (verb := _VERB_NAME.match(name)) and is_plain("it " + name[verb.end() :].replace("_", " "))
    }
    nouns = {}
    for name, declared in kb.definitions.items():
        gloss = tidied(declared.gloss or "", subject)
        if isinstance(declared, FeatureDefinition) and not gloss.startswith(("is ", "has ")):
            nouns[name] = _feature_noun(declared, gloss, names[name])
        elif gloss:
            glosses[name] = with_verb(gloss)
    uses = Counter(nouns.values())
    names |= {name: noun for name, noun in nouns.items() if uses[noun] == 1}
    numeric = [name for name, kind in kb.features.items() if kind in (Kind.INTEGER, Kind.REAL)]
    measured = measures([name for name in numeric if not names[name].startswith("the ")], names) if not is_range else {}
    names |= {name: measure.words for name, measure in measured.items()}
    measured = standing_alone(measured, set(names.values()))
    spoken = frozenset({*names, *names.values(), *(measure.noun for measure in measured.values())})

    by_gist: dict[str, list[str]] = {}
    templates = {}
    for name, gloss in glosses.items():
        family = kb.definitions.get(name)
        if isinstance(family, Definition) and family.parameters and _PLACEHOLDER.search(gloss):
            templates[name] = _template(family, gloss)
        else:
            by_gist.setdefault(gist(gloss), []).append(name)
    return Lexicon(subject, names, measured, glosses, with_gaps, by_gist, templates, spoken)


def _feature_noun(feature: FeatureDefinition, gloss: str, name: str) -> str:
    if gloss.startswith("the ") and is_plain(gloss[4:]) and not feature.parameters:
        return gloss
    counts = isinstance(feature.body, Quantifier) and feature.body.kind == "count"
    noun = name.rpartition(" ")[2]
    return f"the number of {name}" if counts and (ends_in_s(noun) or noun in ("children", "people")) else name


def filled(gloss: str, arguments: Mapping[str, str]) -> str:
    """The gloss with its placeholders filled in, and the words beside them made to agree: "an 8-gon", "1 leg"."""

    def fill(found: re.Match[str]) -> str:
        article, placeholder, following = found.groups("")
        if placeholder not in arguments:
            return found[0]
        words = arguments[placeholder]
        if words == "1" and ends_in_s(following.strip()) and found.start() > 0:
            following = without_s(following)
        return (with_article(words) if article else words) + following

    return re.sub(rf"(\ban? )?{_PLACEHOLDER.pattern}( [a-z]+s\b)?", fill, gloss)


def tells_apart(gloss: str, parameters: Sequence[str]) -> bool:
    """Whether each member of a family gets words of its own."""
    return all(f"{{{name}}}" in gloss for name in parameters) and not re.search(r"\}\w*\{", gloss)


def gist(gloss: str) -> str:
    """A gloss without the words that negation and listing add or take away."""
    verb, space, rest = _UNSTRESSED.sub("", gloss).replace(" nor ", " or ").partition(" ")
    return (without_s(verb) if ends_in_s(verb) else verb) + space + rest


def _gists(gloss: str) -> list[str]:
    """The gist of the whole, then of each beginning that stops at a connective."""
    return [gist(gloss), *(gist(gloss[: joint.start()]) for joint in CONNECTIVE.finditer(gloss))]


def _template(family: Definition, gloss: str) -> re.Pattern[str]:
    """Matches the gist of the gloss of any member of a family."""
    domains = {parameter.name: parameter.domain for parameter in family.parameters}
    pieces = _PLACEHOLDER.split(gist(gloss))
    return re.compile(
        "".join(_any_of(domains.get(piece)) if place % 2 else re.escape(piece) for place, piece in enumerate(pieces))
    )


def _any_of(domain: Node | None) -> str:
    if isinstance(domain, Range):
        return r"-?\d+"
    if isinstance(domain, Listing) and all(isinstance(item, Literal) for item in domain.items):
        return f"(?:{'|'.join(re.escape(value_words(i.value)) for i in domain.items if isinstance(i, Literal))})"
    return r"\S+"
