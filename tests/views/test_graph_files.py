"""Graphs in each format: whole, legible, and with users' text left as text."""

import html
import re
from xml.etree import ElementTree

import networkx as nx
import pytest

from symbolic_models.base import limits
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.views import graph_files
from symbolic_models.views.graph_dot import to_dot
from symbolic_models.views.graph_files import check_graph_path, graph_svg, write_graph
from symbolic_models.views.graph_style import MOST_LINES, direction_of, wrapped

SVG = "{http://www.w3.org/2000/svg}"
ODD_TEXTS = [
    "<script>alert(1)</script>",
    'say "hi"',
    r"\N \G \n \l \\ end" + "\\",
    "<b>",
    "&amp; &#60; &nbsp;",
    'x"] --> y["z',
    "]]> -- <!-- -->",
    "]",
    "%%{init}%% #35; `*a*` $$x$$",
    "<title>n0</title>",
    "ω2 ∩ (a ∪ b)ᶜ",
]


def odd_graph():
    graph = nx.DiGraph(title=ODD_TEXTS[0], note=ODD_TEXTS[2])
    for text in ODD_TEXTS:
        graph.add_node(text, kind="model", formula=text)
        graph.add_edge("root", text, label=text)
    return graph


def texts_in(svg, tag="text"):
    return [element.text for element in ElementTree.fromstring(svg).iter(SVG + tag)]


def test_users_text_stays_text_in_a_picture():
    svg = graph_svg(odd_graph())
    shown = texts_in(svg)
    assert all(shown.count(text) >= 2 for text in ODD_TEXTS)
    assert set(texts_in(svg, "title")) == {"root", *ODD_TEXTS}
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "g", "title", "text", "path", "polygon"}
    assert " id=" not in svg


def test_users_text_stays_text_in_mermaid(tmp_path):
    write_graph(odd_graph(), tmp_path / "g.mmd")
    labels = re.findall(r'^  n\d+\("(.*)"\)$', (tmp_path / "g.mmd").read_text(encoding="utf-8"), re.MULTILINE)
    assert not any(set(label) & set('<>"`&%$[]\\*') for label in labels)
    assert {html.unescape(re.sub(r"#(\d+);", r"&#\1;", label)) for label in labels} == {"root", *ODD_TEXTS}


def test_graphml_keeps_text_and_exact_counts(tmp_path):
    graph = odd_graph()
    graph.add_node("root", count=2**64 + 1, features=("a", "b"), detail=None)
    graph.add_node("bell\x07\x00", count=3)
    write_graph(graph, tmp_path / "g.graphml")
    read = {data["label"]: data for _, data in nx.read_graphml(tmp_path / "g.graphml").nodes(data=True)}
    assert set(read) == {"root", r"bell\x07\x00", *ODD_TEXTS}
    assert read["root"] == {"label": "root", "count": str(2**64 + 1), "features": "a, b"}


def test_counts_are_shown_with_separators_and_control_characters_as_escapes():
    graph = nx.DiGraph(noun="row")
    graph.add_node("a\x00\nb", count=10_691, title="target")
    assert texts_in(graph_svg(graph)) == ["target", r"a\x00\nb", "10,691 rows"]


def test_png_and_dot(tmp_path):
    import pygraphviz

    write_graph(odd_graph(), tmp_path / "g.PNG")
    write_graph(odd_graph(), tmp_path / "g.dot")
    assert (tmp_path / "g.PNG").read_bytes().startswith(b"\x89PNG")
    assert pygraphviz.AGraph(str(tmp_path / "g.dot")).number_of_edges() == len(ODD_TEXTS)


def test_a_network_draws_heavier_edges_thicker():
    graph = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": 10})])
    edges = [g for g in ElementTree.fromstring(graph_svg(graph)).iter(SVG + "g") if g.get("class") == "edge"]
    thin, thick = (float(edge.find(SVG + "path").get("stroke-width")) for edge in edges)
    assert thin < thick


def test_an_empty_graph_is_drawn():
    assert texts_in(graph_svg(nx.DiGraph())) == []


def test_a_large_picture_is_cut_with_a_note_but_graphml_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_NODES", 5)
    graph = nx.path_graph(1200, nx.DiGraph)
    graph.graph["narrow"] = "raise --min-support"
    note = write_graph(graph, tmp_path / "g.svg")
    assert "5 of 1,200 nodes" in note
    assert "raise --min-support" in note
    assert " ".join(texts_in((tmp_path / "g.svg").read_text(encoding="utf-8"))) == f"{note} 0 1 2 3 4"
    assert write_graph(graph, tmp_path / "g.graphml") is None
    assert len(nx.read_graphml(tmp_path / "g.graphml")) == 1200


def test_a_layout_that_runs_out_of_time_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr(graph_files, "LEAST_LAYOUT_SECONDS", 0.001)
    monkeypatch.setattr(graph_files, "DEFAULT_TIME_LIMIT", 0)
    (tmp_path / "g.svg").write_text("old")
    with pytest.raises(Undecided, match="not laid out"):
        write_graph(odd_graph(), tmp_path / "g.svg")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [("g.jpg", ".svg, .png"), ("g", "format"), ("nowhere/g.svg", "no folder"), ("d.svg", "a folder")]
)
def test_a_wrong_path_is_refused(tmp_path, name, cause):
    (tmp_path / "d.svg").mkdir()
    with pytest.raises(InputError, match=cause):
        check_graph_path(tmp_path / name)


def test_long_labels_wrap_evenly_and_end():
    assert wrapped("alpha beta gamma delta epsilon zeta") == ["alpha beta gamma", "delta epsilon zeta"]
    assert len(wrapped("word " * 1000)) == MOST_LINES
    assert wrapped("word " * 1000)[-1].endswith("…")
    assert wrapped("x" * 1000)[-1].endswith("…")


def test_a_wide_graph_runs_left_to_right_unless_told():
    wide = nx.DiGraph([("root", leaf) for leaf in range(12)])
    assert direction_of(wide) == "LR"
    wide.graph["direction"] = "up"
    assert direction_of(wide) == "BT"


@pytest.mark.parametrize(("parts", "in_a_grid"), [(100, False), (400, True)])
def test_very_many_unconnected_parts_stand_in_a_grid(parts, in_a_grid):
    graph = nx.DiGraph([(f"small {each}", f"large {each}") for each in range(parts)], packed=True)
    assert ("packmode=array" in to_dot(graph)) == in_a_grid
    assert f"large {parts - 1}<" in graph_svg(graph)
