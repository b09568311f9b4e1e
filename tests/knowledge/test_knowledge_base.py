"""Scopes, pairings, growth and other rows."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.loading import from_rules, load
from symbolic_models.readers.source import read_table
from tests.knowledge.bases import RULES, count, members, shipped

SEEDLING = {
    "name": "Tidereed",
    "habitat": "shore",
    "height": None,
    "leaf span": 2.5,
    "flowers": "yes",
    "evergreen": "no",
    "first seen": "2024-02-01",
}


def test_a_scope_narrows_counts_but_not_meanings():
    kb = shipped("numbers").where("n <= 11").where("n > 2")
    assert members(kb, "twin_prime") == [3, 5, 7, 11]  # 13 is out of scope, and still 11's twin
    assert members(kb, "not prime") == [4, 6, 8, 9, 10]
    assert to_text(kb.exportable(kb.parse("ω2"))) == "n <= 11 and n > 2 and n % 2 == 0"
    assert count(shipped("numbers"), "true") == 19


def test_a_scope_guards_a_division():
    assert members(shipped("numbers").where("n != 7"), "1 / (n - 7) >= 0.5") == [8, 9]


def test_models_with_one_extension_are_one_pairing():
    kb = shipped("numbers").with_model("even", "n % 2 < 1").with_dataset("both", "seen and prime")
    found = {pairing.names: pairing for pairing in kb.with_dataset("odd", "not ω2").pairings()}
    assert found["multiple_of(2)", "even", "ω2"].extension.count == 10
    assert [names for names, pairing in found.items() if pairing.unexplained] == [("seen",), ("both",)]


def test_families_over_each_kind_of_domain():
    kb = from_rules(
        """universe n in 1..4
feature top = 3
model small: n < 3
model between(a, b) for a in 1..top, b in a + 1..top: a <= n <= b
model above(p) for p in small: n > p
model loose(k): n > k
model side(on) for on in bool: small iff on"""
    )
    assert " ".join(map(to_text, kb.instances())) == (
        "small between(1, 2) between(1, 3) between(2, 3) above(1) above(2) side(false) side(true)"
    )


def test_names_features_and_kinds():
    kb = shipped("numbers")
    twin = kb.parse("twin_prime")
    assert kb.names_in(twin) == ("twin_prime", "prime", "n", "divisors")
    assert kb.features_of(kb.parse("prime")) == ("divisors",)
    assert kb.features_of(kb.parse("prime"), measured=True) == ("n",)
    assert [kb.kind(kb.parse(each)) for each in ("divisors", "n / 2", "ω2")] == [Kind.INTEGER, Kind.REAL, Kind.BOOLEAN]
    assert kb.values(kb.parse("divisors")).values[:5].tolist() == [2, 2, 3, 2, 4]
    assert to_text(kb.definition(kb.parse("multiple_of(7)"))) == "n % 7 == 0"
    assert kb.definition(kb.parse("n")) is None


def test_a_value_that_no_row_has_is_noted():
    kb = shipped("plants")
    assert kb.unseen_values(kb.parse('habitat in {"Dune", "marsh"}')) == [
        'no row has habitat "Dune"; did you mean "dune"?'
    ]
    assert kb.unseen_values(kb.parse('grows_in("dune") or self == "Owlfern"')) == []


def test_new_elements_break_pairings_and_theorems():
    kb = from_rules("universe n in 3..8\nmodel odd: n % 2 == 1\ndataset primes = {3, 5, 7}\ntheorem few: n < 9")
    grown = kb.with_elements([9])
    assert grown.changes.broken_pairings == (("odd", "primes"),)
    assert grown.changes.broken_theorems == ("few",)
    assert (kb.scope.count, grown.scope.count) == (6, 7)
    assert not kb.with_elements([2]).changes


def test_a_new_model_explains_a_dataset():
    kb = shipped("numbers").with_model("middling", "ω2 and 8 <= n <= 14", gloss="is middling")
    assert kb.changes.formed_pairings == (("middling", "seen"),)
    assert "middling" not in shipped("numbers").models
    assert kb.with_theorem("wrong", "seen ⊆ prime").changes.broken_theorems == ("wrong",)


def test_new_rows_are_typed_as_the_old():
    kb = shipped("plants").with_elements([SEEDLING])
    assert kb.changes.broken_theorems == ("heights_are_known",)
    assert members(kb, 'habitat == "shore" and flowers and recent and `leaf span` < 3') == ["Tidereed"]
    assert members(kb, "overshadowed") == members(shipped("plants"), "overshadowed")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({**SEEDLING, "name": "Owlfern"}, "Owlfern"),
        ({"name": "X"}, "`habitat`"),
        ({**SEEDLING, "height": "big"}, "height"),
    ],
)
def test_a_new_row_that_does_not_fit_is_refused(row, words):
    with pytest.raises(InputError, match=words):
        shipped("plants").with_elements([row])


def test_new_members_of_sets():
    kb = load({"a": ["x", "y"], "b": ["x", "y"]}).with_elements({"b": ["z"]})
    assert kb.changes.broken_pairings == (("a", "b"),)
    assert members(kb, "b except a") == ["z"]


def test_building_from_python():
    kb = (
        load(pl.DataFrame({"id": ["a", "b", "c"], "x": [2, 4, 9]}), key="id")
        .with_feature("half", "x / 2")
        .with_model("over", "half > k", parameters={"k": range(1, 3)})
        .with_dataset("ends", np.array([True, False, True]))
        .with_relation("next", [("a", "b"), ("b", "c")])
        .with_relation("smaller", "a.x < b.x")
    )
    assert list(map(to_text, kb.instances())) == ["over(1)", "over(2)"]
    assert members(kb, 'reachable("a", self, via=next) and ends') == ["c"]
    assert members(kb, 'smaller(self, "c")') == ["a", "b"]
    for name, formula, words in [("half", "x > 1", "in use"), ("loop", "not loop", "cycle"), ("m", "x", "condition")]:
        with pytest.raises(InputError, match=words):
            kb.with_model(name, formula)


def test_a_long_listing():
    chosen = list(range(3, 1000, 7))
    kb = from_rules("universe n in 1..1000").with_dataset("d", set(chosen))
    assert members(kb, "d") == chosen
    assert members(kb, "n + 1 in d") == [each - 1 for each in chosen]


def test_the_same_definitions_over_other_rows():
    kb = shipped("plants").over(read_table(pl.DataFrame({"height": [5, 500]})))
    assert members(kb, "tall") == [2]
    with pytest.raises(InputError, match="leaf span"):
        members(kb, "spreading")
    with pytest.raises(InputError, match="key column"):
        members(kb, "eaten_by_snails")
    keyed = shipped("plants").over(read_table(pl.DataFrame({"name": ["New", "Mothbell"]})))
    assert members(keyed, "eaten_by_snails") == ["Mothbell"]


def test_threads_share_one_knowledge_base():
    texts = [f"multiple_of({k}) or twin_prime" for k in range(2, 21)] * 3
    kb = load(RULES / "numbers.rules")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: members(kb, text), texts))
    assert found == [members(shipped("numbers"), text) for text in texts]
