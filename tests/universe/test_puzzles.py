"""Puzzles, budgets and number theory as users write them, against plain calculations."""

import math
import random
from itertools import combinations, product

import pytest

from symbolic_models.base import limits
from symbolic_models.base.deadline import time_limit
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import from_rules
from symbolic_models.universe import quantifiers
from tests.universe.conftest import extension

SUDOKU = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"


def universe(count, domain):
    return "universe " + ", ".join(f"v{at} in {domain}" for at in range(count))


def test_a_sudoku_whose_givens_come_last():
    places = [{("row", at // 9), ("column", at % 9), (at // 27, at % 9 // 3)} for at in range(81)]
    peers = [(a, b) for a, b in combinations(range(81), 2) if places[a] & places[b]]
    givens = {at: int(digit) for at, digit in enumerate(SUDOKU) if digit != "."}
    valid = " and ".join(f"v{a} != v{b}" for a, b in peers)
    given = " and ".join(f"v{at} == {digit}" for at, digit in givens.items())
    kb = from_rules(f"{universe(81, '1..9')}\nmodel valid: {valid}\nmodel given: {given}")
    with time_limit(30):
        (solved,) = extension(kb, "valid and given").members()
        assert extension(kb, f"valid and given implies v2 == {solved[2]}") == kb.scope
    assert all(solved[a] != solved[b] for a, b in peers) and givens.items() <= dict(enumerate(solved)).items()


@pytest.mark.parametrize(
    ("count", "domain", "formula", "expected"),
    [
        (30, "0..99", " < ".join(f"v{at}" for at in range(30)), math.comb(100, 30)),
        (20, "1..20", " and ".join(f"v{at} != v{(at + 1) % 20}" for at in range(20)), 19**20 + 19),
        (40, "1..10**6", "v0 < 11 and v39 > 10", 10 * (10**6 - 10) * 10 ** (6 * 38)),
        (1, "0..2**64 - 1", "v0 >= 2**63", 2**63),
    ],
    ids=["ascending", "coloured ring", "amounts", "64 bits"],
)
def test_many_or_wide_features(count, domain, formula, expected):
    with time_limit(30):
        assert extension(from_rules(universe(count, domain)), formula).count == expected


def test_a_budget_over_many_options():
    prices = random.Random(0).choices(range(10, 300), k=60)
    ways = [1] + [0] * 1000
    for price in prices:
        ways = [count + (ways[total - price] if total >= price else 0) for total, count in enumerate(ways)]
    cost = " + ".join(f"{price} * v{at}" for at, price in enumerate(prices))
    with time_limit(30):
        assert extension(from_rules(universe(60, "bool")), f"{cost} <= 1000").count == sum(ways)


@pytest.mark.parametrize("seed", range(40))
def test_long_sums_against_constants(seed):
    draw = random.Random(seed)
    shapes = ["{k} * a", "({k} < b)", "b % 3 * {k}", "min(a, c)", "(a == b) * {k}", "c", "{k}"]
    terms = [draw.choice(shapes).format(k=draw.randint(-4, 4)) for _ in range(10)]
    terms[4] = draw.choice([terms[4], terms[4], "a * b * c", "0.5 * c"])
    formula = f"{' + '.join(terms)} {draw.choice(['==', '!=', '<', '<=', '>', '>='])} {draw.randint(-12, 12)}"
    elements = product(range(-2, 3), range(6), (-3, 1, 7))
    expected = [each for each in elements if eval(formula, dict(zip("abc", each, strict=True)))]
    kb = from_rules("universe a in -2..2, b in 0..5, c in {-3, 1, 7}", engine="bdd")
    assert extension(kb, formula).members() == expected


@pytest.mark.parametrize(("term", "words"), [("6 // n", "division by zero for n = 0"), ("n * 2**61", "overflow")])
def test_a_long_sum_keeps_its_faults(select, term, words):
    with pytest.raises(InputError, match=words):
        select("universe n in 0..1", " + ".join([term] * 9) + " > 3")


def test_a_witness_ends_the_search_for_its_row(monkeypatch):
    monkeypatch.setattr(quantifiers, "_BATCH", 64)
    monkeypatch.setattr(limits, "QUANTIFIER_WORK", 60_000)  # of 230,000 pairs
    primes = [n for n in range(2, 5001) if all(n % d for d in range(2, math.isqrt(n) + 1))]
    assert extension(from_rules("universe n in 2..5000"), "all(n % d != 0 for d in 2..sqrt(n))").members() == primes
