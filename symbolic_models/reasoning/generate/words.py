"""The conditions that read well enough to build on or to report, and the names and glosses of new models."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from symbolic_models.formula.nodes import Node
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Names, choose
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.thresholds import Condition
from symbolic_models.knowledge.english.lexicon import lexicon_of
from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import ModelDefinition

_DEEP_SEARCH = 8  # the leaves of a search that can afford only a few thresholds a column
_LONGEST_NAME = 60
_SIGNS = {">=": "from", "<=": "up to", "==": "is", "!=": "is not", ">": "above", "<": "below", "-": "minus"}
_SIGN = re.compile(r"[<>=!]=|[<>]|(?<= )-(?=\d)")


def plain_conditions(kb: KnowledgeBase, use: Names = None, ignore: Names = None) -> Sequence[Condition]:
    """The chosen models, and the conditions on the chosen columns, with few thresholds."""
    choice = choose(kb, use, ignore)
    if not choice.features:
        return [Condition(model) for model in choice.models]
    return gather(kb, choice, max_size=_DEEP_SEARCH).items


def model_names(kb: KnowledgeBase, formulas: Iterable[Node]) -> Iterator[str]:
    """A name for each that spells its formula in words, and is not taken."""
    taken, uses = {*kb.features, *kb.definitions}, Counter[str]()
    for formula in formulas:
        words = re.findall(r"[^\W_ᶜ]+", _SIGN.sub(lambda sign: f" {_SIGNS[sign[0]]} ", to_text(formula)))
        stem = "_".join(words)[:_LONGEST_NAME].rstrip("_")
        name = stem = stem if stem.isidentifier() and "_" in stem else f"model_{stem}"
        while name in taken:
            uses[stem] += 1
            name = f"{stem}_{uses[stem] + 1}"
        taken.add(name)
        yield name


def definition_of(kb: KnowledgeBase, name: str, formula: Node) -> ModelDefinition:
    body = kb.scoped(formula)
    sentence, subject = to_english(kb, body), f"{lexicon_of(kb).subject} "
    is_predicate = sentence.startswith(subject) and f" {subject}" not in sentence
    return ModelDefinition(name, body, (), sentence.removeprefix(subject) if is_predicate else sentence)
