"""`prove --steps`: each step is a theorem of the basis, applies in its turn, and is needed."""

import numpy as np
import pytest

import symbolic_models as sm
from tests.reasoning.contexts import closure, follow, random_context, rules_of, support


def conjunction(attributes):
    return " and ".join(f"x{each}" for each in sorted(attributes)) or "true"


@pytest.mark.parametrize("seed", range(40))
def test_steps_are_theorems_in_order_and_none_is_needless(seed):
    matrix, random = random_context(seed), np.random.default_rng(seed)
    count, base = matrix.shape[1], sm.load(matrix)
    basis = rules_of(sm.theorems(base).theorems, count)
    for _ in range(3):
        given = frozenset(random.choice(count, 2).tolist())
        goal = sorted(closure(matrix, given) - given)[-2:]
        rules = rules_of(sm.prove(f"{conjunction(given)} implies {conjunction(goal)}", base, steps=True).steps, count)
        known = set(given)
        for rule in rules:
            assert rule in basis and rule[0] <= known
            known |= rule[1]
            assert not set(goal) <= follow([other for other in rules if other != rule], given)
        assert set(goal) <= known
        if not support(matrix, given):
            assert sm.prove(f"not ({conjunction(given)})", base, steps=True).steps[-1].gives == "false"


@pytest.mark.parametrize("engine", ["bitsets", "bdd"])
def test_both_directions_of_an_equivalence(engine):
    rules = "universe n in 1..100\nmodel m(k) for k in {2, 3, 4, 6, 12}: n % k == 0"
    steps = sm.prove("m(12) === m(3) and m(4)", rules, steps=True, engine=engine).steps
    assert [(step.given, step.gives) for step in steps] == [
        ("m(12)", "m(3) and m(4)"),
        ("m(3) and m(4)", "m(12)"),
    ]


def test_on_a_table_construction_needs_no_step(scratch, cli):
    assert sm.prove("body_mass_g > 5123 implies body_mass_g > 3001", "penguins.csv", steps=True).steps == []
    assert sm.prove("body_mass_g > 3001 implies body_mass_g > 5123", "penguins.csv", steps=True).steps is None
    status, out, _ = cli("prove", 'species == "Gentoo" implies island != "Dream"', "penguins.csv", "--steps")
    assert status == 0 and 'island == "Biscoe"' in out
