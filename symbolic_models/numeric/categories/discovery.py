"""The major categories of a knowledge base, as models of it."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Value
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.base.progress import progress
from symbolic_models.base.threads import each_of
from symbolic_models.formula.nodes import Name, Node
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.cuts import Levels
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import Declaration, ModelDefinition
from symbolic_models.numeric import concepts
from symbolic_models.numeric.categories.analysis import Analysis, analyse
from symbolic_models.numeric.categories.classifying import contradicted
from symbolic_models.numeric.categories.outlines import outline
from symbolic_models.numeric.categories.trees import SMALLEST
from symbolic_models.numeric.concepts import Concept
from symbolic_models.numeric.labels import Labels
from symbolic_models.numeric.measurements import Measurements, Need, measure
from symbolic_models.universe.protocol import Dataset

DEFAULT_SAMPLE = 2_000
FEWEST_ROWS = 2 * SMALLEST
_NO_CATEGORY = "other"
_VISITS = 32
_OTHER_ROWS = 3_000


@dataclass(frozen=True, eq=False)
class FoundCategories:
    kb: KnowledgeBase  # with the new models
    label: str
    classes: list[Value]
    measured: Measurements
    analysis: Analysis
    concepts: list[Concept]  # one for each of `analysis.categories`
    contradicted: list[tuple[int, Value, Value, float]]  # a position, its label, its neighbours' label, their share

    def named(self, features: tuple[int, ...]) -> list[str]:
        return [self.measured.features[each] for each in features]

    @cached_property
    def covered(self) -> int:
        """The elements that are in some category."""
        rest = self.kb.scope
        for concept in self.concepts:
            rest -= concept.dataset
        return self.kb.scope.count - rest.count

    @cached_property
    def parents(self) -> list[int | None]:
        """For each category, the smallest of its class that holds all its training rows; of equals, the first."""
        categories, inside = self.analysis.categories, self.analysis.memberships.astype(np.float32)
        shared, sizes = inside.T @ inside, inside.sum(axis=0)
        labels, places = np.array([each.label for each in categories]), np.arange(len(categories))
        above = (sizes > sizes[:, None]) | (places < places[:, None])
        holds = (shared == sizes[:, None]) & (labels == labels[:, None]) & above
        return [int(np.where(row, sizes, np.inf).argmin()) if row.any() else None for row in holds]


def find_categories(
    kb: KnowledgeBase, labels: Labels, choice: Choice, order: int, sample: int, seed: int
) -> FoundCategories:
    if sample > limits.WARD_ROWS:
        message = f"a sample of {sample:,} is past the limit of {limits.WARD_ROWS:,} rows in a Ward tree"
        raise LimitError(message, hint="the other rows join the category of the nearest row in the sample")
    codes = labels.codes(kb)
    measured = measure(kb, choice, Need("a search for categories", FEWEST_ROWS, sample, seed, codes))
    if len(measured.features) > limits.CATEGORY_FEATURES:
        message = f"{len(measured.features):,} features are past the limit of {limits.CATEGORY_FEATURES:,}"
        raise LimitError(message, hint="choose fewer with --use or --ignore")
    present, own = np.unique(codes[measured.positions], return_inverse=True)
    classes = [labels.classes[code] for code in present]
    if len(classes) < 2:
        message = f"the rows without a missing value have one class only, {classes[0]}"
        raise InputError(message, hint="leave out the columns with gaps, with --ignore")
    if np.bincount(own).max() < SMALLEST:
        raise InputError(f"too few rows: a category needs {SMALLEST}, and no class of `{labels.title}` has so many")

    analysis = analyse(measured.values[measured.training], own[measured.training], order, seed)
    doubts = [
        (int(measured.positions[row]), classes[own[row]], classes[other], share)
        for row, other, share in contradicted(analysis, measured.values, own, measured.training)
    ]
    namer = concepts.Namer(kb)
    stems = [
        c if isinstance(c, str) and c[:1].isalpha() else f"{labels.title}_{c}".replace("-", "minus ") for c in classes
    ]
    names = [namer.numbered(stems[category.label]) for category in analysis.categories]
    grown = _with_models(kb, measured, analysis, names, namer)
    new = list(map(Concept, names, _datasets(grown, measured, analysis, names)))
    found = concepts.with_formulas(kb, new, _outlines(kb, measured, analysis, new, seed))
    return FoundCategories(grown, labels.title, classes, measured, analysis, found, doubts)


def _outlines(
    kb: KnowledgeBase, measured: Measurements, analysis: Analysis, new: list[Concept], seed: int
) -> Iterator[Node]:
    """The search sees the rows that were learnt from, and some others, which show how far a category reaches."""
    universe = listed_universe(kb.universe, "categories")
    others = np.random.default_rng(seed).permutation(measured.positions)[:_OTHER_ROWS]
    rows = np.union1d(measured.positions[measured.training], others)
    names = {feature: measured.features[feature] for feature in analysis.used}
    levels = {feature: Levels.of(Axis(name, kb.values(Name(name))), rows) for feature, name in names.items()}
    for category, concept in zip(analysis.categories, new, strict=True):
        yield outline([levels[feature] for feature in category.features], universe.mask(concept.dataset)[rows])


def _datasets(grown: KnowledgeBase, measured: Measurements, analysis: Analysis, names: list[str]) -> list[Dataset]:
    """Where every element was learnt from, a category is its branch, and no nearest row need be looked up."""
    if len(measured.training) == grown.scope.count:
        universe = listed_universe(grown.universe, "categories")
        everywhere = np.arange(universe.size)
        return [universe.dataset(np.isin(everywhere, measured.positions[each.rows])) for each in analysis.categories]

    def look_up(places: list[int]) -> dict[int, Dataset]:
        progress("placing the other rows")
        return {place: grown.extension(Name(names[place])) for place in places}

    # The categories of one feature set share a search, which visits many reference rows for each element.
    found = ChainMap(*each_of(look_up, analysis.owners.values(), grown.universe.size * _VISITS))
    return [found[place] for place in range(len(names))]


def _with_models(
    kb: KnowledgeBase, measured: Measurements, analysis: Analysis, names: list[str], namer: concepts.Namer
) -> KnowledgeBase:
    """A feature for each feature set gives the category of the nearest training row; rows that tie share a branch."""
    if not names:
        return kb
    features: list[Declaration] = []
    columns, feature_of = {}, {}
    for owner, places in analysis.owners.items():
        name = feature_of[owner] = namer.numbered("grouping")
        features.append(concepts.nearest_feature(name, {measured.features[f]: analysis.scales[f] for f in owner}))
        cells = np.full(len(analysis.values), _NO_CATEGORY, object)
        for place in places:
            cells[analysis.categories[place].rows] = names[place]
        columns[name] = cells.tolist()
    models = [
        ModelDefinition(name, concepts.names_itself(feature_of[category.features], name), (), f"is in category {name}")
        for name, category in zip(names, analysis.categories, strict=True)
    ]
    read = [measured.features[each] for each in analysis.used]
    table = concepts.reference_table(read, analysis.values[:, analysis.used], columns)
    return kb.with_declarations([*features, *models], dict.fromkeys(columns, table))
