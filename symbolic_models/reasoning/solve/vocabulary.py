"""The models that an equation's unknowns are made of, over the same rows as its known parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from symbolic_models.base.bits import Words
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Choice, choose
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.pairing import named_datasets
from symbolic_models.reasoning.solve.answer import Request
from symbolic_models.reasoning.solve.domains import Domain, named_values
from symbolic_models.reasoning.solve.equation import as_models
from symbolic_models.universe.protocol import Dataset

# The last choice of models of each knowledge base, for the next equation. No value refers to its key.
_REMEMBERED: WeakKeyDictionary[KnowledgeBase, tuple[object, Conditions, Domain]] = WeakKeyDictionary()
_GUIDES = 4  # datasets whose best cuts are among the thresholds


@dataclass(frozen=True, eq=False)
class Vocabulary:
    conditions: Conditions
    named: Domain
    lines: Words  # of the datasets that were given


def named_pairings(kb: KnowledgeBase, request: Request, target: Node | None) -> Choice:
    """A dataset that a formula defines is one too. Whatever gives the `target` away is left out."""
    choice = choose(kb, request.use, request.ignore, target)
    if request.use or not kb.datasets:
        return choice
    defined = [each.name for each in named_datasets(kb) if not kb.meaning.listings(each)]
    if not defined:
        return choice
    kept = choose(kb, defined, request.ignore, target).models
    if request.ignore:  # or a dataset would bring back the models that define it
        gone = set(kb.instances()) - set(choice.models)
        kept = tuple(each for each in kept if gone.isdisjoint(leaves(as_models(kb, each))))
    return replace(choice, models=(*choice.models, *kept))


def vocabulary_of(kb: KnowledgeBase, choice: Choice, datasets: Sequence[Dataset], cut_size: int) -> Vocabulary:
    """`cut_size` is the number of leaves that the thresholds of a table must be few enough for."""
    if not kb.universe.listed:
        conditions = gather(kb, choice, datasets)
        return Vocabulary(conditions, named_values(conditions), conditions.targets)
    lines = kb.universe.rows(datasets, kb.scope).bits
    if choice.features:
        conditions = gather(kb, choice, datasets[:_GUIDES], max_size=cut_size)
        return Vocabulary(conditions, named_values(conditions), lines)
    remembered = _REMEMBERED.get(kb)
    if remembered is None or remembered[0] != choice.models:
        conditions = gather(kb, choice)
        remembered = _REMEMBERED[kb] = choice.models, conditions, named_values(conditions)
    return Vocabulary(remembered[1], remembered[2], lines)
