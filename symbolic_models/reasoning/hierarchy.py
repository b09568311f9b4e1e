"""Which models contain which: the Hasse diagram of the pairings under inclusion."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

import numpy as np

from symbolic_models.base.bits import as_integers, pack, unpack
from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import Call, Name, Node
from symbolic_models.knowledge.conditions.choice import Choice, Names, choose
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.pairing import named_datasets
from symbolic_models.reasoning.concepts.context import CUTS, check_width, context_of
from symbolic_models.reasoning.concepts.order import cover_edges
from symbolic_models.universe.protocol import Dataset


@dataclass(frozen=True)
class Group:
    """The models and datasets that have one extension, in the order of declaration."""

    nodes: tuple[Node, ...]
    count: int


@dataclass(frozen=True)
class Inclusions:
    groups: list[Group]  # the largest first
    edges: list[tuple[int, int]]  # a group, and one that contains it with none between
    left_out: Mapping[str, str]


def inclusions(
    kb: KnowledgeBase, use: Names = None, ignore: Names = None, cuts: int = CUTS, negations: bool = False
) -> Inclusions:
    choice = choose_with_datasets(kb, use, ignore)
    if not kb.universe.listed and not choice.features and not negations:
        return _by_comparing(kb, choice.models)
    context = context_of(kb, choice, cuts, negations)
    supersets, counts = context.incidence.supersets(), context.incidence.supports(context.incidence.columns)
    equal = defaultdict(list)  # two attributes have one extension exactly if they have the same supersets
    for attribute in sorted(range(len(counts)), key=lambda each: (-counts[each], context.rank[each])):
        equal[supersets[attribute].tobytes()].append(attribute)
    firsts = np.array([attributes[0] for attributes in equal.values()], np.intp)
    above: list[int] = []
    for place, first in enumerate(firsts):
        check_deadline()
        above += as_integers(pack(unpack(supersets[first], len(counts))[firsts[:place]])[None])
    groups = [Group(tuple(context.attributes[i] for i in each), counts[each[0]]) for each in equal.values()]
    return Inclusions(groups, cover_edges(above), context.left_out)


def choose_with_datasets(kb: KnowledgeBase, use: Names, ignore: Names) -> Choice:
    """The models and datasets. A table's own columns stand in where there are none."""
    datasets = [each.name for each in named_datasets(kb)]
    choice = choose(kb, use, ignore)
    if use or not (kb.instances() or datasets):
        return choice
    named = choose(kb, datasets, ignore).models if datasets else ()
    return replace(choice, models=(*choice.models, *named), features=(), left_out={})


def _by_comparing(kb: KnowledgeBase, nodes: Sequence[Node]) -> Inclusions:
    """Unlisted elements may be of exponentially many kinds, so their datasets are compared in pairs."""
    check_width(len(nodes))
    equal: dict[Dataset, list[Node]] = defaultdict(list)
    for node in nodes:
        check_deadline()
        equal[kb.extension(node)].append(node)
    datasets = sorted(equal, key=lambda each: -each.count)
    counts = [each.count for each in datasets]
    above: list[int] = []
    for dataset, count in zip(datasets, counts, strict=True):
        check_deadline()
        found = 0
        if above and dataset <= datasets[len(above) - 1]:  # in a chain, this settles all the rest
            found = above[-1] | 1 << len(above) - 1
        for other, its_above in enumerate(above):
            if counts[other] == count:
                break
            # It can lie in the other only if it lies in all that the other does.
            if not found >> other & 1 and its_above & found == its_above and dataset <= datasets[other]:
                found |= 1 << other
        above.append(found)
    groups = [Group(tuple(equal[each]), count) for each, count in zip(datasets, counts, strict=True)]
    return Inclusions(groups, cover_edges(above), {})


def abstraction_levels(kb: KnowledgeBase) -> dict[str, int]:
    """The depth of composition of each name: 1 for a model of features alone, and one more for each layer of models.

    A feature or relation adds no layer, but passes on those that it uses.
    """
    levels = dict.fromkeys(kb.ground.sets, 1)
    uses: dict[str, set[str]] = {}
    for name, definition in kb.definitions.items():
        body = getattr(definition, "body", None)
        written = set() if body is None else {each.name for each in walk(body) if isinstance(each, Name | Call)}
        uses[name] = written.intersection(kb.names_in(Name(name))) - {name}  # a bound variable is no use of a name
    for name in TopologicalSorter(uses).static_order():
        if name in uses:
            below = max((levels.get(each, 0) for each in uses[name]), default=0)
            levels[name] = below + (name in kb.models or name in kb.datasets)
    return levels
