"""Real and huge bounds of ranges, long listings, and long tables that are shared among the cores."""

import pytest

from symbolic_models.base import threads
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import from_rules
from tests.universe.conftest import extension

NUMBERS = "universe n in 1..100"


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        ("n > 1 and all(n % d != 0 for d in 2..sqrt(n))", 25),
        ("count(true for d in n / 3..n / 2) == 1", sum(n // 2 - -(-n // 3) == 0 for n in range(1, 101))),
        ("any(r * r == n for r in 99999999999999999999999..n)", 0),
        ("any(r == n for r in n..-99999999999999999999999)", 0),
    ],
)
def test_the_bounds_of_a_range(select, formula, count):
    assert select(NUMBERS, formula).count == count


def test_a_real_bound_that_no_integer_holds_is_an_error(select):
    with pytest.raises(InputError, match="bound of a range"):
        select(NUMBERS, "count(true for r in 1e30..1e31 / n) > 0")


@pytest.mark.parametrize("values", [range(-30, 70, 3), [*range(5, 25), 10**12], [2.5, *range(90, 120)]])
def test_a_long_listing(select, values):
    listing = "{" + ", ".join(map(str, values)) + "}"
    assert select(NUMBERS, f"n - 7 in {listing}").members() == [n for n in range(1, 101) if n - 7 in values]
    assert select(NUMBERS, f"self in {listing}").members() == [n for n in range(1, 101) if n in values]


def test_shares_give_the_same_members_and_the_first_fault(monkeypatch):
    monkeypatch.setattr(threads, "LONG", 100)
    monkeypatch.setattr(threads, "cores", lambda: 3)
    kb = from_rules("universe n in 1..1001")
    assert extension(kb, "n % 7 == 0 or n < 3").members() == [1, 2, *range(7, 1002, 7)]
    with pytest.raises(InputError, match="n = 500"):
        extension(kb, "1 / (n % 500) > 0")
