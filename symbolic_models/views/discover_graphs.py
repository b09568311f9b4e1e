"""The hierarchies of discovered models, and the network of the features."""

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np

from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.numeric.archetypes.discovery import FoundArchetypes
from symbolic_models.numeric.categories.discovery import FoundCategories
from symbolic_models.numeric.categories.network import COMMUNITY_CUT
from symbolic_models.numeric.concepts import Concept
from symbolic_models.numeric.labels import Labels
from symbolic_models.numeric.measurements import element_at
from symbolic_models.numeric.taxonomy.discovery import FoundTaxonomy
from symbolic_models.numeric.taxonomy.growth import State
from symbolic_models.views.blocks import cell_text
from symbolic_models.views.discover import Show, majority_text

_ROOT = "(all)"  # no model's name has brackets


def _rooted(kb: KnowledgeBase, title: str, **attributes: Any) -> nx.DiGraph:
    graph = nx.DiGraph(title=title, noun=kb.universe.noun, **attributes)
    graph.add_node(_ROOT, kind="answer", label=kb.name or "everything", count=kb.scope.count)
    return graph


def _add(graph: nx.DiGraph, parent: Hashable, concept: Concept, show: Show, details: list[str]) -> None:
    attributes: dict[str, Any] = {"label": concept.name}
    if concept.formula is not None and concept.score is not None:
        text, exact = show(concept.formula), concept.score == 1
        attributes = {"title": concept.name, "label": text if exact else f"≈ {text}", "formula": text}
        details = details if exact else [*details, f"score {min(concept.score, 0.99):.2f}"]
    detail = {"detail": "; ".join(filter(None, details))} if any(details) else {}
    graph.add_node(concept.name, kind="model", count=concept.dataset.count, **attributes, **detail)
    graph.add_edge(parent, concept.name)


def category_graph(found: FoundCategories, labels: Labels, show: Show) -> nx.DiGraph:
    """The tree of the classes. Under each class are its categories, each under the smallest one that holds it."""
    note = "Classes branch by the distance between their means. A category lies inside the one that points to it."
    graph = _rooted(found.kb, f"Major categories of {found.label}", note=note, narrow="lower --order")
    sizes = {value: dataset.count for value, dataset in zip(labels.classes, labels.datasets, strict=True)}
    groups = [[value] for value in found.classes]
    merges = found.analysis.class_tree[:, :2].astype(int).tolist()
    for left, right in merges:
        groups.append(groups[left] + groups[right])
    nodes = [f"({', '.join(map(cell_text, group))})" for group in groups[:-1]]
    nodes = [f"class {each}" for each in nodes] + [_ROOT]
    for place in reversed(range(len(found.classes), len(groups))):
        for child in merges[place - len(found.classes)]:
            kind, count = (
                "dataset" if len(groups[child]) == 1 else "formula",
                sum(map(sizes.__getitem__, groups[child])),
            )
            graph.add_node(nodes[child], kind=kind, label=", ".join(map(cell_text, groups[child])), count=count)
            graph.add_edge(nodes[place], nodes[child])
    categories = found.analysis.categories
    for place in sorted(range(len(categories)), key=lambda place: -len(categories[place].rows)):
        category, parent = categories[place], found.parents[place]
        above = nodes[category.label] if parent is None else found.concepts[parent].name
        _add(graph, above, found.concepts[place], show, [f"reliability {1 - category.overlap:.3f}"])
    return graph


def feature_graph(found: FoundCategories) -> nx.Graph:
    """An edge joins two features whose mutual conditional entropy is at most the cut between communities."""
    network, names = found.analysis.network, found.measured.features
    note = "Mutual conditional entropy: 0 is redundant, 1 is independent."
    graph = nx.Graph(title="The feature network", note=note, narrow="choose fewer features with --use")
    for number, community in enumerate(network.communities, 1):
        graph.add_nodes_from(found.named(community), kind="feature", community=number, detail=f"community {number}")
    for one, other in np.argwhere(np.triu(network.entropies <= COMMUNITY_CUT, 1)).tolist():
        entropy = float(network.entropies[one, other])
        graph.add_edge(names[one], names[other], entropy=entropy, weight=1 - entropy, label=f"{entropy:.2f}")
    return graph


def archetype_graph(found: FoundArchetypes, labels: Labels | None, show: Show) -> nx.DiGraph:
    graph = _rooted(found.kb, "Archetypes", narrow="lower --max-models")
    for each in found.archetypes:
        typical = f"typical: {found.kb.universe.noun} {cell_text(element_at(found.kb, each.position))}"
        _add(graph, each.parent or _ROOT, each.concept, show, [typical, *majority_text(labels, each.concept)])
    return graph


def taxonomy_graph(found: FoundTaxonomy, show: Show) -> nx.DiGraph:
    """Each box has the one condition that its module adds."""
    graph, taxa = _rooted(found.kb, "Taxonomy", narrow="lower --budget"), found.taxonomy.taxa
    nodes = [found.leaves[place].name if place in found.leaves else f"({place})" for place in range(len(taxa))]
    nodes[0] = _ROOT
    for place, taxon in enumerate(taxa):
        for child in taxon.children:
            attributes = {"kind": "condition", "label": show(found.steps[child]), "state": str(taxa[child].state)}
            if (leaf := found.leaves.get(child)) is not None and leaf.formula is not None:
                details = [*majority_text(found.labels, leaf), *["blocked"] * (taxa[child].state is State.BLOCKED)]
                attributes |= {"kind": "model", "title": leaf.name, "formula": show(leaf.formula)}
                attributes |= {"detail": "; ".join(filter(None, details))} if any(details) else {}
            graph.add_node(nodes[child], count=found.counts[child], **attributes)
            graph.add_edge(nodes[place], nodes[child])
    return graph
