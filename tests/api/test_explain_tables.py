"""`explain` on the tables that other tools get wrong, and its thresholds against naive references."""

import itertools
import time
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from symbolic_models import InputError, explain, select


def rows(*numbers):
    return set(numbers)


@pytest.mark.parametrize("order", list(itertools.permutations("rpq")), ids="".join)
def test_column_order(order):
    frame = pl.DataFrame(list(itertools.product([0, 1], repeat=3)), list("rpq"), orient="row").select(order)
    assert explain(rows(2, 6), frame).formula in ("not p and q", "q and not p")


def test_constants():
    frame = pl.DataFrame({"p": [1, 0, 1]})
    answers = [explain([value] * 3, frame) for value in (False, True)]
    assert [(str(each.formula), each.exact, each.size) for each in answers] == [("false", True, 0), ("true", True, 0)]


def test_a_printed_threshold_is_not_rounded_away():
    frame = pl.DataFrame({"dose": [2e-8, 4e-8, 6e-8, 8e-8]})
    answer = explain(rows(3, 4), frame)
    assert (answer.size, select(str(answer.formula), frame).members) == (1, [3, 4])


@pytest.mark.parametrize("count", [100_000, 300_000])
def test_thresholds_are_not_bins(count):
    n = np.arange(1, count + 1)
    assert explain(n >= 12345, pl.DataFrame({"n": n})).formula == "n > 12344"


def test_refining_makes_an_interval_exact():
    n = np.random.default_rng(1).permutation(20_000) + 0.5
    answer = explain((n > 1234) & (n < 15678), pl.DataFrame({"n": n}), max_size=2)
    assert (answer.formula, answer.exact, answer.all_cuts) == ("1234 < n <= 15678", True, False)
    assert answer.upper_bound == 1


@pytest.mark.parametrize("seed", range(4))
def test_no_one_threshold_can_be_moved_for_the_better(seed):
    rng = np.random.default_rng(seed)
    cells = {name: np.where(rng.random(400) < 0.1 * (seed % 2), np.nan, rng.normal(size=400)) for name in "abcdef"}
    target = ((cells["a"] > 0.3) & ~(cells["b"] > 0.1) | (cells["c"] <= -1)) ^ (rng.random(400) < 0.1)
    weights = rng.integers(1, 9, 400) if seed > 1 else np.ones(400, int)
    answer = explain(target, pl.DataFrame(cells), max_size=3, xor=seed == 3, weights=weights)
    assert not answer.all_cuts

    words = str(answer.formula).replace("(", "( ").replace(")", " )").replace("xor", "!=").split()
    places = [place for place, word in enumerate(words) if word in cells]
    assert len(places) == 3
    for place in places:
        for cut in cells[words[place]][~np.isnan(cells[words[place]])]:
            moved = [*words[: place + 2], repr(float(cut)), *words[place + 3 :]]
            covered = _naive(moved, cells)
            assert weights[covered & target].sum() / weights[covered | target].sum() <= answer.score + 1e-12


def _naive(words, cells):
    """The rows of a formula whose leaves all read `column operator number`."""
    python = []
    for place, word in enumerate(words):
        if word in cells:
            python.append(f"({' '.join(words[place : place + 3])})")
        elif word in ("and", "or", "not", "!=", "(", ")"):
            python.append({"and": "&", "or": "|", "not": "~", "!=": "^"}.get(word, word))
    return eval(" ".join(python), dict(cells))


@pytest.mark.parametrize("name", ["size=XL", "not", "cost (EUR)"])
def test_odd_names_parse_back(name):
    frame = pl.DataFrame({"other": [1, 1, 0, 0], name: [1, 0, 1, 0]})
    assert explain(rows(1, 3), frame).formula == f"`{name}`"
    assert explain(rows(1, 3), frame, ignore=name).features != [name]


def test_values_keep_their_names():
    frame = pl.DataFrame({"door": ["open", "shut", "open", "shut"]})
    assert [str(explain(each, frame).formula) for each in (rows(1, 3), rows(2, 4))] == [
        'door == "open"',
        'door == "shut"',
    ]


def test_rare_target():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame({"noise": rng.random(200), "flag": ["y" if at in (17, 101) else "n" for at in range(200)]})
    answer = explain(rows(18, 102), frame)
    assert (answer.formula, answer.exact) == ("flag", True)


def test_missing_cells():
    frame = pl.DataFrame({"level": [1, None, 7, 9]})
    assert explain(rows(2), frame).formula == "level is missing"
    assert explain(rows(3, 4), frame).formula == "level > 4"
    assert explain(rows(1, 2), frame).size == 1


@pytest.mark.parametrize(("weights", "formula"), [([1, 1, 9, 5], "q"), ([1, 9, 1, 5], "p")])
def test_weights(weights, formula):
    frame = pl.DataFrame({"p": [1, 1, 0, 0], "q": [1, 0, 1, 0], "t": [1, 1, 1, 0], "w": weights})
    answer = explain("t", frame, max_size=1, weights="w")
    assert (answer.formula, answer.tp, answer.fn, answer.left_out["w"]) == (formula, 10, 1, "the weights")

    tenths = explain("t", frame.drop("w"), max_size=1, weights=[each / 10 for each in weights])
    assert (tenths.formula, tenths.tp, tenths.fn, tenths.score) == (formula, 1.0, 0.1, 10 / 11)

    thirds = [each / 3 for each in weights]
    answer = explain("t", frame.drop("w"), max_size=1, weights=np.array(thirds))
    assert (answer.formula, answer.score) == (formula, float(1 - Fraction(1 / 3) / sum(map(Fraction, thirds[:3]))))


@pytest.mark.parametrize(("bad", "fault"), [(-1, "negative"), (None, "missing"), (np.inf, "infinite")])
def test_bad_weights(bad, fault):
    with pytest.raises(InputError, match=f"the weight of row 2 is {fault}"):
        explain(rows(1), pl.DataFrame({"p": [1, 0, 1]}), weights=[1, bad, 2])


def test_the_time_limit_holds():
    rng = np.random.default_rng(0)
    table, target = rng.random((300, 40)), rng.random(300) < 0.5
    explain(target, table[:, :5], max_size=4)  # compiles
    start = time.monotonic()
    answer = explain(target, table, max_size=8, time_limit=1)
    assert time.monotonic() - start < 4
    assert (answer.stopped, answer.proved) == ("deadline", False)
    assert "Unproved" in str(answer)


def test_equal_rows_with_different_labels():
    frame = pl.DataFrame({"x": [1.5, 2.5, 2.5, 4.0], "t": [1, 1, 0, 0]})
    answer = explain("t", frame, match="exact")
    assert (answer.exact, answer.clash, answer.exit_status) == (False, [2, 3], 1)
    assert "row 2 is in the target and row 3 is not" in str(answer)


def test_an_exact_match_falls_back_to_the_cuts_that_it_needs():
    x = np.arange(5000) + 0.5
    answer = explain(rows(100, 1717, 4001), pl.DataFrame({"x": x}), match="exact")
    assert (answer.exact, answer.size, answer.exit_status) == (True, 6, 0)


def test_an_exact_match_respects_max_size():
    frame = pl.DataFrame({"p": [1, 1, 0, 0], "q": [1, 0, 1, 0]})
    answer = explain(rows(2, 3), frame, match="exact", max_size=3)
    assert (answer.exact, answer.exit_status) == (False, 1)
    assert "No exact formula of up to 3 leaves exists" in str(answer)


def test_several_classes():
    frame = pl.DataFrame({"w": [1, 2, 5, 6, 9, 10, 3], "class": [*"ssmmll", None]})
    answers = explain("class", frame)
    assert [(each.target, each.exact, each.missing, each.elements) for each in answers] == [
        (f'class == "{value}"', True, 1, 6) for value in "lms"
    ]
    assert select(f"({answers[1].formula}) and not class is missing", frame).members == [3, 4]


@pytest.mark.parametrize("seed", range(5))
def test_unseen_combinations_against_listing_them(seed):
    rng = np.random.default_rng(seed)
    values = {"p": [False, True], "q": [False, True], "c": list("abc"), "k": [2, 3, 5]}
    everything = pl.DataFrame(list(itertools.product(*values.values())), list(values), orient="row")
    seen = everything[rng.permutation(36)[:20].tolist()]
    target = select('p and c != "a" or k == 3 and not q', seen, limit=None).members

    answer = explain(set(target), seen, match="exact")
    assert answer.unseen == select(str(answer.formula), everything).count - len(target)
    careful = explain(set(target), seen, unseen=False)
    assert (careful.exact, select(str(careful.formula), everything).count) == (True, len(target))
