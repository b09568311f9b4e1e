import copy
import json
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest

import symbolic_models as sm
from symbolic_models.api.record import plain
from symbolic_models.api.verb import verb
from symbolic_models.base.deadline import check_deadline, current_deadline

NUMBERS = """
universe n in 1..12
model even: n % 2 == 0
model twice: any(2 * k == n for k in 1..n)
dataset seen = {3, 4}
"""


def test_select_counts_all_and_lists_some():
    found = sm.select("even", NUMBERS, limit=2, where="n > 2")
    assert (found.count, found.members, found.elements) == (5, [4, 6], 10)
    assert found.to_frame()["n"].to_list() == [4, 6, 8, 10, 12]
    assert json.loads(found.to_json()) == found.to_dict()
    assert found["count"] == 5


def test_counts_are_exact_beyond_floats():
    found = sm.select("not all(g[c] for c in cells)", "universe g in grid(9, 9)", limit=1)
    assert json.loads(found.to_json())["count"] == 2**81 - 1
    with pytest.raises(sm.LimitError, match="too many"):
        found.to_frame()


def test_a_frame_comes_back_in_its_own_library():
    frame = pd.DataFrame({"x": [5, 6, 7]}, index=list("abc"))
    assert sm.select("x > 5", frame).to_frame().equals(frame.loc[["b", "c"]])
    assert sm.prove("x > 5", frame).to_frame().equals(frame.loc[["a"]])
    assert isinstance(sm.describe("x > 5", frame).to_frame(), pd.DataFrame)
    assert sm.select("x0 > 5", frame.to_numpy()).to_frame().equals(pl.DataFrame({"x0": [6, 7]}))


@pytest.mark.parametrize("read", [lambda frame: frame, lambda frame: sm.load(frame).with_model("any_x", "x > 0")])
def test_pandas_data_goes_by_its_labels(read, caplog):
    frame = pd.DataFrame({"x": [4, 1, 3, 2, 5]})
    source, low = read(frame), frame["x"].sort_values() < 3
    for target in (low, frame.index[frame["x"] < 3]):
        assert sm.explain(target, source, max_size=1).formula.evaluate(frame).tolist() == low.sort_index().tolist()
    assert list(sm.load(source).with_dataset("low", low.astype(int)).extension("low")) == [2, 4]
    assert sm.select("x < 3", source).to_frame().equals(frame[frame["x"] < 3])
    assert sm.load(source, where="x < 3").values("2 * x").to_dict() == {1: 2, 3: 4}
    assert "rows from 1" not in caplog.text
    sm.features({1, 3}, source)
    assert "rows from 1" in caplog.text
    with pytest.raises(sm.InputError, match="no label 7"):
        sm.features(pd.Index([1, 7]), source)


def test_names_may_come_from_an_iterator():
    frame = pd.DataFrame({"kind": [*"abab"], "x": [1, 2, 1, 2], "y": [3, 4, 3, 4]})
    assert [each.candidates for each in sm.features("kind", frame, use=iter(["y"]))] == [["y"], ["y"]]
    assert sm.report(frame, ignore=frame.columns[:2]).conditions == 2


def test_an_empty_answer_has_its_columns():
    assert "formula" in sm.generate(NUMBERS, min_support="100%").to_frame().columns
    assert sm.features("seen", NUMBERS, use="even").to_frame().shape == (0, 2)
    assert "score" in sm.solve("?x and seen === even", NUMBERS).to_frame().columns


def test_a_dataset_is_a_set_within_the_scope():
    kb = sm.load(NUMBERS, where="n < 7")
    even, seen = kb.extension("even"), kb.extension("seen")
    assert (list(~even), list(even | seen), list(even ^ seen), len(even - seen)) == (
        [1, 3, 5],
        [2, 3, 4, 6],
        [2, 3, 6],
        2,
    )
    assert (4 in even, 8 in even, even & seen < even, even == kb.pairings()[0].extension) == (True, False, True, True)
    assert sm.explain(~even, kb).formula == "not even"


def test_a_file_gives_typed_columns(scratch):
    frame = sm.select("sex is missing", "penguins.csv").to_frame()
    assert (frame.height, frame["sex"].null_count(), frame["body_mass_g"].null_count()) == (11, 11, 2)
    assert frame["species"][0] == "Adelie"


def test_json_is_strict():
    day = np.datetime64("2024-02-29")
    assert plain({"a": (np.float32("nan"), float("inf"), np.int8(3), day)}) == {"a": [None, None, 3, "2024-02-29"]}


def test_a_verdict_is_true_only_if_proved():
    assert sm.prove("age == 40 implies age >= 18", "universe age in 0..120")
    refuted = sm.prove("age >= 18 implies age == 40", "universe age in 0..120")
    assert not refuted
    assert (refuted.counterexample, refuted.failures, refuted.exit_status) == (18, 102, 1)
    assert sm.prove("p implies q").counterexample == {"p": True, "q": False}
    assert sm.prove("n > 0", "universe n in 0..3").counterexample == 0


def test_a_truth_table_has_each_combination():
    assert [row.holds for row in sm.prove("p implies q", table=True).table] == [True, True, False, True]


def test_run_keeps_the_order_of_the_file():
    answers = sm.run(NUMBERS + "select seen\ntheorem same: even === twice\nprove even\ndescribe even")
    assert [each["verb"] for each in answers.to_dict()] == ["select", "prove", "prove", "describe"]
    assert (answers[0].members, answers[1].verdict, answers[2].verdict) == ([3, 4], "proved", "refuted")
    assert (answers.pairings, answers.unexplained, answers.exit_status) == ([("even", "twice")], ["seen"], 0)
    assert answers.to_frame().height == 4
    assert sm.run(NUMBERS + "theorem wrong: seen subset of even").exit_status == 1


def test_a_knowledge_base_grows_shows_and_saves(tmp_path):
    kb = sm.load(NUMBERS)
    grown = kb.with_model("odd", ~sm.select("even", kb).formula, "is odd").with_model("late", "n == 3 or n == 4")
    assert isinstance(grown, sm.KnowledgeBase) and "odd" not in kb.models
    assert "is odd" in str(grown) and "late and seen now have one extension" in grown._repr_html_()
    grown.save(tmp_path / "grown.rules")
    assert sm.select("odd and late", tmp_path / "grown.rules").members == [3]


def test_a_knowledge_base_speaks_in_text():
    kb = sm.load(NUMBERS + 'model over(k) for k in 9..10:\n "is over {k}"\n n > k\ntheorem t: even === twice')
    assert kb.instances() == ["even", "twice", "over(9)", "over(10)"]
    assert (kb.definition("over(9)"), kb.definition("n"), kb.definition("even").size) == ("n > 9", None, 1)
    over = {"name": "over", "parameters": {"k": "9..10"}, "formula": "n > k", "gloss": "is over {k}"}
    assert (dict(kb.models["over"]), kb.datasets["seen"].formula) == (over, "{3, 4}")
    assert (repr(kb.features), kb.kind("n / 2"), kb.theorems[0].name) == ("{'n': 'integer'}", "real", "t")
    assert kb.where("over(9)").values("2 * n").to_list() == [20, 22, 24]
    assert (kb.formula("even") & "over(9)").to_latex() == sm.select("even and over(9)", kb).formula.to_latex()
    assert not {"meaning", "ground", "universe", "parse", "inline", "declarations"} & set(dir(kb))
    assert sm.load(pl.DataFrame({"a b": ["x", None]})).values("a b").to_list() == ["x", None]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (NUMBERS, {"where": "n > 8"}),
        ("rules/lattice.rules", {"engine": "bdd"}),
        ("rules/family.rules", {}),
        ("penguins.csv", {"where": "year > 2007"}),
        ({"a": {1, 2}, "b": {2}}, {"background": [3, 2, 1]}),
        ("model m: p or q\n", {}),
    ],
)
def test_a_knowledge_base_pickles_after_use(scratch, source, options):
    kb = sm.load(source, **options)
    before = sm.hierarchy(kb).to_json()
    copied = pickle.loads(pickle.dumps(kb))
    assert sm.hierarchy(copied).to_json() == before
    copied.save("copied.rules")
    kb.save("kb.rules")
    assert (scratch / "copied.rules").read_text().replace("copied-", "kb-") == (scratch / "kb.rules").read_text()


def test_users_text_is_never_markup_or_a_control_code():
    frame = pl.DataFrame({"<b>": ["<script>x</script>", "\x1b[2J\u202e"], "n": [2, 3]})
    for shown in (sm.select("n > 0", frame), sm.prove("n > 2", frame), sm.load(frame)):
        assert "<b>" in str(shown) and "&lt;b&gt;" in shown._repr_html_()
        assert "<script" not in shown._repr_html_()
        assert "\x1b" not in str(shown) and "\u202e" not in str(shown)


def test_the_graph_has_the_answer_at_its_root(tmp_path):
    graph = sm.select("even and n > 6", NUMBERS, graph=tmp_path / "why.mmd").graph
    assert [graph.nodes[node]["count"] for node in graph if not graph.in_degree(node)] == [3]
    assert "even" in (tmp_path / "why.mmd").read_text()


def test_notes_are_logged(caplog):
    sm.select('kind == "caat"', pl.DataFrame({"kind": ["cat", "dog", "eel"]}))
    assert "cat" in caplog.text and "caat" in caplog.text


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sm.select("even", NUMBERS, limt=3), TypeError, "did you mean `limit`"),
        (lambda: sm.load(NUMBERS, graph="a.svg"), TypeError, "graph"),
        (lambda: sm.select("even", NUMBERS, limit=-1), sm.InputError, "limit"),
        (lambda: sm.select("even", NUMBERS, time_limit="soon"), sm.InputError, "time limit"),
        (lambda: sm.select("even", sm.load(NUMBERS), key="n"), sm.InputError, "load"),
        (lambda: sm.select(pd.DataFrame({"x": [1]}), "x > 1"), sm.InputError, "second"),
        (lambda: sm.run(pd.DataFrame({"x": [1]})), sm.InputError, "rule file"),
        (lambda: sm.explain(pd.DataFrame({"x": [1]}), "x"), sm.InputError, "target comes first"),
        (lambda: sm.select("even", NUMBERS, where=[True]), sm.InputError, "`where` is a formula"),
        (lambda: sm.select("even", NUMBERS, graph=3), sm.InputError, "file"),
        (lambda: sm.select("x0", np.eye(2), key=["x0"]), sm.InputError, "one name"),
        (lambda: sm.select("x0", np.eye(2), engine="fast"), sm.InputError, "bitsets or bdd"),
        (lambda: sm.select("even", NUMBERS, listener=print), sm.InputError, "note"),
        (lambda: sm.prove("p", table="no"), sm.InputError, "True or False"),
        (lambda: sm.theorems(NUMBERS, use=[]), sm.InputError, "names nothing"),
        (lambda: sm.select("even", NUMBERS).formula.evaluate(NUMBERS, where="n > 1"), TypeError, "where"),
        (lambda: sm.load(NUMBERS).with_model("m", "n > k", parameters=3), sm.InputError, "collection"),
        (lambda: sm.load(NUMBERS).with_theorem("t", "even", gloss=3), sm.InputError, "gloss"),
        (lambda: sm.load(NUMBERS).extension("even") & {2}, sm.InputError, "own universe"),
        (lambda: sm.run(NUMBERS + "select even").members, AttributeError, "list of results"),
        (lambda: sm.load(None), sm.InputError, "source"),
    ],
)
def test_misuse_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_ctrl_c_ends_the_time_and_a_second_stops():
    @verb
    def search(presses, look=lambda: current_deadline().expired, **options):
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        return look()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert (search(0), search(1)) == (False, True)
        for arguments in ((2,), (1, check_deadline), (1, lambda: "work that never looks at the deadline")):
            with pytest.raises(KeyboardInterrupt):
                search(*arguments)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_result_pickles_with_its_keys_and_view():
    refuted = sm.prove("even", NUMBERS, table=True)
    kept = pickle.loads(pickle.dumps(refuted))
    assert (str(kept), kept.to_dict(), kept.counterexample) == (str(refuted), refuted.to_dict(), 1)
    assert not kept
    assert kept.statement.evaluate("universe n in 1..2").tolist() == [False, True]
    assert list(dict(kept)) == refuted.keys() and "verdict" in kept and copy.deepcopy(refuted).to_frame().height == 6
    answers = sm.run(NUMBERS + "select even", format="latex")
    kept = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(answers))))
    assert (kept[0].count, str(kept), repr(kept), kept.to_json()) == (6, str(answers), repr(answers), answers.to_json())


def test_threads_share_a_knowledge_base():
    kb = sm.load(NUMBERS)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda k: sm.select(f"even and n <= {k}", kb).count, range(12)))
    assert counts == [k // 2 for k in range(12)]
