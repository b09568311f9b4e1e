"""A column of archetypes over the rows of a knowledge base, as models of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from symbolic_models.base.columns import Kind, Value
from symbolic_models.base.errors import InputError
from symbolic_models.formula.nodes import Name, Node, Or, join
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.declarations import ModelDefinition
from symbolic_models.numeric import concepts
from symbolic_models.numeric.archetypes.association import associative
from symbolic_models.numeric.archetypes.primitive import DEFAULT_REACH, Primitive, primitive, usual_distance
from symbolic_models.numeric.archetypes.structures import Column, column
from symbolic_models.numeric.columns import as_scales, floats
from symbolic_models.numeric.concepts import Concept
from symbolic_models.numeric.labels import Labels, labels_of
from symbolic_models.numeric.measurements import Measurements, Need, measure
from symbolic_models.universe.neighbours import Floats, Indices, nearest_row

FEWEST_ROWS = 3
_LABEL_WEIGHT = 3  # in radii, which keeps rows with different labels in different cells


@dataclass(frozen=True)
class Settings:
    reach: float = DEFAULT_REACH
    unscaled: bool = False  # measure distances in the columns' own units
    max_models: int = 200
    sample: int = 5_000
    seed: int | None = None


@dataclass(frozen=True, eq=False)
class Archetype:
    concept: Concept
    level: int  # from 1, the finest
    parent: str | None
    position: int  # in the universe, of the row that it projects to
    centre: Floats  # in the columns' own units


@dataclass(frozen=True, eq=False)
class FoundArchetypes:
    kb: KnowledgeBase  # with the new models
    feature: str  # which gives the finest model of an element
    measured: Measurements
    settings: Settings
    scales: Floats
    column: Column
    radius: float
    bound: float  # beyond this from every leader, a row is unknown
    archetypes: list[Archetype]  # the coarsest first, and within a level the largest

    @property
    def concepts(self) -> list[Concept]:
        return [each.concept for each in self.archetypes]

    @property
    def unknown(self) -> int:
        """The elements with every value that are near no leader. Only a sample leaves any."""
        top = sum(each.concept.dataset.count for each in self.archetypes if each.parent is None)
        return max(0, len(self.measured.positions) - top)

    def recalled(self, wanted: Labels | str, values: Floats) -> list[Value | None]:
        """A label or a column for rows with these measurements, by an associative layer; None for an unknown row."""
        if isinstance(wanted, str) and self.kb.kind(Name(wanted)) not in (Kind.INTEGER, Kind.REAL):
            wanted = labels_of(self.kb, wanted)
        measured, is_label = self.measured, isinstance(wanted, Labels)
        everywhere: Any = wanted.codes(self.kb) if isinstance(wanted, Labels) else floats(self.kb.values(Name(wanted)))
        cells = everywhere[measured.positions[measured.training]]
        kept = cells >= 0 if is_label else np.isfinite(cells)
        if kept.sum() < FEWEST_ROWS:
            title = wanted.title if isinstance(wanted, Labels) else wanted
            raise InputError(f"too few rows: `{title}` needs a value in {FEWEST_ROWS} or more to be recalled")
        seen, cells = measured.values[measured.training[kept]] / self.scales, cells[kept]
        # A number counts as much as an average measurement does.
        weight = _LABEL_WEIGHT * self.radius if is_label else (seen.std(axis=0).mean() or 1) / (cells.std() or 1)
        stage = partial(primitive, reach=self.settings.reach, seed=self.settings.seed)
        layer = associative({"seen": seen, "wanted": cells}, {"wanted": weight}, ["wanted"] * is_label, stage)
        recall = layer.recall("wanted", {"seen": values / self.scales})
        guesses = recall.values.tolist()
        found = [wanted.classes[g] if isinstance(wanted, Labels) else float(f"{g:.8g}") for g in guesses]
        near = recall.known | (recall.distances <= self.bound)
        return [value if known else None for value, known in zip(found, near, strict=True)]


def find_archetypes(kb: KnowledgeBase, choice: Choice, settings: Settings) -> FoundArchetypes:
    measured = measure(kb, choice, Need("a search for archetypes", FEWEST_ROWS, settings.sample, settings.seed or 0))
    rows, positions = measured.values[measured.training], measured.positions[measured.training]
    # In standard deviations alone, a column that is nearly always zero would outweigh all the others where it is not.
    spreads = np.maximum(rows.std(axis=0), np.ptp(rows, axis=0) / 4)
    scales = np.ones(rows.shape[1]) if settings.unscaled else as_scales(spreads)
    built = column(rows / scales, partial(primitive, reach=settings.reach), seed=settings.seed)
    base, levels = built.stages[0], built.levels
    assert isinstance(base, Primitive)

    namer, named = concepts.Namer(kb), _named_levels(built.sizes, settings.max_models)
    names = {level: _names(namer, level, levels[level].cells) for level in named}
    finest, feature = named[0], namer.numbered("nearest_archetype")
    leaders, _ = nearest_row(rows / scales, base.leaders)
    cells = [names[finest][cell] for cell in levels[finest].cells[leaders]]
    table = concepts.reference_table(measured.features, rows[leaders], {feature: cells})

    parents = {level: built.stages[level + 1].cells for level in named[:-1]}
    models = []
    for level in named:
        for cell, name in names[level].items():
            body: Node = concepts.names_itself(feature, name)
            if level > finest:
                body = join(Or, [Name(n) for child, n in names[level - 1].items() if parents[level - 1][child] == cell])
            models.append(ModelDefinition(name, body, (), f"is of the kind {name}"))
    bound = usual_distance(rows / scales, base.radius, settings.seed or 0)
    lookup = concepts.nearest_feature(feature, dict(zip(measured.features, scales, strict=True)), bound)
    grown = kb.with_declarations([lookup, *models], {feature: table})

    new = [Concept(model.name, grown.extension(Name(model.name))) for model in models]
    found = concepts.explained(kb, Choice((), measured.features, frozenset(), {}), new, settings.seed or 0, positions)
    archetypes = [
        Archetype(
            found[name],
            level + 1,
            names[level + 1][parents[level][cell]] if level in parents else None,
            int(positions[levels[level].projections[cell]]),
            levels[level].archetypes[cell] * scales,
        )
        for level in reversed(named)
        for cell, name in names[level].items()
    ]
    return FoundArchetypes(grown, feature, measured, settings, scales, built, base.radius, bound, archetypes)


def _named_levels(sizes: Sequence[int], most: int) -> list[int]:
    """As many levels from the top down as `most` models allow, and one at least. A level of one says nothing."""
    levels = [level for level, size in enumerate(sizes) if size > 1] or [0]
    return [level for level in levels if sum(sizes[level : levels[-1] + 1]) <= most] or levels[-1:]


def _names(namer: concepts.Namer, level: int, cells: Indices) -> dict[int, str]:
    largest_first = np.argsort(-np.bincount(cells), kind="stable").tolist()
    return {cell: namer.numbered(f"archetype_{level + 1}") for cell in largest_first}
