"""A graph as a Mermaid flowchart, which Markdown pages can show."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from symbolic_models.views.graph_style import EDGE, STYLES, box_of, captions, direction_of, wrapped

if TYPE_CHECKING:
    import networkx as nx

# What Mermaid, its Markdown or HTML could act on. It uses ﬂ and ¶ as marks of its own.
_ACTIVE = re.compile(r"""["#$%&*:;<>@\[\\\]`{|}~ﬂ¶]|^[-+=]|(?<![^\W_])_|_(?![^\W_])|(?<=\d)[.)](?= |$)""")


def to_mermaid(graph: nx.Graph) -> str:
    names = {node: f"n{number}" for number, node in enumerate(graph)}
    lines = [f"flowchart {direction_of(graph)}"]
    if heading := wrapped(graph.graph.get("title") or "", 80) + captions(graph):
        lines += [f'heading["{_text(heading)}"]', "style heading fill:none,stroke:none"]
    of_kind: dict[str, list[str]] = {}
    for node, name in names.items():
        box = box_of(graph, node)
        parts = [_text(box.title, "<b>{}</b>"), _text(box.label), _text(box.small, "<i>{}</i>")]
        text = "<br>".join(filter(None, parts)) or " "
        lines.append(f'{name}("{text}")' if STYLES[box.kind].rounded else f'{name}["{text}"]')
        of_kind.setdefault(box.kind, []).append(name)
    for source, target, data in graph.edges(data=True):
        plain, dashed = ("-->", "-.->") if graph.is_directed() else ("---", "-.-")
        label = _text(wrapped(data.get("label", "")))
        link = (dashed if data.get("kind") == "reads" else plain) + (f'|"{label}"|' if label else "")
        lines.append(f"{names[source]} {link} {names[target]}")
    for kind, members in of_kind.items():
        style = STYLES[kind]
        lines.append(f"classDef {kind} fill:{style.fill},stroke:{style.border},color:{style.ink}")
        lines.append(f"class {','.join(members)} {kind}")
    if graph.number_of_edges():
        lines.append(f"linkStyle default stroke:{EDGE},stroke-width:1px")
    return "\n  ".join(lines) + "\n"


def _text(lines: list[str], form: str = "{}") -> str:
    return "<br>".join(form.format(_ACTIVE.sub(lambda found: f"#{ord(found[0])};", line)) for line in lines)
