"""`law` as users call it: on tables with odd names and gaps, with its exports, pictures and saved rules."""

import json
import sqlite3

import numpy as np
import polars as pl
import pytest
import sympy

import symbolic_models as sm
from symbolic_models.base.deadline import current_deadline
from tests.shared_data import shared


def products(**more):
    a, b = np.mgrid[1:6, 1:6].reshape(2, -1)
    return pl.DataFrame({"a": a, "b": b, "y": 3 + 2 * a * b} | more)


def test_the_equation_is_shown_in_the_original_units(cli, tmp_path):
    products().write_csv(path := tmp_path / "t.csv")
    assert "y = 3 + 2*a*b\n" in cli("law", "y", path).out
    answer = json.loads(cli("law", "y", path, "--json").out)
    assert (answer["equation"], answer["terms"], answer["error"]) == ("3 + 2*a*b", 1, 0)


@pytest.mark.parametrize("options", [{}, {"use": "distance_from_sun"}, {"missing": "Unknown*,Unknown"}])
def test_keplers_exponent(options):
    found = sm.law("orbital_period", shared("tables/planets.csv"), **options)
    base, exponent = found.to_sympy().as_coeff_Mul()[1].as_base_exp()
    assert (base.name, float(exponent), found.elements) == ("distance_from_sun", pytest.approx(1.5, abs=0.01), 9)


def test_noise_gets_the_constant_in_words():
    found = sm.law("x4", np.random.default_rng(0).normal(10, 1, size=(100, 5)))
    assert (found.terms, float(found.equation)) == (0, pytest.approx(10, abs=0.3))
    assert "No law found" in str(found)


@pytest.mark.parametrize(
    "name", ["S", "E", "I", "lambda", "gamma", "log", "Symbol", "max", "mass (kg)", "2x", "µ", "it's", "a-b", "$x^$"]
)
def test_sympy_reads_any_name_as_a_symbol(name):
    found = sm.law("y", products().rename({"a": name}), method="combi")
    assert sympy.sympify(found.equation) == found.to_sympy() == 3 + 2 * sympy.Symbol(name) * sympy.Symbol("b")


@pytest.mark.parametrize("options", [{}, {"family": "log-log"}, {"family": "ratio"}, {"method": "neurons"}])
def test_every_form_of_a_law_gives_the_same_numbers(options):
    random = np.random.default_rng(0)
    a, b, kind = random.integers(1, 9, 40), random.uniform(1, 3, 40), random.choice(["p", "q", "r"], 40)
    y = (a / b + 1) ** 2 * np.where(kind == "p", 2, 1) * random.lognormal(0, 0.02, 40)
    frame = pl.DataFrame({"a": a, "b": b, "kind": kind, "y": y})
    found = sm.law("y", frame, use="a,b,kind", **options)
    predicted = found.predict(frame.drop("y"))
    assert "kind" in found.features

    first = {"a": a[0], "b": b[0]} | {f'kind == "{value}"': int(kind[0] == value) for value in "pqr"}
    at_first = {sympy.Symbol(name): value for name, value in first.items()}
    assert float(sympy.sympify(found.equation).subs(at_first)) == pytest.approx(predicted[0])
    kb = found.to_knowledge("fit")
    assert kb.values("fit").to_numpy() == pytest.approx(predicted)
    database = sqlite3.connect(":memory:")
    database.execute("create table t (a integer, b real, kind text, y real)")
    database.executemany("insert into t values (?, ?, ?, ?)", frame.rows())
    assert [row[0] for row in database.execute(f"select {found.to_sql()} from t")] == pytest.approx(predicted)
    database.close()


def test_exports_include_the_scope():
    assert str(sm.law("y", products(), where="a > 1", format="sql")).startswith('CASE WHEN "a" > 1 THEN 3 + 2 * ')
    assert str(sm.law("y", products(), where="a > 1", format="latex")).endswith(r"\text{where } a > 1")


def test_what_is_left_out_is_counted_and_named():
    frame = products(same=7.5, word="w", rare=[1.5, 2.5] + [None] * 23).with_columns(
        a=pl.when(pl.int_range(25) == 0).then(None).otherwise("a"),
        y=pl.when(pl.int_range(25) == 1).then(float("inf")).otherwise("y"),
    )
    found = sm.law("y", frame)
    assert (found.equation, found.elements, found.incomplete) == ("3 + 2*a*b", 23, 2)
    assert found.left_out == {"word": "text", "rare": "missing in too many rows", "same": "constant"}
    assert np.isnan(found.predict(frame)).tolist() == [True] + [False] * 24


def test_a_needed_column_stays_despite_its_gaps():
    frame = products().with_columns(a=pl.when(pl.int_range(25) % 3 > 0).then("a"))
    assert sm.law("y", frame).equation == "3 + 2*a*b"


def test_a_constant_target_and_a_rule_file():
    assert "is constant" in str(sm.law("y", products(y=2.5)))
    found = sm.law("t", "universe n in 1..30\nfeature t = sum(k for k in 1..n)\nfeature double = 2 * t")
    assert (found.equation, found.predict({"n": [100]}).tolist()) == ("0.5*n + 0.5*n**2", [5050])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (products(y="word"), {}, "the target y is text"),
        (products().head(4), {}, "too few rows"),
        (products(a=5, b="word"), {}, r"no other numeric column.*b \(text\)"),
        (products(), {"use": "aa"}, "no column `aa`"),
        (products(), {"criterion": "pres"}, "did you mean `press`"),
        (products(), {"max_terms": 0}, "from 1 up"),
        (products(), {"degree": 99}, "at most 10"),
        (products(y=np.arange(-5, 20)), {"family": "log-y"}, "above 0"),
        (products(), {"plot": "law.gif"}, r"\.png"),
        (products(), {"output": "law.csv"}, r"\.rules"),
        (products(), {"save": "fit"}, "add --output"),
        (products(), {"save": "a", "output": "law.rules"}, "is taken"),
        (products(), {"output": "law.rules", "tolerance": "wide"}, "such as 5%"),
        (products(), {"output": "law.rules", "method": "analogs"}, "no single equation"),
        (products(), {"rows": {"a": [1]}}, "`b`"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(frame, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sm.InputError, match=message):
        sm.law("y", frame, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["nucleus", "analogs"])
def test_local_methods_predict_rows(method):
    found = sm.law("y", products(), method=method, rows={"a": [2, None], "b": [3, 1]})
    assert (found.equation, found.predictions) == (None, [pytest.approx(15), None])


def test_a_saved_law_tells_its_exceptions(tmp_path):
    frame = products().with_columns(y=pl.when(a=3, b=3).then(30).when(a=1, b=1).then(None).otherwise("y"))
    frame.write_csv(tmp_path / "t.csv")
    sm.law("y", tmp_path / "t.csv", output=(rules := tmp_path / "t.rules"), tolerance=2)
    assert (sm.select("breaks_y_law", rules).members, sm.select("obeys_y_law", rules).count) == ([13], 23)
    rules.write_text(before := f"# A remark\n{rules.read_text()}")
    sm.law("y", rules, use="a,b", where="obeys_y_law", save="better")
    assert rules.read_text().startswith(before)
    assert sm.select("breaks_better", rules).members == [13]


def test_a_saved_law_survives_large_integers():
    a, b = np.random.default_rng(0).integers(10**9, 9 * 10**9, (2, 30))
    found = sm.law("y", {"a": a, "b": b, "y": 2.0 * a * a * b})
    assert sm.select("obeys_y_law", found.to_knowledge()).count == 30


def test_pictures_keep_names_as_text_and_are_the_same_each_time(tmp_path):
    found = sm.law(r"$\frac$", products().rename({"y": r"$\frac$"}), plot=tmp_path / "1.svg")
    found.plot(tmp_path / "2.svg")
    assert r">$\frac$<" in (tmp_path / "1.svg").read_text()
    assert (tmp_path / "1.svg").read_bytes() == (tmp_path / "2.svg").read_bytes()
    found.plot(tmp_path / "3.pdf")
    assert (tmp_path / "3.pdf").read_bytes().startswith(b"%PDF")
    assert set(found.graph.edges) == {("answer: law", "a * b"), ("a * b", "feature: a"), ("a * b", "feature: b")}


def test_a_row_with_a_missing_category_neither_obeys_nor_breaks():
    frame = products(kind=[None] + ["p", "q"] * 12).with_columns(y=pl.col("y") + 5 * pl.col("kind").eq_missing("p"))
    kb = sm.law("y", frame, use="a,b,kind").to_knowledge()
    assert (sm.select("obeys_y_law", kb).count, sm.select("breaks_y_law", kb).count) == (24, 0)


def test_its_own_inputs_may_say_where_a_law_fails(cli, tmp_path):
    x = np.arange(1, 101)
    table = pl.DataFrame({"x": x, "law": x % 3, "y": 2 * x + 30 * (x > 96)})
    table.write_csv(path := tmp_path / "t.csv")
    answer = json.loads(cli("law", "y", path, "--degree", "1", "--explain", "--tolerance", "15", "--json").out)
    assert (answer["tolerance"], answer["failures"]["formula"], answer["failures"]["tp"]) == ("±15", "x > 96", 4)
    assert sm.law("y", table, degree=1).explain(15, ignore="x", max_size=2).features in ([], ["law"])


def test_a_balance_of_zero_makes_combined_the_regularity():
    def laws(**options):
        tables = (np.random.default_rng(seed).normal(size=(60, 4)) for seed in range(4))
        return [sm.law("x0", each, method="combi", **options).equation for each in tables]

    assert (
        laws(criterion="combined", balance=0) == laws(criterion="regularity") != laws(criterion="combined", balance=1)
    )
    with pytest.raises(sm.InputError, match="--criterion combined"):
        laws(balance=0.5)


def test_a_law_cut_short_is_still_saved(tmp_path):
    class Stopper:
        def note(self, text):
            pass

        def progress(self, label, share):
            if label.startswith("measuring"):
                current_deadline().interrupt()

    products().write_csv(source := tmp_path / "t.csv")
    found = sm.law("y", source, output=tmp_path / "t.rules", explain=True, listener=Stopper())
    assert (found.equation, found.complete) == ("3 + 2*a*b", False)
    assert sm.select("obeys_y_law", tmp_path / "t.rules").count == 25
