"""Laws from plain arrays: what each method finds, and that its error is honest."""

import numpy as np
import pytest

from symbolic_models.base.deadline import Deadline, under
from symbolic_models.numeric.laws.design import QUICK_ROWS, Design
from symbolic_models.numeric.laws.discovery import find_law, fit_law
from symbolic_models.numeric.laws.settings import Settings
from symbolic_models.numeric.laws.writing import equation_text

NAMES = dict(enumerate("abcdefghijklmnopqrst"))
PLANTED = {(0,), (1, 2), (3, 3)}


def text(inputs, target, **settings):
    law = fit_law(np.array(inputs, dtype=float), np.array(target, dtype=float), Settings(**settings)).predictor
    return equation_text(law, NAMES)


def structure(law):
    return {tuple(factor.source for factor in term) for term in law.terms}


def recoveries(trials, rows, noise, columns=4, **settings):
    found = 0
    for seed in range(trials):
        random = np.random.default_rng(seed)
        x = random.uniform(-1, 1, (columns, rows))
        signal, errors = 1 + 2 * x[0] - 3 * x[1] * x[2] + 3 * x[3] ** 2, random.normal(size=rows)
        target = errors if noise is None else signal + noise * signal.std() * errors
        found += structure(fit_law(x, target, Settings(**settings)).predictor) == (set() if noise is None else PLANTED)
    return found


@pytest.mark.parametrize("criterion", ["regularity", "press", "unbiased", "combined", "one-se", "penalised", "default"])
def test_every_criterion_recovers_a_law_without_noise(criterion):
    assert recoveries(2, 100, 0, method="combi", criterion=criterion) == 2


@pytest.mark.parametrize(("rows", "noise"), [(100, 0.3), (100, 1), (30, 0.3), (100, None)])
@pytest.mark.parametrize("settings", [{}, {"method": "combi", "criterion": "penalised"}])
def test_priced_criteria_recover_it_under_noise(rows, noise, settings):
    assert recoveries(10, rows, noise, **settings) >= 8


def test_press_alone_overfits_and_one_standard_error_mends_that():
    assert recoveries(10, 100, 0.3, method="combi", criterion="press") <= 4
    assert recoveries(10, 100, 0.3, method="combi", criterion="one-se") >= 9


def test_the_beam_recovers_it_among_ten_inputs():
    assert recoveries(30, 100, 0.3, columns=10, method="combi") >= 24


def test_kepler():
    axes = np.array([0.3871, 0.7233, 1, 1.5237, 5.2029, 9.5367, 19.189, 30.070])
    periods = np.array([0.2408, 0.6152, 1, 1.8808, 11.862, 29.457, 84.011, 164.79])
    assert text([axes], periods) == "a**1.4999"
    noisy = periods * (1 + 0.05 * np.random.default_rng(0).normal(size=(10, 8)))
    assert {fit_law(axes[None], each, Settings()).form.family for each in noisy} == {"log-log"}


@pytest.mark.parametrize(
    "law",
    [
        "3 + 2*a*b",
        "-a + 0.25*b**2",
        "1 + 5*c + 2*a*b*d - 3*b*c**2",
        "1 + a/b",
        "2 + 3*log(a)",
        "2*exp(7*a)",
        "6.674e-11*a*b/c**2",
        "4*a**0.5/d**1.5",
    ],
)
def test_an_exact_law_comes_back_as_it_was_written(law):
    x = np.random.default_rng(0).uniform(1, 10, (4, 60))
    assert text(x, eval(law, {"log": np.log, "exp": np.exp}, dict(zip("abcd", x, strict=True)))) == law


def test_badly_scaled_columns():
    years, seconds = np.arange(1950.0, 2021), 1.7e9 + np.arange(200.0)
    assert text([years], 5 + 0.3 * (years - 2000) ** 2) == "5 + 0.3*(a - 2000)**2"
    assert text([years], 2 * years**2) == "2*a**2"
    assert text([seconds], 2 * seconds + 1) == "1 + 2*a"
    assert text([seconds], (seconds - 1.7e9 - 30) ** 2) == "900 - 60*(a - 1.7e9) + (a - 1.7e9)**2"
    x = np.random.default_rng(0).normal(size=(2, 40)) * [[1e9], [1e-9]]
    assert text(x, 1 + 2e-9 * x[0] + 3e9 * x[1]) == "1 + 2e-9*a + 3e9*b"


def test_rounding_costs_next_to_nothing_even_where_terms_cancel():
    years = np.arange(1950.0, 2021)
    target = (years - 1987) ** 3 / 7 + np.random.default_rng(0).normal(size=71)
    law = fit_law(years[None], target, Settings(method="combi", degree=3)).predictor
    best = np.polynomial.Polynomial.fit(years, target, 3)(years)
    assert np.std(law.predict(years[None]) - target) < 1.1 * np.std(best - target)
    assert abs(np.mean(law.predict(years[None]) - target)) < 0.4


@pytest.mark.parametrize("rows", [1_000, 30_000])
def test_three_terms_among_twenty_variables(rows):
    random = np.random.default_rng(0)
    x = random.normal(size=(20, rows))
    found = find_law(x, 1 + 2 * x[2] - 3 * x[7] + 0.5 * x[11] + 0.1 * random.normal(size=rows), Settings())
    assert structure(found.predictor) == {(2,), (7,), (11,)}
    assert found.held_out.error == pytest.approx(0.1, rel=0.15)


def test_more_columns_than_rows():
    x = np.random.default_rng(0).normal(size=(250, 80))
    assert structure(fit_law(x, 2 * x[200] + x[3] + x[3] * x[200], Settings()).predictor) == {(3,), (200,), (3, 200)}


@pytest.mark.parametrize("rows", [10, 40, 1_000])
def test_a_held_out_row_has_no_say_in_its_own_prediction(rows):
    random = np.random.default_rng(0)
    x = random.normal(size=(3, rows))
    target = x[0] + random.normal(size=rows)
    settings = Settings(method="combi", criterion="press")
    before = find_law(x, target, settings).held_out
    target[before.rows[0]] += 1_000
    assert find_law(x, target, settings).held_out.predicted[0] == before.predicted[0]


def test_neurons_beat_a_quadratic_on_a_nested_law():
    random = np.random.default_rng(0)
    x = random.uniform(0, 2, (4, 1_200))
    target = (x[0] * x[1] + x[2]) ** 2 + x[3]
    target += 0.1 * target.std() * random.normal(size=1_200)

    def r2(**settings):
        law = fit_law(x[:, :200], target[:200], Settings(**settings)).predictor
        return 1 - np.mean((law.predict(x[:, 200:]) - target[200:]) ** 2) / target[200:].var()

    assert r2(method="neurons") > 0.98 > r2(method="combi", max_terms=14)


def test_local_methods_follow_two_regimes():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (2, 130))
    side = np.where(np.arange(130) % 2, 1, -1)
    target = side * (3 * x[0] + 2 * x[1]) + 0.2 * random.normal(size=130)
    x[0] += 5 * side

    def error(**settings):
        law = fit_law(x[:, :100], target[:100], Settings(**settings)).predictor
        return np.sqrt(np.mean((law.predict(x[:, 100:]) - target[100:]) ** 2))

    assert error(method="nucleus", degree=1) < 0.35
    assert error(method="nucleus", degree=1) < error(method="analogs") < error(degree=1) / 2


def test_analogs_match_their_definition():
    random = np.random.default_rng(0)
    x, target, query = random.normal(size=(2, 30)) * [[1], [1e6]], random.normal(size=30), np.array([[0.1], [2e5]])

    def mean(point, count, skip):
        distances = np.linalg.norm((x - point) / x.std(axis=1, keepdims=True), axis=0)
        near = np.argsort(distances)[skip : skip + count]
        return np.average(target[near], weights=1 / distances[near])

    count = min(range(1, 16), key=lambda k: sum((mean(x[:, [row]], k, 1) - target[row]) ** 2 for row in range(30)))
    analogs = fit_law(x, target, Settings(method="analogs")).predictor
    assert (analogs.count, analogs.predict(query)[0]) == (count, pytest.approx(mean(query, count, 0)))


@pytest.mark.parametrize("method", ["auto", "neurons", "nucleus"])
def test_at_the_deadline_comes_the_best_so_far_with_no_error_claimed(method):
    x = np.random.default_rng(0).normal(size=(3, 50))
    with under(Deadline(0)):
        found = find_law(x, x[0] + x[1] ** 2, Settings(method=method))
    assert (found.complete, found.held_out) == (False, None)


@pytest.mark.parametrize(
    ("law", "text"),
    [
        (lambda a: 1e10 * np.exp(-6000 / a), "1e10*exp(-6000/a)"),
        (lambda a: -50 * np.exp(-0.02 * a), "-50*exp(-0.02*a)"),
        (lambda a: -3 * a**1.5, "-3*a**1.5"),
        (lambda a: 7 - 2 * a, "7 - 2*a"),
    ],
)
def test_arrhenius_and_negative_targets(law, text):
    x = np.random.default_rng(0).uniform(250, 500, (2, 1200))
    found = find_law(x, law(x[0]), Settings())
    assert equation_text(found.predictor, NAMES) == text
    assert found.held_out.r2 == pytest.approx(1)


def test_analogs_do_not_depend_on_the_units():
    x = np.random.default_rng(0).random((2, 60))
    plain, extreme = (find_law(each, x[0] * x[1], Settings("analogs")) for each in (x, x * [[1e-200], [1e200]]))
    assert extreme.held_out.predicted == pytest.approx(plain.held_out.predicted)


@pytest.mark.parametrize("settings", [Settings(), Settings("combi", "press", degree=4, max_terms=30)])
def test_a_deadline_within_the_search_of_a_long_table_keeps_the_law_of_its_sample(monkeypatch, settings):
    x = np.random.default_rng(0).normal(size=(3, 40_000))
    gram, passes = Design.gram, []

    def interrupted(design, start, stop):
        if design.rows > QUICK_ROWS:
            deadline.interrupt()
        found = gram(design, start, stop)
        passes.append(design.rows)
        return found

    monkeypatch.setattr(Design, "gram", interrupted)
    with under(deadline := Deadline()):
        found = find_law(x, x[0] + x[1] ** 2, settings)
    assert (equation_text(found.predictor, NAMES), found.complete) == ("a + b**2", False)
    assert max(passes) <= QUICK_ROWS
