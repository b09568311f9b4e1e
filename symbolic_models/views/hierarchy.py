"""The view of `hierarchy`: an indented outline, and the Hasse diagram."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from symbolic_models.base.wording import counted
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import Call, Name
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.hierarchy import Inclusions, abstraction_levels
from symbolic_models.views.blocks import Block, Paragraph, Table, shortened
from symbolic_models.views.words import Show, left_out_lines

if TYPE_CHECKING:
    import networkx as nx

_DEEPEST_INDENT = 8
_LONGEST_CELL = 64
_CROWDED = 60  # nodes


@dataclass(frozen=True)
class Entry:
    """A node of the hierarchy, described by its first name."""

    names: list[str]
    count: int
    size: int  # the leaves of its definition
    features: list[str]
    level: int
    unexplained: bool
    kind: str


def entries_of(kb: KnowledgeBase, found: Inclusions, show: Show) -> list[Entry]:
    levels, entries = abstraction_levels(kb), []
    for group in found.groups:
        first = group.nodes[0]
        name = first.name if isinstance(first, Name | Call) else ""
        definition = kb.definition(first)
        listing = all(isinstance(n, Name) and n.name in kb.datasets and kb.meaning.listings(n) for n in group.nodes)
        kind = "dataset" if name in kb.datasets else "model" if name in levels else "condition"
        leaves, features = size(first if definition is None else definition), list(kb.features_of(first))
        entries.append(
            Entry([*map(show, group.nodes)], group.count, leaves, features, levels.get(name, 1), listing, kind)
        )
    return entries


def hierarchy_blocks(
    kb: KnowledgeBase, found: Inclusions, entries: Sequence[Entry], limit: int | None
) -> Iterator[Block]:
    noun, names = kb.universe.noun, sum(len(entry.names) for entry in entries)
    if not entries:
        yield Paragraph("There are no models, datasets or conditions to order.", *left_out_lines(found.left_out))
        return
    lines = [
        f"{counted(names, 'name')} for {counted(len(entries), 'different set')} of {counted(kb.scope.count, noun)}, "
        f"with {counted(len(found.edges), 'direct inclusion')}.",
        *(["Each is indented under the smallest set that contains it."] if found.edges else []),
    ]
    yield Paragraph(*lines, *left_out_lines(found.left_out))

    rows = []
    for index, depth, others in islice(_outline(len(entries), found.edges), limit):
        entry = entries[index]
        label = " ≡ ".join(entry.names[:4]) + (" ≡ …" if len(entry.names) > 4 else "")
        also = _few([entries[each].names[0] for each in others])
        described = [entry.size, entry.level, _few(entry.features)] if kb.definitions else []
        label = "· " * depth + shortened(label, _LONGEST_CELL) + (" (unexplained)" if entry.unexplained else "")
        rows.append([label, f"{entry.count:,}", *described, shortened(also, _LONGEST_CELL)])
    header = ["model", f"{noun}s", *(["size", "level", "features"] if kb.definitions else []), "also within"]
    if not any(row[-1] for row in rows):
        header, rows = header[:-1], [row[:-1] for row in rows]
    if rows:
        yield Table(header, rows)
    if len(rows) < len(entries):
        more = len(entries) - len(rows)
        yield Paragraph(f"and {more:,} more; --limit sets how many are listed, and --use and --ignore narrow them")


def _few(names: Sequence[str]) -> str:
    """With commas alone, as `and` would read as a formula."""
    return ", ".join(names[:3]) + (f", {len(names) - 3:,} more" if len(names) > 3 else "")


def _outline(count: int, edges: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int, list[int]]]:
    """Each node once, with its indent and the parents that this does not show. Those with no edge come last."""
    parents: list[list[int]] = [[] for _ in range(count)]
    children: list[list[int]] = [[] for _ in range(count)]
    for lower, upper in edges:
        if not parents[lower]:
            children[upper].append(lower)
        parents[lower].append(upper)
    related = {upper for _, upper in edges}
    roots = sorted((node for node in range(count) if not parents[node]), key=lambda node: node not in related)
    pending = [(root, 0) for root in reversed(roots)]
    while pending:
        node, depth = pending.pop()
        yield node, min(depth, _DEEPEST_INDENT), parents[node][depth <= _DEEPEST_INDENT :]
        pending += ((child, depth + 1) for child in reversed(children[node]))


def hierarchy_graph(kb: KnowledgeBase, found: Inclusions, entries: Sequence[Entry]) -> nx.DiGraph:
    """An edge leads from a set to one that contains it."""
    import networkx as nx

    graph = nx.DiGraph(title="Which models contain which", noun=kb.universe.noun)
    graph.graph["note"] = "An arrow leads to a set that contains this one."
    for index, _, _ in _outline(len(entries), found.edges):
        entry = entries[index]
        reads = f"; reads {_few(entry.features)}" if entry.features else ""
        graph.add_node(
            entry.names[0],
            kind=entry.kind,
            label=" ≡ ".join(entry.names),
            detail="unexplained" if entry.unexplained else f"level {entry.level}{reads}" if kb.definitions else "",
            formula=entry.names[0],
            count=entry.count,
            size=entry.size,
            level=entry.level,
            features=entry.features,
        )
    graph.add_edges_from((entries[lower].names[0], entries[upper].names[0]) for lower, upper in found.edges)
    graph.graph["direction"] = direction_for(graph)
    graph.graph["packed"] = len(graph) > _CROWDED
    return graph


def direction_for(graph: nx.DiGraph) -> str:
    """Larger sets stand above, as is the custom, or to the left where the picture would be too wide to read."""
    import networkx as nx

    return "left" if max(map(len, nx.topological_generations(graph.reverse(copy=False))), default=0) > 12 else "up"


def legible(graph: nx.DiGraph) -> nx.DiGraph:
    """A crowded hierarchy without the nodes that have no edge, unless none has one."""
    alone = [node for node, degree in graph.degree if not degree]
    if len(graph) <= _CROWDED or len(alone) in (0, len(graph)):
        return graph
    part = graph.copy()
    part.remove_nodes_from(alone)
    part.graph["note"] += f" Not drawn: {counted(len(alone), 'set')} with no inclusion; a .graphml file has them all."
    return part
