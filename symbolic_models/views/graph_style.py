"""What every drawing of a graph shares: the palette, the lines of text in a box, and the cut of a large graph."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbolic_models.base import limits
from symbolic_models.base.wording import counted
from symbolic_models.views.blocks import printable

if TYPE_CHECKING:
    import networkx as nx

LINE_WIDTH = 34
WIDER_LINES = {"answer": 60, "formula": 46}
MOST_LINES = 6
WIDEST_ROW = 7  # boxes side by side; a wider graph is drawn from left to right
INK, FAINT_INK, EDGE = "#1b2733", "#55626f", "#8593a0"

_BEFORE_CONNECTIVE = re.compile(r" (?=(?:and|or|xor|implies|iff|for|[∩∪⊕→↔≡⊆≈]) )")


@dataclass(frozen=True)
class Style:
    fill: str
    border: str
    ink: str = INK
    faint_ink: str = FAINT_INK
    rounded: bool = True


# Tints of Okabe and Ito's blue, orange and green, which stay apart under the common kinds of colour blindness.
STYLES = {
    "answer": Style("#0b5c91", "#0b5c91", "#ffffff", "#d9ebf7"),
    "formula": Style("#ffffff", "#8593a0"),
    "condition": Style("#f1f4f7", "#8593a0"),
    "model": Style("#e0f0fa", "#3d8fc4"),
    "dataset": Style("#dcf2ea", "#009e73"),
    "feature": Style("#fdf0d5", "#d99400", rounded=False),
}


@dataclass(frozen=True)
class Box:
    """A node as it is drawn: a bold title, the label, and small print."""

    kind: str
    title: list[str]
    label: list[str]
    small: list[str]


def visible(text: object) -> str:
    """The text with its control characters written as escapes."""
    return printable(str(text))


def wrapped(text: object, width: int = LINE_WIDTH) -> list[str]:
    """A few lines that start at connectives where they can. What does not fit ends in an ellipsis."""
    lines: list[str] = []
    for piece in _BEFORE_CONNECTIVE.split(visible(text)[: 2 * width * MOST_LINES]):
        # A piece that opens a bracket starts a line, or it would seem to belong with the piece before.
        joins = lines and len(lines[-1]) + len(piece) < width and piece.count("(") <= piece.count(")")
        if joins or (lines and len(str(text)) <= width):
            lines[-1] += f" {piece}"
        else:
            lines += _even_lines(piece, width)
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], f"{lines[MOST_LINES - 1]} …"]


def _even_lines(text: str, width: int) -> list[str]:
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    longest_word = max(map(len, text.split()), default=0)
    for narrower in range(max(longest_word, width // 2), width) if len(lines) > 1 else ():
        if len(even := textwrap.wrap(text, narrower, break_on_hyphens=False)) == len(lines):
            return even
    return lines


def box_of(graph: nx.Graph, node: Hashable) -> Box:
    data: Mapping[str, Any] = graph.nodes[node]
    small = wrapped(data.get("detail") or "", LINE_WIDTH + 6)
    if data.get("count") is not None:
        small.append(visible(counted(data["count"], graph.graph.get("noun", "element"))))
    kind = data["kind"] if data.get("kind") in STYLES else "formula"
    width = WIDER_LINES.get(kind, LINE_WIDTH)
    return Box(kind, wrapped(data.get("title") or "", width), wrapped(data.get("label", node), width), small)


def captions(graph: nx.Graph) -> list[str]:
    """The note that stands above a picture, in lines."""
    return textwrap.wrap(visible(graph.graph.get("note") or ""), 3 * LINE_WIDTH, break_on_hyphens=False)


def direction_of(graph: nx.Graph) -> str:
    """Where the edges point, in the letters that Graphviz and Mermaid share."""
    asked = graph.graph.get("direction")
    if asked is not None:
        return {"down": "TB", "up": "BT", "right": "LR", "left": "RL"}[asked]
    return "LR" if max(Counter(layers_of(graph).values()).values(), default=0) > WIDEST_ROW else "TB"


def layers_of(graph: nx.Graph) -> dict[Hashable, int]:
    """How far each node is from the roots. A graph that is undirected or has a cycle gives nothing."""
    import networkx as nx

    if not nx.is_directed_acyclic_graph(graph):
        return {}
    return {node: depth for depth, layer in enumerate(nx.topological_generations(graph)) for node in layer}


def cut_to_size(graph: nx.Graph) -> tuple[nx.Graph, str | None]:
    """The first nodes and the heaviest edges that a picture can hold, and a note if that is not all."""
    if len(graph) <= limits.PICTURE_NODES and graph.number_of_edges() <= limits.PICTURE_EDGES:
        return graph, None
    part = type(graph)()
    part.add_nodes_from(list(graph.nodes(data=True))[: limits.PICTURE_NODES])
    edges = [edge for edge in graph.edges(list(part), data=True) if edge[1] in part]
    edges.sort(key=lambda edge: -edge[2].get("weight", 1))
    part.add_edges_from(edges[: limits.PICTURE_EDGES])
    narrow = graph.graph.get("narrow", "narrow it with --use, --ignore or --where")
    shown = f"{len(part):,} of {counted(len(graph), 'node')}"
    if graph.number_of_edges():
        shown += f" and {part.number_of_edges():,} of {counted(graph.number_of_edges(), 'edge')}"
    note = f"The picture shows {shown}; {narrow}, or write a .graphml file, which holds them all."
    part.graph.update(graph.graph, note=f"{graph.graph.get('note') or ''} {note}".strip())
    return part, note
