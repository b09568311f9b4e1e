"""Options mean one thing, and answers say no more than is true."""

import json
import re
import shlex
from importlib import import_module

import pytest

import symbolic_models as sm

SPRING = {"load": [kg / 2 for kg in range(1, 81)], "stretch": [kg + 9 * (kg > 76) for kg in range(1, 81)]}
TEN = "universe n in 1..10\nmodel big: n > 8\n"


def test_a_number_with_two_meanings_is_refused():
    with pytest.raises(sm.InputError, match="one element or all"):
        sm.theorems(TEN, min_support=1.0)
    with pytest.raises(sm.InputError, match="share or a distance"):
        sm.law("stretch", SPRING, explain=True, tolerance=0.05)
    assert [sm.hierarchy(TEN, concepts=True, min_support=s).min_support for s in (1, "100%", 0.25)] == [1, 10, 3]


def test_a_law_says_its_tolerance_and_blames_no_column():
    found = sm.law("stretch", SPRING, degree=1, explain=True, tolerance="+-4")
    assert "±4 in the units of stretch" in str(found)
    assert found.failures.exact
    assert "determines" not in str(found) + found.to_json()
    assert sm.law("stretch", SPRING, degree=1, explain=True, tolerance="+-0.5").tolerance == "±0.5"


def test_a_tolerated_proof_is_not_exact():
    loose, strict = (sm.prove(text, TEN, tolerance="20%") for text in ("n > 1", "n > 0"))
    assert (loose.verdict, loose.exact, loose.tolerance, strict.exact) == ("proved", False, 0.2, True)
    assert loose.scope == "fails for 1 of the 10 numbers (10%), within the tolerance of 20%"
    assert not sm.prove("n > 1", TEN).exact


def test_explain_saves_from_a_table_and_marks_an_approximate_root(cli, scratch):
    target = 'species == "Chinstrap"'
    options = ["--max-size", "2", "--threshold", "99%", "--output", "a.rules", "--json"]
    answer = json.loads(cli("explain", target, "penguins.csv", *options).out)
    assert sm.select("answer", "a.rules").count == answer["tp"] + answer["fp"] == 69
    root = sm.explain(target, "penguins.csv", max_size=2).graph.nodes[f"answer: {target}"]
    assert (root["title"], root["detail"]) == (f"≈ {target}", "score 0.957 against the target's 68 rows")
    assert sm.explain({"top": "{9, 10}"}, TEN).graph.nodes["answer: top"]["title"] == "top"
    queried = sm.run(TEN + "explain {1, 3, 5, 6, 9, 10, 7}\n")
    roots = [each["title"] for each in queried.graph.nodes.values() if each["kind"] == "answer"]
    assert [title.startswith("≈") for title in roots] == [not queried[0].exact]


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_a_knowledge_base_takes_text_and_shows_its_datasets(engine):
    kb = sm.load(TEN, engine=engine)
    assert list(kb.extension("big")) == [9, 10]
    assert kb.features_of("big") == ("n",)
    assert repr(kb.pairings()[0]) == "<Pairing big: <Dataset {9, 10}, 2 of 10 numbers>>"


def test_no_option_is_ignored(cli, scratch):
    with pytest.raises(sm.InputError, match="no format"):
        sm.hierarchy(TEN, format="sql")
    with pytest.raises(sm.InputError, match="no set notation"):
        sm.law("stretch", SPRING, sets=True)
    assert len(json.loads(cli("select", "true", "penguins.csv", "--limit", "all", "--json").out)["members"]) == 344


def test_each_direction_of_an_equivalence_has_its_own_words(scratch):
    found = sm.theorems("rules/numbers.rules", min_support=3)
    texts = {each.text for each in found.theorems if each.kind == "equivalence"}
    assert [text[:3] for text in texts] == ["if ", "if "]
    assert str(found).count("if and only if") == 1


def test_no_summary_is_cut(cli):
    assert "..." not in cli("--help").out


@pytest.mark.parametrize("verb", sm.VERBS)
def test_examples_read_only_files_that_are_there(verb, scratch):
    for example in import_module(f"symbolic_models.cli.{verb}").command.examples:
        words = shlex.split(re.sub(r"--(output|graph|plot) \S+", "", example))
        assert [w for w in words if re.search(r"\.(csv|rules|gmt|txt)$", w) and not (scratch / w).exists()] == []


RATIO = "universe n in -20..20\nfeature ratio = 60 / n\n"


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_where_guards_a_feature(engine):
    options = {"where": "n != 0", "engine": engine}
    assert sm.select("ratio > 20", RATIO, **options).count == 2
    assert "ratio" not in sm.features("n > 3", RATIO, **options).left_out
    assert "ratio" in sm.features("n > 3", RATIO, engine=engine).left_out


def test_a_feature_that_fails_on_a_row_is_used_where_it_does_not(cli, scratch):
    (scratch / "g.csv").write_text("a,b,y\n" + "".join(f"{a},{b},{a > 3 * b}\n" for a in range(20) for b in range(5)))
    (scratch / "g.rules").write_text('universe table("g.csv")\nfeature ratio = a / b\n')
    assert str(sm.explain("y", "g.rules", where="b != 0").formula) == "ratio > 3"
    assert "--where" in cli("explain", "y", "g.rules").err
    shown = cli("select", "b == 0 or ratio > 18", "g.rules", "--limit", "1")
    assert (shown.status, shown.out.splitlines()[3].split()) == (0, ["1", "0", "0", "False"])


def test_what_has_no_effect_is_noted(cli, scratch):
    assert "no workbook" in cli("select", "year > 2008", "penguins.csv", "--sheet", "2").err
    assert "sex is missing" in "".join(cli("select", 'sex == ""', "penguins.csv")[1:])
    (scratch / "ten.rules").write_text(TEN)
    assert "1 listed element that --where excludes" in cli("explain", "{1, 9, 10}", "ten.rules", "--where", "n > 1").err


def test_weights_of_any_size_count_by_their_ratios():
    table = {"x": [1, 2, 3, 4, 5, 6], "y": [False, True, False, True, True, True]}
    small, huge = (
        sm.explain("y", table | {"w": [unit * w for w in (1, 1, 9, 1, 1, 1)]}, weights="w", max_size=1)
        for unit in (1, 1e300)
    )
    assert str(huge.formula) == str(small.formula) == "x != 3"
    assert [huge.score, small.score] == pytest.approx([0.8, 0.8])


def test_a_report_outlives_a_query_past_a_limit(cli, scratch, monkeypatch):
    monkeypatch.setattr("symbolic_models.base.limits.UNKNOWNS", 1)
    (scratch / "ten.rules").write_text(TEN + "solve ?a ∪ ?b ≡ big\n")
    assert cli("report", "ten.rules", "--output", "r.html").status == 0
    assert "past the limit of 1" in (scratch / "r.html").read_text()


def test_a_feature_that_overflows_keeps_its_own_hint():
    with pytest.raises(sm.InputError, match=r"multiply by 1\.0"):
        sm.load("universe n in 1..10\nfeature huge = n ** 30\n").values("huge")
