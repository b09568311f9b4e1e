"""`discover taxonomy`: a tree of classes that grows by competition."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from symbolic_models.api.bounds import check_count
from symbolic_models.api.discover_result import Discovery, Model, Prediction, common_keys, numbered
from symbolic_models.api.formula import Formula
from symbolic_models.api.question import Question
from symbolic_models.api.sources import mask_of
from symbolic_models.base.deadline import overtime
from symbolic_models.formula.nodes import Missing, Name
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.labels import Labels, commonest
from symbolic_models.numeric.taxonomy.discovery import FoundTaxonomy, find_taxonomy
from symbolic_models.numeric.taxonomy.growth import Competition
from symbolic_models.views.blocks import Block
from symbolic_models.views.discover import taxonomy_blocks

if TYPE_CHECKING:
    import networkx as nx

DEFAULT_BUDGET = 9


class Taxon(Model):
    """A leaf. `path` is its definition, and `state` is "live", "blocked" or "saturated"."""

    path: Formula
    depth: int
    frequency: float
    state: str


class Taxonomy(Discovery):
    """The `models` are the leaves, which partition the elements. The graph has the classes above them too."""

    _found: FoundTaxonomy
    modules: int
    conditions: int
    purity: float | None

    def _predictions(self, rows: KnowledgeBase) -> list[Prediction]:
        anywhere = replace(rows, condition=None)
        leaves, unsure = np.full(rows.universe.size, -1), np.zeros(rows.universe.size, bool)
        for place, (model, leaf) in enumerate(zip(self.models, self._found.concepts, strict=True)):
            inside = mask_of(rows, anywhere.extension(Name(model.name)))
            leaves[inside] = place
            for feature in (name for name in model.features if not self._found.can_label(leaf, name)):
                unsure |= inside & mask_of(rows, anywhere.extension(Missing(Name(feature))))
        models = [None if leaf < 0 else self.models[leaf] for leaf in leaves.tolist()]
        reasons = np.where(leaves < 0, "missing or unseen value", np.where(unsure, "missing value", "")).tolist()
        columns = {
            "model": [each and each.name for each in models],
            "label": [None if why or not each else each.label for each, why in zip(models, reasons, strict=True)],
            "reason": [why or None for why in reasons],
        }
        return numbered(rows, columns)

    def _own_blocks(self, limit: int) -> Iterator[Block]:
        return taxonomy_blocks(self._found, self._question.show, limit)

    def _graph(self) -> nx.DiGraph:
        from symbolic_models.views.discover_graphs import taxonomy_graph

        return taxonomy_graph(self._found, self._question.show)


def taxonomy(
    question: Question,
    labels: Labels | None,
    choice: Choice,
    limit: int | None,
    *,
    budget: int = DEFAULT_BUDGET,
    gamma: float = Competition.gamma,
    delta: float = Competition.delta,
    blocking: float = Competition.blocking,
    seed: int = 0,
) -> Taxonomy:
    check_count("budget", budget)
    found = find_taxonomy(question.kb, labels, choice, Competition(budget, gamma, delta, blocking, seed))
    question, kb, tree = replace(question, kb=found.kb), found.kb, found.taxonomy
    models = []
    with overtime():
        for leaf, concept in found.leaves.items():
            label, purity = commonest(labels, concept.dataset)
            path = question.formula(kb.models[concept.name].body)
            models.append(
                Taxon(
                    **common_keys(question, concept),
                    features=path.features,
                    label=label,
                    purity=purity,
                    path=path,
                    depth=len(tree.taxa[leaf].path),
                    frequency=concept.dataset.count / kb.scope.count,
                    state=str(tree.taxa[leaf].state),
                )
            )
    return Taxonomy(
        question,
        limit,
        kind="taxonomy",
        models=models,
        elements=kb.scope.count,
        label=labels.title if labels else None,
        left_out=dict(found.conditions.left_out),
        complete=tree.complete,
        predictions=None,
        _found=found,
        modules=tree.modules,
        conditions=len(found.conditions),
        purity=round(tree.purity, 12) if labels else None,
    )
