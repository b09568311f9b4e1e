"""The measures of `report` against their definitions, and its page."""

import json
import math
import os
import random
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser
from itertools import combinations

import networkx as nx
import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.base import limits
from symbolic_models.reasoning.measures import malleability

HOSTILE = '<script>document.title="x"</script><img src=x onerror=alert(1)></style></title>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("graph", "expected"),
    [(nx.star_graph(3), 1), (nx.cycle_graph(4), 1), (nx.path_graph(4), 1.8899), (nx.path_graph(5), 2)],
)
def test_known_malleabilities(graph, expected):
    assert malleability(list(graph.edges)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_malleability_agrees_with_deleting_each_edge(seed):
    graph = nx.gnm_random_graph(9, seed + 1, seed)
    results = Counter(tuple(sorted(d for _, d in nx.restricted_view(graph, [], [e]).degree)) for e in graph.edges)
    entropy = -sum(n / results.total() * math.log(n / results.total()) for n in results.values())
    assert malleability(list(graph.edges)) == pytest.approx(math.exp(entropy))


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
@pytest.mark.parametrize("seed", range(3))
def test_the_measures_agree_with_their_definitions(engine, seed):
    chance = random.Random(seed)
    sets = {f"m{size}": set(chance.sample(range(20), size)) for size in chance.sample(range(1, 20), 9)}
    lines = (f"model {name}: n in {members}" for name, members in sets.items())
    report = sm.report("\n".join(["universe n in 0..19", *lines]), engine=engine)
    assert {str(m.formula): m.generality for m in report.models} == {name: len(s) / 20 for name, s in sets.items()}
    shared = {(a, b): len(sets[a] & sets[b]) for a, b in combinations(sets, 2) if sets[a] & sets[b]}
    assert {(link.first, link.second): link.shared for link in report.network.strongest} == shared
    assert {frozenset(ends): w for *ends, w in report.graph.edges(data="weight")} == {
        frozenset(ends): w for ends, w in shared.items()
    }
    satisfied = [sum(n in each for each in sets.values()) for n in range(20)]
    assert {each.models: each.elements for each in report.satisfied} == Counter(satisfied)
    assert all(satisfied[each.example] == each.models for each in report.satisfied)


def test_counts_past_64_bits_stay_exact():
    report = sm.report("universe g in grid(9, 9)\nmodel a: g[1, 1]\nmodel b: g[9, 9]")
    assert report.network.strongest[0].shared == 2**79
    assert report.malleability == {"network": 1, "hierarchy": None}


def test_the_page_of_a_rule_file(scratch, cli):
    done = cli("report", "rules/numbers.rules", "--output", "numbers.html", "--json")
    assert (
        done.status == 0 and [each["answer"]["verdict"] for each in json.loads(done.out)["declared"]] == ["proved"] * 3
    )
    page = Page((scratch / "numbers.html").read_text(encoding="utf-8"))
    for words in ("n is a twin prime", "No model explains seen", "theorem six", "twin_prime implies prime", "solve ?ω"):
        assert words in page.text
    assert page.tags["svg"] == 2
    assert all(value.startswith("#") for name, value in page.attributes if name.endswith(("href", "src")))
    assert cli("report", "penguins.csv", "--output", "penguins.pdf").status == 2


@pytest.fixture(scope="module")
def hostile_page():
    frame = pl.DataFrame({HOSTILE: [HOSTILE, "b", "c"] * 2, "k": [True, False, False, True, True, False]})
    kb = sm.load(frame).with_model(f"{HOSTILE}1", "k", HOSTILE).with_model(f"{HOSTILE}2", f'`{HOSTILE}` != "c"')
    return sm.report(kb.with_theorem(HOSTILE, "k", HOSTILE)).html


def test_names_stay_text(hostile_page):
    page = Page(hostile_page)
    assert HOSTILE in page.text and page.tags["svg"] == 2
    assert not page.tags["script"] and not page.tags["img"] and page.tags["style"] == 1


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no browser")
def test_names_stay_text_in_a_browser(hostile_page, tmp_path):
    (tmp_path / "page.html").write_text(hostile_page, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "page.html").as_uri()]
    page = Page(subprocess.run(command, capture_output=True, timeout=120, check=True).stdout.decode())
    assert HOSTILE in page.text and not page.tags["script"] and not page.tags["img"]


def test_large_parts_are_cut_with_a_note(monkeypatch):
    monkeypatch.setattr(limits, "NETWORK_MODELS", 5)
    report = sm.report("universe n in 1..60\nmodel above(k) for k in 1..50: n > k\nmodel even: n % 2 == 0", limit=4)
    assert "even" in [m.formula for m in report.models] and len(report.models) == 4
    assert "4 of 51" in report.notes["models"] and "46 models" in report.notes["network"]
    assert "sets that have an inclusion; --use" in report.html


def test_the_page_is_written_when_time_runs_out(scratch):
    report = sm.report(sm.load("rules/numbers.rules"), output="late.html", time_limit=1e-6)
    assert report.hierarchy is None and report.network is None
    text = Page((scratch / "late.html").read_text(encoding="utf-8")).text
    assert "n is prime" in text and "not counted" in text and "share of the time ran out" in text


def test_a_cut_list_of_theorems_is_no_count(scratch, monkeypatch):
    assert "theorems discovered" in str(sm.report("rules/numbers.rules"))
    monkeypatch.setattr("symbolic_models.api.theorems._DEFAULT_LIMIT", 5)
    summary = str(sm.report("rules/numbers.rules"))
    assert "5+" in summary and "the list is cut" in summary and "theorems discovered" not in summary
