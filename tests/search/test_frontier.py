from fractions import Fraction

import numpy as np
import pytest

from symbolic_models.base.bits import pack
from symbolic_models.formula.fold import size
from symbolic_models.search import proof
from symbolic_models.search.climber import Climber
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Effort, Matrix, Target
from tests.search.brute_force import order_of, random_case
from tests.shared_data import shared


@pytest.fixture(params=["as planned", "screened", "filled"])
def route(request, monkeypatch):
    """Makes each way of proving do all the work alone: no climb, and cut into shares."""
    if request.param != "as planned":
        plan = proof.Plan(request.param == "screened", 1.0, np.zeros(1))
        monkeypatch.setattr(proof.Prover, "plans", lambda *_: [plan])
        monkeypatch.setattr(proof, "_cut_up", lambda _, size: (3, size // 2))
        monkeypatch.setattr(
            proof.Prover, "_outcomes", lambda self, jobs, alone: (proof.run_job(self._rows, j) for j in jobs)
        )
        monkeypatch.setattr(Climber, "best", lambda *_: [])


def assert_matches_brute_force(case, most, xor):
    found = best_formulas(case.matrix, case.target, Effort(most, xor, work=None))
    assert [(step.size, step.score, order_of(step.formula)) for step in found.steps] == case.frontier(most, xor)
    assert (found.proved_up_to, found.upper_bound) == (most, found.steps[-1].score)
    for step in found.steps:
        assert (step.tp, step.fp, step.fn) == case.counts(case.extension(step.formula))
        assert size(step.formula) == step.size


@pytest.mark.parametrize("weights", [None, "small", "huge", "close"])
@pytest.mark.parametrize("xor", [False, True])
def test_agrees_with_brute_force(route, xor, weights):
    for seed in range(12):
        columns, most = [(11, 2), (9, 3), (5, 4), (3, 7)][seed % 4]
        assert_matches_brute_force(random_case(seed, columns - xor * (most == 4), weights), most, xor)


@pytest.mark.parametrize(
    ("name", "optima"),
    [
        ("mushroom", "3796/4716 3808/4204 3796/3916 3868/3916 3908/3932 3908/3916"),
        ("adult", "6692/16125 6488/14634 5522/11405 5659/11475 5618/11233 5997/11807"),
    ],
)
def test_reference_optima(name, optima):
    data = np.load(shared(f"matrices/{name}.npz"))
    matrix, target = Matrix(pack(data["X"].T), len(data["y"])), Target(pack(data["y"]), pack(~data["y"]))
    found = best_formulas(matrix, target, Effort(6, work=None))
    assert [step.score for step in found.steps[1:]] == list(map(Fraction, optima.split()))
    assert found.proved_up_to == 6
