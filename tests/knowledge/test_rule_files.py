"""The shipped rule files against known figures, and files of each kind that the manual describes."""

import math

import pytest

from symbolic_models.knowledge.loading import from_rules, load
from tests.knowledge.bases import RULES, check_theorems, count, members, mistakes, shipped


@pytest.mark.parametrize("name", ["numbers", "lattice", "plants", "family", "queens", "pigeons"])
def test_every_shipped_theorem_holds_and_none_for_want_of_cases(name):
    assert {(proof.verdict, proof.notes) for proof in check_theorems(shipped(name))} == {("proved", ())}


def test_numbers():
    kb = shipped("numbers")
    assert members(kb, "prime") == [2, 3, 5, 7, 11, 13, 17, 19]
    assert members(kb, "twin_prime") == [3, 5, 7, 11, 13, 17, 19]
    assert members(kb, "perfect") == [6]
    assert members(kb, "ω2 ∩ ω7") == [14]


def test_the_three_by_three_figures():
    kb = shipped("lattice")
    assert [count(kb, each) for each in ("links_corners", "links_diagonally", "connected")] == [51, 92, 218]
    assert [count(kb, f"links_corners and points == {p}") for p in range(6)] == [0, 0, 0, 0, 0, 6]
    assert members(kb, "links_corners and has_points(5)") == members(kb, "shortest_paths")
    assert members(kb, "links_diagonally and points <= 3") == ["100/010/001"]
    assert [count(kb, f"has_points({p})") for p in range(10)] == [math.comb(9, p) for p in range(10)]


def test_thin_against_its_definition():
    def is_thin(pattern):
        points = {(r, c) for r, row in enumerate(pattern.split("/")) for c, cell in enumerate(row) if cell == "1"}
        return points and all(sum(math.dist(a, b) == 1 for b in points) in (1, 2) for a in points)

    kb = shipped("lattice")
    assert members(kb, "thin") == list(filter(is_thin, members(kb, "true")))


# OEIS A069343 and A059525
LINKED = [3, 51, 3828, 1225194, 1636193228, 9009490924794, 203037531986079710]
CONNECTED = [13, 218, 11506, 2301877, 1732082741, 4872949974666, 51016818604894742]


@pytest.mark.parametrize(("side", "linked", "connected"), list(zip(range(2, 9), LINKED, CONNECTED, strict=True)))
def test_the_lattice_models_on_other_grids(side, linked, connected):
    kb = from_rules(f'universe g in grid({side}, {side})\ninclude "lattice_models.rules"', RULES)
    assert (count(kb, "links_corners"), count(kb, "connected")) == (linked, connected)


def test_a_pattern_is_compared_with_others():
    covers_a_path = "any(all(g[c] for c in cells if p[c]) for p in shortest_paths)"
    assert members(shipped("lattice"), covers_a_path) == members(shipped("lattice"), "links_corners")


def test_queens_and_pigeons():
    assert count(shipped("queens"), "solution") == 92
    assert [count(shipped("pigeons"), f"housed({p}) and private") for p in (6, 7)] == [720, 0]


def test_plants_and_gods():
    plants, gods = shipped("plants"), shipped("family")
    assert members(plants, "tallest_around") == ["Lanternwood", "Silver whistle", "Glass cactus"]
    assert members(plants, "any(shades(p, self) for p in universe) and not overshadowed") == ["Glass cactus"]
    assert members(gods, 'descends_from("Coeus")') == ["Leto", "Apollo", "Artemis"]
    assert members(gods, 'sibling(self, "Ares")') == ["Apollo", "Artemis", "Hebe", "Persephone"]
    assert members(gods, "only_child") == ["Gaia", "Leto", "Triton"]


def test_a_product_of_several_domains():
    kb = from_rules(
        'universe x in -1..2**2, colour in {"red", "green"}, lit in bool\ndataset one = {(-1, "red", true)}'
    )
    assert kb.scope.count == 24
    assert members(kb, 'x < 0 and colour == "red" and lit') == members(kb, "one") == [(-1, "red", True)]


def test_a_set_family_with_a_background(tmp_path):
    (tmp_path / "sets.gmt").write_text("left\t\ta\tb\nright\t\tb\tc\n")
    (tmp_path / "all.txt").write_text("a\nb\nc\nd\n")
    kb = from_rules('universe sets("sets.gmt", background="all.txt")\nmodel neither: not (left or right)', tmp_path)
    assert [node.name for node in kb.instances()] == ["left", "right", "neither"]
    assert members(kb, "neither") == ["d"]
    assert members(kb, '{"a", "stranger"}') == ["a"]
    assert '"stranger"' in kb.unseen_values(kb.parse('{"a", "stranger"}'))[0]


def test_a_file_with_no_universe_is_over_free_variables():
    kb = from_rules("model both(x): x and rain\ntheorem: both(wet) implies rain")
    assert list(kb.features) == ["rain", "wet"]
    assert check_theorems(kb)[0].verdict == "proved"


@pytest.mark.parametrize("text", ["model even: n % 2 == 0", (RULES / "lattice_models.rules").read_text()])
def test_a_file_that_needs_a_universe_says_so(text):
    (error,) = mistakes(text)
    assert "include this file in one that has it" in error.hint


def test_includes_are_relative_to_their_file_and_read_once(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/base.rules").write_text("model even: n % 2 == 0")
    (tmp_path / "lib/left.rules").write_text('include "base.rules"\nmodel odd: not even')
    (tmp_path / "main.rules").write_text(
        'universe n in 1..4\ninclude "lib/left.rules"\ninclude "lib/../lib/base.rules"'
    )
    assert list(load(tmp_path / "main.rules").models) == ["even", "odd"]


def test_an_include_cycle_is_shown(tmp_path):
    (tmp_path / "a.rules").write_text('include "b.rules"')
    (tmp_path / "b.rules").write_text('include "a.rules"')
    (error,) = mistakes('universe n in 1..4\ninclude "a.rules"', tmp_path)
    assert error.message.replace(f"{tmp_path}/", "").endswith("a.rules -> b.rules -> a.rules")


def test_a_file_as_an_editor_saves_it(tmp_path):
    (tmp_path / "w.rules").write_bytes(
        "universe n in 1..4\r\nmodel é:\r\n\t“is big”\r\n\tn > 2\r\n".encode("utf-8-sig")
    )
    assert members(load(tmp_path / "w.rules"), "é") == [3, 4]


def test_a_relation_names_a_key_that_the_table_lacks(tmp_path):
    (tmp_path / "links.csv").write_text("above,below\nOwlfern,Mothbel\n")
    universe = f'universe table("{RULES / "plants.csv"}", key="name")\n'
    (error,) = mistakes(universe + 'relation r = table("links.csv")\nmodel m: r(self, self)', tmp_path)
    assert '"Mothbel"' in error.message
    assert "Mothbell" in error.hint
    assert error.span.line == 2
