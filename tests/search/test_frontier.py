from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from symbolic_models.base.bits import pack
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import And, Not, Or, Slot
from symbolic_models.search import proof, pursuit
from symbolic_models.search.climber import Climber
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.layout import lay_out
from symbolic_models.search.problem import Effort, Matrix, Target
from symbolic_models.search.record import entry_of, scored
from symbolic_models.search.spelling import to_programs
from symbolic_models.search.tidying import tidied
from tests.search.brute_force import Case, order_of, random_case
from tests.shared_data import shared


@pytest.fixture(params=["as planned", "screened", "filled"])
def route(request, monkeypatch):
    """Makes each way of proving do all the work alone: no climb, and cut into shares."""
    if request.param != "as planned":
        plan = request.param == "screened", 1.0, np.zeros(1)
        monkeypatch.setattr(proof.Prover, "plans", lambda _, question, columns, allowed: [proof.Plan(columns, *plan)])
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


def test_a_proof_over_the_core_holds_whatever_the_other_conditions_add(monkeypatch):
    monkeypatch.setattr(pursuit, "_WORK_BEYOND_CORE", 0)
    for seed in range(30):
        case, core = random_case(seed, 12), np.arange(12) % 3 == 1
        found = best_formulas(replace(case.matrix, core=core), case.target, Effort(4, work=None))
        assert found.proved_up_to == 4
        for leaves, score, _ in Case(case.table[:, core], case.labels).frontier(4, False):
            assert max(step.score for step in found.steps if step.size <= leaves) >= score


def test_of_equal_formulas_the_one_that_reads_best_wins(route):
    table = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 0, 1], [0, 0, 0, 0]], bool)
    case = Case(table, ~table[:, :3].any(axis=1) | table[:, 3])
    best = best_formulas(case.matrix, case.target, Effort(4, work=None)).steps[-1]
    assert best.formula == Or((Slot(3), And(tuple(Not(Slot(index)) for index in range(3)))))


def test_an_unproved_formula_has_no_needless_negation():
    rng = np.random.default_rng(0)
    table = rng.random((500, 7)) < 0.5
    table[:, 6] = ~table[:, 0] ^ ~table[:, 1]  # the opposite of column 0 wherever that decides
    case = Case(table, table[:, 1] & ~table[:, 0])
    layout = lay_out(case.matrix, case.target)
    (program,) = to_programs(layout, [And((Not(Slot(0)), Slot(1)))])
    assert scored(layout, tidied(layout, entry_of(layout, program))).formula == And((Slot(1), Slot(6)))


def test_the_bound_holds_where_nothing_is_proved():
    for seed in range(30):
        case = random_case(seed, 8, "small")
        found = best_formulas(case.matrix, case.target, Effort(2, prove=False))
        assert found.steps[-1].score <= case.frontier(2, False)[-1][1] <= found.upper_bound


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
