"""A graph as a picture or a file, in the format that the suffix names."""

from __future__ import annotations

import html
import io
import numbers
import re
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbolic_models.base.deadline import DEFAULT_TIME_LIMIT, current_deadline
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.files import PathLike, replacing, writable
from symbolic_models.base.processes import python_running
from symbolic_models.base.wording import listed
from symbolic_models.views.graph_dot import to_dot
from symbolic_models.views.graph_mermaid import to_mermaid
from symbolic_models.views.graph_style import cut_to_size, visible

if TYPE_CHECKING:
    import networkx as nx

PICTURES = (".svg", ".png", ".mmd")
LEAST_LAYOUT_SECONDS = 10.0  # so that a search that used up the time limit still gets its picture
PNG_SETTINGS = "-Gdpi=144 -Gsize=50,50"  # sharp on dense screens, and at most 7,200 pixels a side

_DRAW = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog=graph.graph_attr["layout"], args=sys.argv[2]))
"""


def check_graph_path(path: PathLike) -> None:
    """Refuse a path that `write_graph` could not write, before the work that the graph will show."""
    if Path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"cannot tell a graph format from {path}", hint=f"end it in {listed(list(_WRITERS), 'or')}")
    writable(path)


def write_graph(graph: nx.Graph, path: PathLike) -> str | None:
    """Write the file, whole or not at all. Where a picture had to be cut, return the note that it carries."""
    check_graph_path(path)
    suffix = Path(path).suffix.lower()
    shown, note = cut_to_size(graph) if suffix in PICTURES else (graph, None)
    content = _WRITERS[suffix](shown)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return note


def graph_svg(graph: nx.Graph) -> str:
    """One `<svg>` element with no ids, so that a page may hold several. A node's tooltip is its whole formula."""
    shown, _ = cut_to_size(graph)
    tips = {
        f"n{number}": html.escape(visible(data.get("formula") or data.get("label", node)))
        for number, (node, data) in enumerate(shown.nodes(data=True))
    }
    svg = _draw(shown, "svg").decode()
    svg = re.sub(r"<!--.*?-->\s*", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = re.sub(r'<g id="\w+"', "<g", svg)
    return re.sub("<title>(.*?)</title>", lambda t: f"<title>{tips[t[1]]}</title>" if t[1] in tips else "", svg)


def _draw(graph: nx.Graph, image_format: str, settings: str = "") -> bytes:
    """Graphviz cannot be interrupted, is not thread-safe and writes to standard error, so it gets a process."""
    seconds = max(LEAST_LAYOUT_SECONDS, min(current_deadline().remaining, 10 * DEFAULT_TIME_LIMIT))
    hint = "narrow the graph, or write it as .graphml or .dot"
    try:
        drawn = subprocess.run(
            **python_running(_DRAW, image_format, settings),
            input=to_dot(graph).encode(),
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise Undecided(f"the graph was not laid out within {seconds:.0f} s", hint=hint) from None
    if drawn.returncode or not drawn.stdout:
        cause = drawn.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Undecided(f"Graphviz could not draw the graph ({cause})", hint=hint)
    return drawn.stdout


def _graphml(graph: nx.Graph) -> bytes:
    import networkx as nx

    names = {node: f"n{number}" for number, node in enumerate(graph)}
    plain = nx.DiGraph() if graph.is_directed() else nx.Graph()
    plain.graph.update(_plain(graph.graph))
    plain.add_nodes_from((names[node], _plain({"label": str(node)} | data)) for node, data in graph.nodes(data=True))
    plain.add_edges_from((names[a], names[b], _plain(data)) for a, b, data in graph.edges(data=True))
    # GraphML's integers end at 2^63, and an attribute has one type: past that, all of its values go as digits.
    records = [data for _, data in plain.nodes(data=True)] + [data for *_, data in plain.edges(data=True)]
    huge = {key for data in records for key, value in data.items() if isinstance(value, int) and abs(value) >> 63}
    for data in records:
        data.update({key: str(data[key]) for key in huge & data.keys()})
    content = io.BytesIO()
    nx.write_graphml_xml(plain, content, infer_numeric_types=True)
    return content.getvalue()


def _plain(data: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes as the numbers and text that GraphML can hold."""
    return {
        key: value
        if isinstance(value, numbers.Real)
        else visible(", ".join(map(str, value)) if isinstance(value, list | tuple) else value)
        for key, value in data.items()
        if value is not None
    }


_WRITERS: dict[str, Callable[[nx.Graph], bytes]] = {
    ".svg": lambda graph: graph_svg(graph).encode(),
    ".png": lambda graph: _draw(graph, "png", PNG_SETTINGS),
    ".dot": lambda graph: to_dot(graph).encode(),
    ".graphml": _graphml,
    ".mmd": lambda graph: to_mermaid(graph).encode(),
}
