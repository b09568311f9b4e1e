"""Validation, the test against chance, and the verdicts."""

from itertools import product
from math import exp

import numpy as np
import polars as pl
import pytest
from scipy.stats import hypergeom

from symbolic_models import InputError, Undecided, explain, prove
from symbolic_models.base.deadline import current_deadline
from symbolic_models.numeric.validation import folds
from symbolic_models.reasoning.explain import judging, searching
from symbolic_models.reasoning.fisher import log_tail
from tests.shared_data import shared


def noise(seed, rows=300, columns=8):
    random = np.random.default_rng(seed)
    return random.random((rows, columns)) < 0.5, random.random(rows)


def test_the_tail_is_fishers():
    for total, share, covering, extra in product((30, 5_000), (0.1, 0.5), (0.2, 0.7), (1, 3)):
        positives, covered = int(total * share), int(total * covering)
        hits = min(positives, covered, covered * positives // total + extra)
        expected = hypergeom.sf(hits - 1, total, positives, covered)
        assert exp(log_tail(hits, covered, positives, total)) == pytest.approx(expected)
    assert log_tail(2**400, 2**401, 2**401, 2**500) < -1e6


def test_folds_are_stratified_seeded_and_disjoint():
    inside = np.arange(103) < 10
    pairs = list(folds(inside, 0))
    assert (sum(held_out.astype(int) for _, held_out in pairs) == 1).all()
    assert all((training ^ held_out).all() and inside[held_out].sum() == 2 for training, held_out in pairs)
    assert (next(folds(inside, 0))[1] == pairs[0][1]).all()
    assert (next(folds(inside, 1))[1] != pairs[0][1]).any()


def test_a_large_table_is_sampled_unless_its_target_is_rare():
    ((training, held_out),) = folds(np.arange(1_000_000) % 2 == 0, 0)
    assert (training.sum(), held_out.sum()) == (50_000, 50_000)
    ((training, held_out),) = folds(np.arange(1_000_000) < 50, 0)
    assert (training | held_out).all()


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_noise_gets_no_explanation(share):
    table, luck = noise(1)
    answer = explain(luck < share, table)
    assert (answer.size, answer.verdict) == (0, "new model")
    assert "no formula beats the constant" in str(answer)
    bounded = explain(luck < share, table, max_size=3)
    assert (bounded.size, bounded.verdict, bounded.held_out) == (3, "new model", None)


def test_thresholds_are_chosen_inside_each_fold():
    random = np.random.default_rng(0)
    answer = explain(random.random(300) < 0.3, random.random((300, 10)))
    assert answer.size == 0
    assert answer.validation[-1]["held_out"] < answer.frontier[-1].score - 0.15


def test_planted_formulas_come_back():
    table, luck = noise(2)
    answer = explain((table[:, 0] & (table[:, 1] | table[:, 2])) ^ (luck < 0.1), table)
    assert (answer.formula, answer.verdict) == ("x0 and (x1 or x2)", "combination")
    single = table[:, 3] ^ (luck < 0.1)
    assert explain(single, table).verdict == "noisy version"
    assert explain(single, table, threshold=0.95).verdict == "enriched"


def test_a_small_set_among_random_genes():
    random = np.random.default_rng(0)
    sets = {f"set{place}": set(random.choice(5_000, 20 + 4 * place, replace=False).tolist()) for place in range(40)}
    others = set(random.choice(sorted(set().union(*sets.values())), 100).tolist())
    assert explain(others, sets).verdict == "new model"
    answer = explain(others | set(sorted(sets["set0"])[:14]), sets)
    assert (answer.formula, answer.verdict) == ("set0", "enriched")


def test_an_enriched_set_is_named_where_the_constant_scores_more():
    table, luck = noise(3, 2_000, 4)
    answer = explain(luck < np.where(table[:, 1], 0.9, 0.7), table)
    assert (answer.size, answer.verdict, answer.enriched_in) == (0, "enriched", "x1")


def test_a_rule_file_offers_the_smallest_container():
    rules = "universe n in 1..60\nmodel even:\n    n % 2 == 0\nmodel third:\n    n % 3 == 0\n"
    answer = explain("{6, 12}", rules, max_size=1)
    assert (answer.verdict, answer.container, answer.held_out) == ("new model", "third", None)


def test_held_out_is_honest_on_adult():
    answer, test = explain('income == ">50K"', shared("tables/adult_train.csv")), shared("tables/adult_test.csv")
    said, truth = answer.formula.evaluate(test), (pl.read_csv(test)["income"] == ">50K").to_numpy()
    assert (said & truth).sum() / (said | truth).sum() == pytest.approx(answer.held_out, abs=0.015)


def test_tiny_tables_keep_their_formula_with_a_caveat():
    answer = explain("y", pl.DataFrame({"p": [1, 1, 1, 0], "y": [1, 1, 0, 0]}))
    assert (answer.formula, answer.held_out) == ("p", None)
    assert "too few rows" in str(answer)
    assert "by chance" in str(answer)


def test_an_exact_formula_stays_the_headline():
    table, luck = noise(4, 24, 40)
    answer = explain(luck < 0.5, table)
    assert answer.exact
    assert answer.held_out < 0.7
    assert "by chance" in str(answer)


def test_a_deadline_in_validation_keeps_the_answer(monkeypatch):
    def late(*_):
        raise Undecided("late")

    monkeypatch.setattr(judging, "_rerun", late)
    table, luck = noise(2, columns=4)
    answer = explain(table[:, 0] ^ (luck < 0.1), table)
    assert "x0" in answer.formula
    assert "the time ran out" in str(answer)


def test_a_deadline_among_several_targets_keeps_the_answers_so_far(monkeypatch):
    search = searching.shortest_exact

    def once(*arguments):
        if current_deadline().expired:
            raise Undecided("interrupted")
        found = search(*arguments)
        current_deadline().interrupt()
        return found

    monkeypatch.setattr(searching, "shortest_exact", once)
    table, _ = noise(0)
    first, second = answers = explain([table[:, 0], table[:, 1] & table[:, 2]], table, match="exact")
    assert (first.formula, first.proved) == ("x0", True)
    assert (second.proved, second.stopped, answers.exit_status) == (False, "deadline", 3)
    assert "the time ran out" in str(answers)


def test_the_bound_survives_a_refined_threshold():
    random = np.random.default_rng(0)
    table = random.random((3_000, 3))
    answer = explain((table[:, 0] > 0.3) & (table[:, 1] > 0.6) ^ (random.random(3_000) < 0.1), table, max_size=2)
    assert not answer.all_cuts
    assert answer.upper_bound == answer.score < 1


@pytest.mark.parametrize("options", [{"threshold": 2}, {"seed": -1}, {"bandwidth": 1}, {"label": "x0"}])
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        explain({1}, noise(0)[0], **options)


def test_a_tolerance_counts_among_the_elements_concerned():
    rules = "universe n in 1..100\n"
    within = prove("n <= 10 implies n <= 7", rules, tolerance="30%")
    assert (within.verdict, within.exceptions, within.exception_rate) == ("proved", [8, 9, 10], 0.3)
    assert "Holds approximately" in str(within)
    assert prove("n <= 10 implies n <= 7", rules, tolerance=0.29).exit_status == 1
    assert prove("n <= 20 === n <= 15", rules, tolerance=0.3).exception_rate == 0.25
    assert prove("n > 2", rules, tolerance=0.3).exception_rate == 0.02
    with pytest.raises(InputError, match="share"):
        prove("n > 2", rules, tolerance=5)
