"""A graph in Graphviz's DOT language. Users' text goes only into HTML-like labels, so one escape covers it."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from symbolic_models.views.graph_style import (
    EDGE,
    FAINT_INK,
    INK,
    STYLES,
    Box,
    box_of,
    captions,
    direction_of,
    layers_of,
    wrapped,
)

if TYPE_CHECKING:
    import networkx as nx

# The first three have the same widths, so an SVG laid out on one machine fits its boxes on another.
FONT = "Arial,Liberation Sans,Helvetica,DejaVu Sans,sans-serif"
QUICK_LAYOUT_FROM = 300  # edges
MOST_LAYERS_CROSSED = 10_000  # by all edges together; `dot` places a hidden node at each crossing
MOST_INTERLOCKED = 150  # unconnected parts; more stand in a grid, as fitting them together takes many seconds
THICKEST_EDGE = 4.0
_GAP = '<tr><td height="10"></td></tr>'


def to_dot(graph: nx.Graph) -> str:
    """Node number i is called `ni`."""
    names = {node: f"n{number}" for number, node in enumerate(graph)}
    keyword, arrow = ("digraph", "->") if graph.is_directed() else ("graph", "--")
    heaviest = max((weight for *_, weight in graph.edges(data="weight", default=0)), default=0)
    lines = [
        f"{keyword} {{",
        f"graph [{_settings(graph)}]",
        f'node [shape=box, fontname="{FONT}", margin="0.13,0.06", width=0.4, height=0.3, penwidth=1.1]',
        f'edge [color="{EDGE}", fontname="{FONT}", arrowsize=0.65]',
        *(f"{name} [{_node(box_of(graph, node))}]" for node, name in names.items()),
        *(f"{names[a]} {arrow} {names[b]} [{_edge(data, heaviest)}]" for a, b, data in graph.edges(data=True)),
    ]
    if len(answers := [names[node] for node, kind in graph.nodes(data="kind") if kind == "answer"]) > 1:
        lines.append(f"{{rank=same; {' '.join(answers)}}}")
    return "\n  ".join(lines) + "\n}\n"


def _settings(graph: nx.Graph) -> str:
    settings = [f'fontname="{FONT}", bgcolor=white, pad=0.2, outputorder=edgesfirst']
    crowded = graph.number_of_edges() > QUICK_LAYOUT_FROM
    layer = layers_of(graph)
    if graph.is_directed() and sum(layer.get(b, 0) - layer.get(a, 0) for a, b in graph.edges) <= MOST_LAYERS_CROSSED:
        direction = direction_of(graph)
        gaps = "nodesep=0.25, ranksep=0.42" if direction in ("TB", "BT") else "nodesep=0.14, ranksep=0.6"
        settings.append(f"layout=dot, rankdir={direction}, {gaps}")
        if graph.graph.get("packed"):  # its unconnected parts stand side by side, and not in one long row
            settings.append("pack=16" if _parts(graph) <= MOST_INTERLOCKED else "pack=16, packmode=array")
        if crowded:
            settings.append("splines=line, nslimit=2, nslimit1=2, mclimit=0.2")
    elif crowded:
        settings.append("layout=sfdp, overlap=scale, splines=line")
    else:
        settings.append('layout=neato, overlap=false, sep="+14", splines=true')
    rows = _rows(wrapped(graph.graph.get("title") or "", 80), 14, INK, bold=True) + _rows(
        captions(graph), 10, FAINT_INK
    )
    if rows:
        settings.append(f"labelloc=t, label={_table(rows + _GAP)}")
    return ", ".join(settings)


def _parts(graph: nx.Graph) -> int:
    import networkx as nx

    return int(nx.number_weakly_connected_components(graph))


def _node(box: Box) -> str:
    style = STYLES[box.kind]
    rows = (
        _rows(box.title, 13, style.ink, bold=True)
        + _rows(box.label, 12, style.ink)
        + _rows(box.small, 10, style.faint_ink)
    )
    shape = "filled,rounded" if style.rounded else "filled"
    return f'label={_table(rows)}, style="{shape}", fillcolor="{style.fill}", color="{style.border}"'


def _edge(data: Mapping[str, Any], heaviest: float) -> str:
    settings = []
    if rows := _rows(wrapped(data.get("label", "")), 10, FAINT_INK):
        settings.append(f"label={_table(rows)}")
    if data.get("kind") == "reads":
        settings.append("style=dashed")
    if heaviest > 0 and "weight" in data:
        settings.append(f"penwidth={0.4 + (THICKEST_EDGE - 0.4) * max(data['weight'], 0) / heaviest:.2f}")
    return ", ".join(settings)


def _table(rows: str) -> str:
    return f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>' if rows else '""'


def _rows(lines: Sequence[str], size: int, colour: str, bold: bool = False) -> str:
    # Graphviz expands \N and its kin even in HTML-like labels, and takes a lone ] for the end of a CDATA section.
    texts = [html.escape(line).replace("\\", "\\\\").replace("]", "&#93;") for line in lines]
    texts = [f"<b>{text}</b>" if bold else text for text in texts]
    return "".join(f'<tr><td><font point-size="{size}" color="{colour}">{text}</font></td></tr>' for text in texts)
