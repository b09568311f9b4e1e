"""What both engines promise: datasets, rows, faults and limits."""

import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from symbolic_models.base import bits, limits
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.formula.nodes import TRUE, And, At, Compare, Literal, Name, Not, Or, Quantifier, Range
from symbolic_models.knowledge.loading import from_rules
from symbolic_models.language.parser import parse_formula
from symbolic_models.universe import managers
from symbolic_models.universe.choose import ENGINES, grid_universe, product_universe
from tests.universe.conftest import extension

WIDE = {"x": range(-20, 21), "lit": (False, True), "y": range(50)}


def test_algebra_and_order(engine):
    universe = product_universe(WIDE, engine)
    a, b = (universe.extension(parse_formula(text)) for text in ("x + y == 31", "lit or x % 3 == 1"))
    everything = list(itertools.product(*WIDE.values()))
    in_a = {(x, lit, y) for x, lit, y in everything if x + y == 31}
    in_b = {(x, lit, y) for x, lit, y in everything if lit or x % 3 == 1}
    for dataset, expected in [(a & b, in_a & in_b), (a ^ b, in_a ^ in_b), (~(a | b), set(everything) - in_a - in_b)]:
        assert (dataset.members(), dataset.count) == (sorted(expected), len(expected))
    assert (a - b).members(3) == sorted(in_a - in_b)[:3] and a.members(0) == []
    assert a & b <= a and not a <= b
    assert len({a, ~~a, b}) == 2
    with pytest.raises(ValueError, match="different universes"):
        a & product_universe(WIDE, engine).everything


def test_listing(engine):
    dataset, outside = product_universe(WIDE, engine).listing([(3, True, 4), "(-1, false, 0)", (3, True, 50), 7])
    assert (dataset.members(), outside) == ([(-1, False, 0), (3, True, 4)], [(3, True, 50), 7])
    dataset, outside = grid_universe("g", 2, 3, engine).listing(["110/011", "111/000", "011/110", "11/01"])
    assert (dataset.count, dataset.smallest(), outside) == (3, "111/000", ["11/01"])


def test_rows(engine):
    universe = product_universe({"n": range(2, 100)}, engine)
    within, *datasets = (universe.extension(parse_formula(f)) for f in ("n > 9", "n % 2 == 0", "n % 3 == 0", "n > 200"))
    rows = universe.rows(datasets, within)
    assert rows.count == (90 if engine == "bitsets" else 4)
    masks = bits.unpack(rows.bits, rows.count)
    assert masks[:, :3].tolist() == [[True, False, True], [False, False, True], [False] * 3]
    for mask, dataset in zip(masks, datasets, strict=True):
        assert rows.dataset(mask) == dataset & within
        assert np.dot(mask, [1] * rows.count if rows.weights is None else rows.weights) == (dataset & within).count


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("n != 0 and 10 / n > 2", [1, 2, 3, 4]),
        ("10 // n > 2 or n == 0", [0, 1, 2, 3]),
        ("all(6 % d == 0 for d in -1..n if d != 0) and n > 0", [1, 2, 3]),
        ("n > 0 implies log(n) > 1.3", [-3, -2, -1, 0, 4]),
        ("n * 0.1 == 0.3", []),
        ("n / 10 == 0.3", [3]),
        ("n < 2 ** 70 and n ** -1 == 0.5 or n == 0", [0, 2]),
        ("n >= -2 and n <= 1 and n ** 63 < 0", [-2, -1]),
        ("sum(m / 4 for m in universe if m > n) == 1.75", [-3, 2]),
        ("10 / n > 2", "division by zero for n = 0"),
        ("n % (n - 2) == 0", "division by zero for n = 2"),
        ("n ** 32 > 5", "integer overflow for n = 4"),
        ("n + 9223372036854775806 > 5", "integer overflow for n = 2"),
        ("n + 2 ** 64 > 5", "integer overflow for n = -3"),
        ("sum(2 ** 62 for d in 1..n) > 0", "integer overflow for n = 2"),
        ("2 ** n > 1", "a negative power of an integer for n = -3"),
        ("sqrt(2 - n) > 1", "no real number for n = 3"),
        ("exp(n * 300) > 1", "overflow for n = 3"),
    ],
)
def test_faults_only_where_they_matter(select, formula, expected):
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            select("universe n in -3..4", formula)
    else:
        assert select("universe n in -3..4", formula).members() == expected


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        ("n % 7 == 3", 142_857_142_857_143),
        ("n * 0.25 + 1 <= 3.5", 10),
        ("n > 1 and log(n - 1) < 3", 20),
        ("n / 3 == 5", 1),
        ("any(n * 0.5 == m for m in universe)", 5 * 10**14),
        ("any(m + m == n for m in universe)", 5 * 10**14),
        ("count(m < n for m in universe) == 41", 1),
        ("reachable(10, n, via=by_five)", 2 * 10**14 - 2),
    ],
)
def test_wide_numbers(formula, count):
    base = from_rules("universe n in 1..1000000000000000\nrelation by_five(a, b) for a, b in universe:\n    b == a + 5")
    assert extension(base, formula).count == count


def test_wide_reals(monkeypatch):
    base = from_rules("universe x in 1..1000000, y in 1..1000000")
    assert extension(base, "x / y == 0.3").count == 100_000
    few = [(x, y) for x in range(1, 99) for y in range(1, 99) if x * 0.1 + y * 0.2 <= 3.3]
    assert extension(base, "x * 0.1 + y * 0.2 <= 3.3").members() == few
    monkeypatch.setattr(limits, "BDD_REAL_VALUES", 1000)
    with pytest.raises(LimitError, match="multiply it out"):
        extension(base, "sqrt(x) + y > 7")


@pytest.mark.parametrize(
    "formula", ["0.1 * x + 0.2 * y == 0.3 * y", "x / 3 + y / 7 - 0.1 >= x * 0.5", "(x * 0.1 + y) / 0.3 < y"]
)
def test_weighted_sums_round_alike(formula):
    listed, unlisted = (product_universe(WIDE, engine).extension(parse_formula(formula)) for engine in ENGINES)
    assert listed.count and listed.members() == unlisted.members()


def test_real_bounds_round_inwards(engine):
    span = Range(parse_formula("n / 3"), parse_formula("sqrt(n * 4)"))
    formula = Compare("==", Quantifier("count", "d", span, TRUE, TRUE), Literal(3))
    assert product_universe({"n": range(1, 6)}, engine).extension(formula).members() == [3, 4, 5]


def test_deep_formulas(engine):
    formula = Name("p")
    for _ in range(700):
        formula = Not(And((Or((formula, Name("q"))), Or((formula, Not(Name("q")))))))
    universe = product_universe({"p": (False, True), "q": (False, True)}, engine)
    assert universe.extension(formula).members() == [(True, False), (True, True)]


def test_deep_chains_of_other_elements_are_refused(engine):
    formula = parse_formula("n > 3")
    for _ in range(500):
        formula = At(parse_formula("n + 1"), formula)
    with pytest.raises(LimitError, match="nest"):
        product_universe({"n": range(9)}, engine).extension(formula)


def test_quick_refusals(select):
    with pytest.raises(LimitError):
        select("universe n in 1..1000", "any(n * d == 7 for d in 1..1000000000000)")
    with pytest.raises(LimitError, match="written out"):
        select("universe g in grid(4, 4)", "any(g[a + b, c] for a in 1..900 for b in 1..900 for c in 1..900)")


def test_deadline(engine):
    universe = product_universe(WIDE, engine)
    with under(Deadline(0)), pytest.raises(Undecided, match="time limit"):
        universe.extension(parse_formula("x * y == 6"))


def test_outgrowing_the_nodes_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "BDD_NODES", 1 << 20)
    universe = product_universe({"x": range(2**24), "y": range(2**24)})
    with pytest.raises(Undecided, match="outgrew"):
        universe.extension(parse_formula("x * y == 1000003"))
    assert universe.extension(parse_formula("x + y == 9")).count == 10


def test_threads(engine):
    base = from_rules("universe n in 1..60\nfeature divisors = count(n % d == 0 for d in 1..n)", engine=engine)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda k: extension(base, f"divisors == {k}").count, range(1, 13)))
    divisors = [sum(n % d == 0 for d in range(1, n + 1)) for n in range(1, 61)]
    assert counts == [divisors.count(k) for k in range(1, 13)]


def test_long_listings(engine):
    universe = product_universe(WIDE, engine)
    elements = [(x, x % 2 == 0, x * x % 50) for x in range(-20, 21)]
    listing = ", ".join(f"({x}, {str(lit).lower()}, {y})" for x, lit, y in elements)
    assert universe.extension(parse_formula(f"self in {{{listing}}}")).members() == elements
    evens = ", ".join(map(str, [2.5, *range(0, 300, 2)]))
    assert universe.extension(parse_formula(f"y in {{{evens}}}")) == universe.extension(parse_formula("y % 2 == 0"))


@pytest.mark.skipif(sys.platform != "linux", reason="caps on memory are read on Linux only")
def test_a_diagram_fits_in_its_container(monkeypatch, tmp_path):
    monkeypatch.setattr(managers, "_CONTAINER_CAP", tmp_path / "memory.max")
    (tmp_path / "memory.max").write_text(f"{512 << 20}\n")
    assert managers.new_manager(1 << 26, 1 << 10)[1] == 1 << 22
    (tmp_path / "memory.max").write_text("max\n")
    assert managers.new_manager(1 << 23, 1 << 10)[1] == 1 << 23
