"""A taxonomy over the conditions of a knowledge base, whose leaves become models of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import unpack
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline, overtime, time_share
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import And, Missing, Name, Node, Not, Slot, join
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.thresholds import Axis, Threshold
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import ModelDefinition
from symbolic_models.numeric import concepts
from symbolic_models.numeric.columns import gaps, require_rows
from symbolic_models.numeric.concepts import Concept
from symbolic_models.numeric.labels import Labels
from symbolic_models.numeric.taxonomy.growth import Competition, Taxonomy, grow

_ORDERED = (Kind.INTEGER, Kind.REAL, Kind.DATE)
_FEWEST_GAPS = 5


class _Step(NamedTuple):
    slots: Node
    text: Node
    side: tuple[str, bool] | None  # of a threshold: its column, and whether it is a lower bound


@dataclass(frozen=True, eq=False)
class FoundTaxonomy:
    kb: KnowledgeBase  # with the new models
    labels: Labels | None
    conditions: Conditions
    taxonomy: Taxonomy
    leaves: dict[int, Concept]  # by their places among the taxa: the purest first, then the largest
    counts: list[int]  # of the elements in each taxon
    steps: list[Node]  # the condition that sets each taxon apart from its sibling

    @property
    def concepts(self) -> list[Concept]:
        return list(self.leaves.values())

    def can_label(self, leaf: Concept, feature: str) -> bool:
        """Whether enough of a leaf's rows lack this feature for its label to say something of others that do."""
        return (leaf.dataset & self.kb.extension(Missing(Name(feature)))).count >= _FEWEST_GAPS


def find_taxonomy(kb: KnowledgeBase, labels: Labels | None, choice: Choice, rules: Competition) -> FoundTaxonomy:
    require_rows(kb.scope.count, 2, "a taxonomy", "")
    conditions = _conditions(kb, choice, labels)
    rows = conditions.rows.count
    codes = None
    if labels is not None:
        classes = unpack(conditions.targets, rows)
        codes = np.where(classes.any(axis=0), classes.argmax(axis=0), -1)
    weights = conditions.shares
    with time_share(0.25):  # to make a model of a class takes longer than to grow it
        taxonomy = grow(conditions.bits, rows, rules, codes, weights)
    taxa = taxonomy.taxa

    def rank(leaf: int) -> tuple[float, float]:
        return -taxa[leaf].counts.max() / (taxa[leaf].counts.sum() or 1), -taxa[leaf].frequency

    namer = concepts.Namer(kb)
    names = {leaf: namer.numbered("taxon") for leaf in sorted(taxonomy.leaves, key=rank)}
    with overtime():  # a tree that the deadline cut short is still a tree
        paths = _steps(conditions, taxonomy)
        tight = {leaf: _tightest(paths[leaf]) for leaf in names}
        grown = kb.with_declarations([ModelDefinition(name, _written(tight[leaf])) for leaf, name in names.items()])
        new = [Concept(name, grown.extension(Name(name)), _written(tight[leaf]), 1.0) for leaf, name in names.items()]
    pruned = concepts.with_formulas(kb, new, (_written(_pruned(conditions, path)) for path in tight.values()))
    leaves = dict(zip(names, pruned, strict=True))
    long = [each for each in leaves.values() if each.formula is not None and size(each.formula) > 1]
    searched = concepts.explained(kb, choice, long, rules.seed)
    leaves = {leaf: _shorter(each, searched.get(each.name, each)) for leaf, each in leaves.items()}

    counts = [0] * len(taxa)
    for place in reversed(range(len(taxa))):
        counts[place] = leaves[place].dataset.count if place in leaves else sum(counts[c] for c in taxa[place].children)
    return FoundTaxonomy(grown, labels, conditions, taxonomy, leaves, counts, [_written(path[-1:]) for path in paths])


def _conditions(kb: KnowledgeBase, choice: Choice, labels: Labels | None) -> Conditions:
    """Models, categories and Booleans as `explain` has them, and the deciles of each number or date."""
    ordered = [name for name in choice.features if kb.features[name] in _ORDERED and kb.universe.listed]
    rest = replace(choice, features=tuple(name for name in choice.features if name not in ordered))
    conditions = gather(kb, rest, labels.datasets if labels else ())
    if not ordered:
        return conditions
    scope = listed_universe(kb.universe, "deciles").mask(kb.scope)
    return conditions.plus(each for name in ordered for each in _deciles(Axis(name, kb.values(Name(name)).take(scope))))


def _deciles(axis: Axis) -> Iterator[Threshold]:
    check_deadline()
    values = np.sort(axis.numbers[~gaps(axis.column)])
    if len(values):
        deciles = values[(len(values) - 1) * np.arange(1, 10) // 10]
        # Where one value fills the top, the deciles alone would leave a column that varies without any cut.
        aboves = [*np.searchsorted(values, deciles, "right"), *np.searchsorted(values, deciles[deciles == values[-1]])]
        for above in np.unique(aboves):
            if 0 < above < len(values):
                yield axis.thresholds(axis.cut(values[above - 1].item(), values[above].item()))[-1]


def _steps(conditions: Conditions, taxonomy: Taxonomy) -> list[list[_Step]]:
    """For each taxon, the conditions on its path."""
    paths: list[list[_Step]] = [[] for _ in taxonomy.taxa]
    for path, taxon in zip(paths, taxonomy.taxa, strict=True):
        if taxon.module is not None:
            holds, cut = Slot(taxon.module), conditions[taxon.module].threshold
            otherwise = conditions.written(Not(holds))
            if cut is not None and cut.axis.present is not None:
                rows = conditions.evaluate(join(And, [step.slots for step in path]))
                if not (rows & ~cut.axis.present).any():  # no missing cell comes this way, so `not` is not needed
                    otherwise = replace(cut, above=not cut.above).condition().formula
            for child, slots, text in zip(
                taxon.children, (holds, Not(holds)), (conditions.written(holds), otherwise), strict=True
            ):
                side = None if cut is None else (cut.axis.name, cut.above == (slots is holds))
                paths[child] += [*path, _Step(slots, text, side)]
    return paths


def _tightest(path: list[_Step]) -> list[_Step]:
    """Without each bound that a later one, on the same side of the same column, makes idle."""
    last = {step.side: step for step in path}
    return [step for step in path if step.side is None or last[step.side] is step]


def _pruned(conditions: Conditions, path: list[_Step]) -> list[_Step]:
    """Without the steps that the others imply for these rows."""
    rows = conditions.evaluate(join(And, [step.slots for step in path]))
    for step in path:
        others = [each for each in path if each is not step]
        trial = conditions.evaluate(join(And, [each.slots for each in others]))
        # Alone, `x > 3` is not `not (x <= 3)`, but it selects no more rows, and all those of the path.
        if np.array_equal(trial, rows):
            path = others
    return path


def _written(path: list[_Step]) -> Node:
    return join(And, [step.text for step in path])


def _shorter(path: Concept, searched: Concept) -> Concept:
    """The path is exact, so only a shorter exact formula takes its place."""
    assert path.formula is not None and searched.formula is not None
    return searched if searched.score == 1 and size(searched.formula) < size(path.formula) else path
