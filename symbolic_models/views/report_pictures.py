"""The two graphs of a report, cut to what a page can show legibly."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any

from symbolic_models.base.errors import Undecided
from symbolic_models.base.wording import counted
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.views.graph_files import graph_svg
from symbolic_models.views.report_markup import Markup, joined, remark, tag

if TYPE_CHECKING:
    import networkx as nx

_HIERARCHY_NODES = 36
_NETWORK_NODES = 18
_NETWORK_LINKS = 30


def network_graph(kb: KnowledgeBase, network: Any) -> nx.Graph:
    """The weight of a link is the number of elements that its ends share."""
    import networkx as nx

    graph = nx.Graph(title="Shared elements", noun=kb.universe.noun)
    if len(network.strongest) < network.links:
        graph.graph["note"] = f"These are the {len(network.strongest):,} closest of {network.links:,} links."
    for name, count in network.nodes.items():
        graph.add_node(name, kind="dataset" if name.strip("`") in kb.datasets else "model", formula=name, count=count)
    graph.add_edges_from((k.first, k.second, {"weight": k.shared, "score": k.score}) for k in network.strongest)
    return graph


def network_picture(kb: KnowledgeBase, network: Any) -> Markup:
    """The closest links, as far as their ends fit."""
    whole = network_graph(kb, network)
    part = type(whole)(noun=kb.universe.noun)
    for link in network.strongest:
        ends = link.first, link.second
        if len({*part, *ends}) <= _NETWORK_NODES and part.number_of_edges() < _NETWORK_LINKS:
            part.add_nodes_from((end, whole.nodes[end]) for end in ends)
            part.add_edge(*ends, weight=link.shared)
    cut = f"The picture shows {part.number_of_edges():,} of {network.links:,} links; --use and --ignore narrow them."
    return _figure(part, cut if part.number_of_edges() < network.links else None)


def hierarchy_picture(whole: nx.DiGraph) -> Markup:
    """The largest sets that contain another, each with some of those directly within it."""
    import networkx as nx

    related = [node for node, degree in whole.degree if degree]
    kept = dict.fromkeys(related)
    if len(related) > _HIERARCHY_NODES:
        kept = {}
        for upper in sorted(related, key=lambda node: -whole.nodes[node]["count"]):
            lowers = sorted(whole.predecessors(upper), key=lambda node: -whole.nodes[node]["count"])
            if lowers and len(family := kept | dict.fromkeys([upper, *islice(lowers, 4)])) <= _HIERARCHY_NODES:
                kept = family
    part = nx.DiGraph(noun=whole.graph["noun"])
    part.add_nodes_from((node, whole.nodes[node]) for node in kept)
    part.add_edges_from(edge for edge in whole.edges(kept) if edge[1] in kept)
    widest = max(map(len, nx.topological_generations(part.reverse())), default=0)
    part.graph["direction"] = "left" if widest > 6 else "up"
    cut = (
        f"The picture shows {len(kept):,} of the {counted(len(related), 'set')} that have an inclusion; "
        "--use and --ignore narrow them, and the command hierarchy lists them all."
    )
    return _figure(part, cut if len(kept) < len(related) else None)


def _figure(graph: nx.Graph, cut: str | None) -> Markup:
    if not graph:
        return Markup()
    try:
        return joined([tag("figure", Markup(graph_svg(graph))), remark(cut)])
    except Undecided as error:
        return joined([remark(f"The picture is missing, as {error.message}; narrow it with --use or --ignore.")])
