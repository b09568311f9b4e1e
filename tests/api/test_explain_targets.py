"""The ways of giving `explain` a target, its options, and its hooks."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import EntryPoint

import numpy as np
import pandas as pd
import polars as pl
import pytest

from symbolic_models import InputError, explain
from symbolic_models.base import hooks
from symbolic_models.base.bits import pack, unpack
from symbolic_models.reasoning.explain import searching

FRAME = pl.DataFrame({"p": [1, 1, 0, 0, 1, 0], "q": [1, 0, 1, 0, 1, 1], "kind": list("aabbcc")})
BOTH = [True, False, False, False, True, False]
SETS = {"odd": {"g1", "g3", "g5"}, "low": {"g1", "g2", "g3"}, "high": {"g4", "g5", "g6"}}


def noisy(seed=0, count=300):
    rng = np.random.default_rng(seed)
    table = rng.random((count, 8)) < 0.5
    return (table[:, 0] & ~table[:, 1] | table[:, 2] & table[:, 3]) ^ (rng.random(count) < 0.1), table


@pytest.mark.parametrize(
    "target",
    [BOTH, np.array(BOTH), np.array(BOTH, int), pd.Series(BOTH), pl.Series(BOTH), {1, 5}, [1, 5], "{1, 5}"],
    ids=lambda target: type(target).__module__,
)
def test_masks_and_listings(target):
    assert explain(target, FRAME).formula == "p and q"


def test_a_pandas_mask_is_aligned_by_its_index():
    frame = FRAME.to_pandas()
    assert explain(pd.Series(BOTH)[::-1], frame).formula == "p and q"


def test_a_missing_value_of_a_mask_is_outside(caplog):
    for mask in (pd.Series([*BOTH[:5], None], dtype="boolean"), pl.Series([*BOTH[:5], None])):
        assert explain(mask, FRAME).formula == "p and q"
    assert "1 missing value" in caplog.text


def test_a_list_of_ids_for_a_set_family(tmp_path):
    (tmp_path / "ids.txt").write_text("g1\ng3\nnew\n")
    for target in (f"@{tmp_path / 'ids.txt'}", ["g1", "g3", "new"], '{"g1", "g3", "new"}'):
        answer = explain(target, SETS)
        assert (answer.formula, answer.unmatched) == ("odd and low", ["new"])
    with pytest.raises(InputError, match=r"ENSG1.*g1"):
        explain({"ENSG1"}, SETS)


def test_many_targets_match_the_single_ones():
    table = noisy()[1]
    targets = np.stack([noisy(seed)[0] ^ table[:, seed] for seed in range(4)], axis=1)
    singles = [explain(each, table, max_size=3).frontier for each in targets.T]
    with ThreadPoolExecutor(2) as pool:
        for many in (targets, list(targets.T), pd.DataFrame(targets), dict(enumerate(targets.T))):
            assert [each.frontier for each in explain(many, table, max_size=3, executor=pool)] == singles
    assert explain(targets, table, max_size=3).to_frame().height == 4


def test_classes_given_as_an_array_or_as_formulas():
    labels = ["u", "v", "w", "w", "u", "w"]
    for target in (labels, np.array(labels), pl.Series(labels)):
        assert [str(each.formula) for each in explain(target, FRAME.drop("kind"))] == [
            "p and q",
            "p and not q",
            "not p",
        ]
    assert [each.target for each in explain(["p", "q and not p"], FRAME)] == ["p", "q and not p"]


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ([True, False], {}, "the mask has 2 values, but the source has 6 rows"),
        (np.array([2, 4]), {}, "a set of row numbers from 1"),
        ({0, 1}, {}, "0 is not an element.*numbered from 1"),
        ("knd == 1", {}, "did you mean `kind`"),
        (3, {}, "cannot be of type int"),
        ([], {}, "no target in the list"),
        ("p", {"use": "p"}, "no model or column to explain the target with; p is in the target"),
        ("p", {"ignore": "qq"}, "there is no column `qq`"),
        ("p", {"where": "p and not p"}, "--where leaves no row"),
        ("p", {"max_size": -1}, "whole number from 0 up"),
        ("p", {"max_size": 31}, "past the limit of 30"),
        ("p", {"max_overlap": 2}, "from 0 to 1"),
        ("p", {"match": "exakt"}, "did you mean `exact`"),
        ("p", {"weights": "kind"}, "weights must be numbers"),
        ("p", {"save": "m"}, "the source is none"),
    ],
)
def test_bad_input_names_its_cause(target, options, message):
    with pytest.raises(InputError, match=message):
        explain(target, FRAME, **options)


def test_a_mask_that_columns_give_away_gets_a_note():
    rng = np.random.default_rng(0)
    label = rng.integers(2, 12, 2000)
    guess = np.where(rng.random(2000) < 0.8, label, rng.integers(2, 12, 2000))
    frame = pl.DataFrame({"size": rng.random(2000), "label": label, "guess": guess})
    assert "ignore=['label', 'guess']" in explain(label != guess, frame, max_size=1).notes[0]
    assert explain(label != guess, frame, max_size=1, ignore="guess").notes == []


def test_top_formulas_differ():
    target, table = noisy()
    answer = explain(target, table, max_size=2, top=3, max_overlap=0.4)
    covered = [each.formula.evaluate(table) for each in answer.top]
    assert (len(covered), answer.top[0].formula) == (3, answer.formula)
    assert all((a & b).sum() <= 0.4 * (a | b).sum() for at, a in enumerate(covered) for b in covered[:at])


def test_a_wrong_count_from_the_search_is_never_returned(monkeypatch):
    search = searching.best_formulas

    def flattering(*arguments):
        frontier = search(*arguments)
        return replace(frontier, steps=(*frontier.steps[:-1], replace(frontier.steps[-1], fp=0)))

    monkeypatch.setattr(searching, "best_formulas", flattering)
    with pytest.raises(RuntimeError, match="was found as"):
        explain(*noisy(), max_size=2)


def plug_in(monkeypatch, *points):
    monkeypatch.setattr(hooks, "_registered", lambda: [EntryPoint(name, f"{__name__}:{name}", g) for g, name in points])


def test_without_a_hook_the_headline_is_the_shortest_near_the_best(monkeypatch):
    plug_in(monkeypatch)
    answer = explain(*noisy(count=2000))
    assert answer.formula == "(x0 and not x1) or (x2 and x3)"


def halves(trial):
    even = np.arange(len(trial.inside)) % 2 == 0
    tested = trial.rerun(even, ~even)
    chosen = max(step for step in tested if step.size <= trial.settings["most"])
    return hooks.Judgement(chosen.size, hooks.Remarks({"held_out": list(chosen)}, ("Checked on half the rows.",)))


def test_the_headline_hook_can_validate(monkeypatch):
    plug_in(monkeypatch, (hooks.HEADLINE_GROUP, "halves"))
    target, table = noisy()
    answer = explain(target, table, settings={"most": 2})
    size, tp, _, fn = answer.held_out
    assert (answer.size, size, tp + fn) == (2, 2, target[1::2].sum())
    assert answer.to_dict()["held_out"] == answer.held_out
    assert "Checked on half the rows." in str(answer)
    assert explain(target, table, max_size=3, settings={"most": 2}).size == 3


def first_rows(evidence, table, settings):
    count = settings["rows"]
    bits, target = (pack(unpack(each, evidence.rows)[..., :count]) for each in (evidence.bits, evidence.target))
    return hooks.Evidence(evidence.conditions, bits, target, count, [2] * count)


def test_the_match_hook_replaces_the_rows(monkeypatch):
    plug_in(monkeypatch, (hooks.MATCH_GROUP, "first_rows"))
    target, table = noisy()
    answer = explain(target, table, max_size=2, match="first_rows", settings={"rows": 50})
    alone = explain(target[:50], table[:50], max_size=2)
    assert (answer.formula, answer.tp, answer.score) == (alone.formula, 2 * alone.tp, alone.score)
