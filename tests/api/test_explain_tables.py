"""`explain` on tables: its thresholds and unseen combinations, against naive references."""

import itertools

import numpy as np
import polars as pl
import pytest

from symbolic_models import InputError, explain, select


def rows(*numbers):
    return set(numbers)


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


@pytest.mark.parametrize(("bad", "fault"), [(-1, "negative"), (None, "missing"), (np.inf, "infinite")])
def test_bad_weights(bad, fault):
    with pytest.raises(InputError, match=f"the weight of row 2 is {fault}"):
        explain(rows(1), pl.DataFrame({"p": [1, 0, 1]}), weights=[1, bad, 2])


def test_an_exact_match_falls_back_to_the_cuts_that_it_needs():
    x = np.arange(5000) + 0.5
    answer = explain(rows(100, 1717, 4001), pl.DataFrame({"x": x}), match="exact")
    assert (answer.exact, answer.size, answer.exit_status) == (True, 6, 0)


def test_an_exact_match_respects_max_size():
    frame = pl.DataFrame({"p": [1, 1, 0, 0], "q": [1, 0, 1, 0]})
    answer = explain(rows(2, 3), frame, match="exact", max_size=3)
    assert (answer.exact, answer.exit_status) == (False, 1)
    assert "No exact formula of up to 3 leaves exists" in str(answer)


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


def test_a_table_of_many_columns_and_few_rows():
    cells = np.random.default_rng(3).normal(size=(200, 1500)).round(2)
    planted = (cells[:, 700] > 0) & (cells[:, 1200] < 0.6)
    answer = explain(planted, cells)
    assert answer.exact and answer.features == ["x700", "x1200"] and not answer.all_cuts
    planted[:8] ^= True
    overfitted = explain(planted, cells)
    assert overfitted.exact and "--max-size 2 gives it" in overfitted.remarks[-1]
