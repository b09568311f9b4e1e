"""`discover archetypes`: a hierarchy of typical rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from symbolic_models.api.bounds import check_count
from symbolic_models.api.discover_result import Discovery, Model, Prediction, common_keys, numbered
from symbolic_models.api.question import Question
from symbolic_models.base.deadline import overtime
from symbolic_models.formula.nodes import Name
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.archetypes.discovery import FEWEST_ROWS, FoundArchetypes, Settings, find_archetypes
from symbolic_models.numeric.categories.classifying import Reason
from symbolic_models.numeric.labels import Labels, commonest
from symbolic_models.numeric.measurements import element_at, new_values
from symbolic_models.universe.protocol import Element
from symbolic_models.views.blocks import Block
from symbolic_models.views.discover import archetype_blocks
from symbolic_models.views.frames import column_series

if TYPE_CHECKING:
    import networkx as nx

_OWN_KEYS = ("row", "model", "projection", "label", "reason")


class Archetype(Model):
    """Level 1 is the finest. `projection` is the real row that stands for it, and `centre` is the archetype itself."""

    level: int
    parent: str | None
    projection: Element
    centre: dict[str, float]


class Archetypes(Discovery):
    """`levels` counts the archetypes of every level, those too many to be models included."""

    _found: FoundArchetypes
    _labels: Labels | None
    _recall: tuple[str, ...]
    features: list[str]
    levels: list[int]
    radius: float
    bound: float
    sampled: int
    incomplete: int
    unknown: int

    def _predictions(self, rows: KnowledgeBase) -> list[Prediction]:
        found = self._found
        values = new_values(rows, found.measured.features, range(len(found.measured.features)))
        names = column_series(rows.values(Name(found.feature))).to_list()
        projections = {each.name: each.projection for each in self.models}
        columns = {"model": names, "projection": list(map(projections.get, names))}
        wanted: dict[str, Labels | str] = {} if self._labels is None else {"label": self._labels}
        wanted |= {f"recalled {name}" if name in _OWN_KEYS else name: name for name in self._recall}
        for key, part in wanted.items():
            columns[key] = [name and value for name, value in zip(names, found.recalled(part, values), strict=True)]
        unsure = [any(cell is None for cell in cells) for cells in zip(*columns.values(), strict=True)]
        reasons = np.where(np.isfinite(values).all(axis=1), "unknown", str(Reason.MISSING)).tolist()
        return numbered(rows, columns | {"reason": [r if u else None for r, u in zip(reasons, unsure, strict=True)]})

    def _own_blocks(self, limit: int) -> Iterator[Block]:
        return archetype_blocks(self._found, self._labels, self._question.show, limit)

    def _graph(self) -> nx.DiGraph:
        from symbolic_models.views.discover_graphs import archetype_graph

        return archetype_graph(self._found, self._labels, self._question.show)


def archetypes(
    question: Question,
    labels: Labels | None,
    choice: Choice,
    limit: int | None,
    *,
    recall: tuple[str, ...] = (),
    reach: float = Settings.reach,
    unscaled: bool = False,
    max_models: int = Settings.max_models,
    sample: int = Settings.sample,
    seed: int | None = None,
) -> Archetypes:
    check_count("max-models", max_models, 1)
    check_count("sample", sample, FEWEST_ROWS)
    found = find_archetypes(question.kb, choice, Settings(reach, bool(unscaled), max_models, sample, seed))
    question, measured = replace(question, kb=found.kb), found.measured
    models = []
    with overtime():
        for each in found.archetypes:
            label, purity = commonest(labels, each.concept.dataset)
            centre = (float(f"{value:.8g}") for value in each.centre)
            models.append(
                Archetype(
                    **common_keys(question, each.concept),
                    features=list(measured.features),
                    label=label,
                    purity=purity,
                    level=each.level,
                    parent=each.parent,
                    projection=element_at(found.kb, each.position),
                    centre=dict(zip(measured.features, centre, strict=True)),
                )
            )
    return Archetypes(
        question,
        limit,
        kind="archetypes",
        models=models,
        elements=found.kb.scope.count,
        label=labels.title if labels else None,
        left_out=dict(measured.left_out),
        complete=all(each.formula is not None for each in models),
        predictions=None,
        _found=found,
        _labels=labels,
        _recall=recall,
        features=list(measured.features),
        levels=found.column.sizes,
        radius=found.radius,
        bound=found.bound,
        sampled=len(measured.training),
        incomplete=measured.incomplete,
        unknown=found.unknown,
    )
