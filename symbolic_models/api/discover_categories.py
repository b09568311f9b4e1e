"""`discover categories`: reliable categories of labelled rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from symbolic_models.api.bounds import check_count
from symbolic_models.api.discover_result import Discovery, Model, Prediction, common_keys, numbered
from symbolic_models.api.question import Question
from symbolic_models.base.columns import Value
from symbolic_models.base.deadline import overtime
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.categories.analysis import HIGHEST_ORDER
from symbolic_models.numeric.categories.classifying import classify
from symbolic_models.numeric.categories.discovery import DEFAULT_SAMPLE, FEWEST_ROWS, FoundCategories, find_categories
from symbolic_models.numeric.labels import Labels
from symbolic_models.numeric.measurements import element_at, new_values
from symbolic_models.views.blocks import Block
from symbolic_models.views.discover import category_blocks, nested_classes
from symbolic_models.views.plots import save_figure

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure


class Category(Model):
    """`reliability` is 1 - `overlap`. `counts`, `purity` and `evidence` (G) are of the rows that were learnt from."""

    reliability: float
    overlap: float
    evidence: float
    counts: dict[Value, int]
    parent: str | None  # the smallest category of its class that holds it


class Categories(Discovery):
    """A major category has more `evidence` than the `gate`. `class_tree` nests the closest classes in pairs."""

    _found: FoundCategories
    _labels: Labels
    features: list[str]
    classes: list[Value]
    class_tree: list[Any]
    communities: list[list[str]]
    gate: float
    candidates: int
    covered: int
    sampled: int
    incomplete: int
    contradicted: list[dict[str, Any]]

    @cached_property
    def network(self) -> nx.Graph:
        """The features, joined where they say much about each other."""
        from symbolic_models.views.discover_graphs import feature_graph

        return feature_graph(self._found)

    def plot(self, path: PathLike | None = None) -> Figure:
        """The clustered heat map of rows against categories. With a path, it is also saved as .png, .svg or .pdf."""
        from symbolic_models.views.discover_plot import heat_map

        figure = heat_map(self._found)
        if path is not None:
            save_figure(figure, path)
        return figure

    def _predictions(self, rows: KnowledgeBase) -> list[Prediction]:
        found = self._found
        verdicts = classify(found.analysis, new_values(rows, found.measured.features, found.analysis.used))
        columns = {
            "label": [None if code < 0 else found.classes[code] for code in verdicts.labels.tolist()],
            "support": _rounded(verdicts.support),
            "remoteness": _rounded(verdicts.remoteness),
            "reason": [reason and str(reason) for reason in verdicts.reasons],
        }
        return numbered(rows, columns)

    def _own_blocks(self, limit: int) -> Iterator[Block]:
        return category_blocks(self._found, self._question.show, limit)

    def _graph(self) -> nx.DiGraph:
        from symbolic_models.views.discover_graphs import category_graph

        return category_graph(self._found, self._labels, self._question.show)


def _rounded(values: Any) -> list[float | None]:
    return [value if value == value else None for value in np.round(values, 3).tolist()]


def categories(
    question: Question,
    labels: Labels | None,
    choice: Choice,
    limit: int | None,
    *,
    order: int = HIGHEST_ORDER,
    sample: int = DEFAULT_SAMPLE,
    seed: int = 0,
) -> Categories:
    assert labels is not None
    check_count("order", order, 1)
    check_count("sample", sample, FEWEST_ROWS)
    if order > HIGHEST_ORDER:
        raise InputError(f"a category has at most {HIGHEST_ORDER} features, and the order is {order}")
    found = find_categories(question.kb, labels, choice, order, sample, seed)
    question, analysis, measured = replace(question, kb=found.kb), found.analysis, found.measured
    with overtime():
        models = [
            Category(
                **common_keys(question, concept),
                features=found.named(category.features),
                label=found.classes[category.label],
                purity=float(category.counts.max() / category.counts.sum()),
                reliability=round(1 - category.overlap, 6),
                overlap=category.overlap,
                evidence=round(category.evidence, 4),
                counts=dict(zip(found.classes, category.counts.tolist(), strict=True)),
                parent=None if parent is None else found.concepts[parent].name,
            )
            for category, concept, parent in zip(analysis.categories, found.concepts, found.parents, strict=True)
        ]
    return Categories(
        question,
        limit,
        kind="categories",
        models=models,
        elements=found.kb.scope.count,
        label=labels.title,
        left_out=dict(measured.left_out),
        complete=all(each.formula is not None for each in models),
        predictions=None,
        _found=found,
        _labels=labels,
        features=list(measured.features),
        classes=found.classes,
        class_tree=nested_classes(found),
        communities=[found.named(each) for each in analysis.network.communities],
        gate=round(analysis.gate, 4),
        candidates=analysis.candidates,
        covered=found.covered,
        sampled=len(measured.training),
        incomplete=measured.incomplete,
        contradicted=[
            {"row": element_at(found.kb, position), "label": own, "neighbours": other, "share": share}
            for position, own, other, share in found.contradicted
        ],
    )
