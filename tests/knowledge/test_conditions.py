"""The conditions of a knowledge base: that their bits are what their text says, and which there are."""

import datetime as dt
import math
import random

import numpy as np
import polars as pl
import pytest

from symbolic_models.base import limits
from symbolic_models.base.bits import unpack
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula.nodes import Name
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions import screening
from symbolic_models.knowledge.conditions.choice import choose
from symbolic_models.knowledge.conditions.decimals import number_cut
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.loading import load

NUMBERS = """
universe n in 2..20
feature divisors = count(n % d == 0 for d in 1..n)
model multiple_of(k) for k in 2..6:
    n % k == 0
model prime:
    divisors == 2
model odd_prime:
    prime and not multiple_of(2)
model small:
    n < 8
dataset primes = prime
dataset seen = {8, 10}
"""


def conditions_of(kb, use=None, ignore=None, target=None, **how):
    return gather(kb, choose(kb, use, ignore, target), [] if target is None else [kb.extension(target)], **how)


def texts(conditions):
    return [to_text(each.formula) for each in conditions.items]


@pytest.fixture
def numbers(tmp_path):
    (tmp_path / "n.rules").write_text(NUMBERS)
    return load(tmp_path / "n.rules")


def mixed_table(seed, rows=60):
    rng = random.Random(seed)
    makers = {
        "flag": lambda: rng.random() < 0.5,
        "code": lambda: rng.randint(-2, 3),
        "pair": lambda: rng.choice([4, 9]),
        "big": lambda: 2**62 + rng.randint(0, 40),
        "real": lambda: rng.gauss(0, 1) * 10.0 ** rng.randint(-9, 9),
        "edge": lambda: rng.choice([-math.inf, math.inf, 0.1 + 0.2, 0.3, 1.7e308, -5e-324]),
        "day": lambda: dt.date(2020, 1, 1) + dt.timedelta(rng.randint(0, 900)),
        "time": lambda: dt.datetime(1969, 12, 31) + dt.timedelta(microseconds=rng.randint(0, 10 ** rng.randint(1, 12))),
        "door": lambda: rng.choice(["open", "shut"]),
        "odd name": lambda: rng.choice(['a"b', "c\\d", "é"]),
    }
    gaps = {name: rng.choice([0, 0.2]) for name in makers}
    return pl.DataFrame({n: [None if rng.random() < gaps[n] else f() for _ in range(rows)] for n, f in makers.items()})


@pytest.mark.parametrize("seed", range(4))
def test_bits_are_what_the_printed_text_selects(seed):
    kb = load(mixed_table(seed))
    kb = kb.where("code != 1") if seed % 2 else kb
    scope = kb.universe.mask(kb.scope)
    training = np.arange(scope.sum()) % 3 > 0 if seed > 1 else None
    conditions = conditions_of(kb, max_size=3, training=training)

    def selected(node):
        return kb.universe.mask(kb.extension(kb.parse(to_text(node))))[scope]

    assert len(conditions) > 100
    for condition, line in zip(conditions.items, unpack(conditions.bits, scope.sum()), strict=True):
        assert (selected(condition.formula) == line).all(), to_text(condition.formula)
        assert condition.opposite is None or (selected(condition.opposite) != line).all()


@pytest.mark.parametrize(
    ("low", "high", "literal", "closed"),
    [
        (4e-8, 6e-8, 5e-8, False),
        (1.9, 3.0, 2, False),
        (2.9, 3.0, 3, True),
        (43.2, 43.3, 43.2, False),
        (0, 114, 0, False),
        (999, 1000, 1000, True),
        (-7.5, -3.25, -5, False),
        (0.3, 0.1 + 0.2, 0.3, False),
    ],
)
def test_a_cut_is_the_roundest_number_between(low, high, literal, closed):
    assert number_cut(low, high)[:2] == (literal, closed)


def test_each_kind_of_column():
    frame = pl.DataFrame(
        {
            "flag": [True, False, True, False],
            "door": ["open", "shut", "open", "shut"],
            "level": [1.5, None, 7.5, 7.5],
            "name": ["a", "b", "c", "d"],
            "day": [dt.date(2020, 2, 27)] * 2 + [dt.date(2020, 3, 4)] * 2,
        }
    )
    conditions = conditions_of(load(frame))
    assert texts(conditions) == [
        "flag",
        'door == "open"',
        "level > 4",
        "level <= 4",
        "level is missing",
        'day >= "2020-03-01"',
    ]
    assert conditions.left_out == {"name": "names rows"}
    assert len(conditions_of(load(frame), use="name")) == 4


def test_cuts_follow_the_depth_and_include_the_best_one():
    frame = pl.DataFrame({"x": np.arange(1500.0) + 0.25, "y": np.arange(1500) >= 777})
    kb = load(frame)
    shallow, deep = (conditions_of(kb, target=kb.parse("y"), max_size=size) for size in (3, 5))
    assert (len(shallow), shallow.thinned) == (1499, ())
    assert 100 < len(deep) < 140
    assert [axis.name for axis in deep.thinned] == ["x"]
    assert "x > 777" in texts(deep)


def test_one_common_value_does_not_use_up_the_cuts():
    kb = load(pl.DataFrame({"gain": [0] * 9000 + list(range(1, 1001))}))
    assert len(conditions_of(kb, max_size=5)) > 100


def test_only_training_rows_choose_cuts():
    kb = load(pl.DataFrame({"x": [1.5, 2.5, 6.5, 8.5]}))
    conditions = conditions_of(kb, training=np.array([True, False, False, True]))
    assert texts(conditions) == ["x > 5"]
    assert unpack(conditions.line(0), 4).tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("target", "gone"),
    [
        ("prime", {"prime", "odd_prime"}),
        ("primes", {"prime", "odd_prime"}),
        ("odd_prime", {"odd_prime"}),
        ("multiple_of(2)", {"multiple_of(2)", "odd_prime"}),
        ("multiple_of(6)", {"multiple_of(6)"}),
        ("divisors == 2", {"prime", "odd_prime"}),
        ("n % 6 == 0", set()),
        ("seen", set()),
    ],
)
def test_the_target_never_explains_itself(numbers, target, gone):
    assert set(texts(conditions_of(numbers))) - set(texts(conditions_of(numbers, target=numbers.parse(target)))) == gone


def test_on_a_table_nothing_may_read_the_targets_columns():
    kb = load(pl.DataFrame({"h": [1.5, 2.5, 3.5], "w": [2.5, 1.5, 2.5]}))
    kb = kb.with_feature("ratio", "h / w").with_model("tall", "h > 2").with_model("slim", "ratio > 1")
    kb = kb.with_model("wide", "w > 2")
    assert texts(conditions_of(kb, target=kb.parse("tall"))) == ["wide", "w > 2"]


def test_use_and_ignore(numbers):
    assert texts(conditions_of(numbers, use="small, multiple_of(3)")) == ["multiple_of(3)", "small"]
    assert texts(conditions_of(numbers, ignore=["multiple_of", "divisors"])) == ["small"]
    assert "divisors == 2" in texts(conditions_of(numbers, use=["divisors"]))
    with pytest.raises(InputError, match="did you mean `small`"):
        conditions_of(numbers, ignore="smal")


def test_a_set_family_stays_sparse_in_a_narrower_scope():
    kb = load({"a": {1, 2, 5}, "b": {2, 3}, "c": {4, 5}}).where("not b")
    elements = kb.scope.members()
    assert [{elements[row] for row in line} for line in conditions_of(kb).lines] == [{1, 5}, set(), {4, 5}]


def test_a_matrix_too_large_is_refused_with_its_cause(monkeypatch):
    monkeypatch.setattr(limits, "MATRIX_BYTES", 1000)
    frame = pl.DataFrame({"town": [f"t{at % 100}" for at in range(1000)], "flag": [True, False] * 500})
    with pytest.raises(LimitError, match="`town` alone gives 100"):
        conditions_of(load(frame))


def test_a_very_wide_table_cuts_its_promising_columns_closely_and_the_others_once(monkeypatch):
    monkeypatch.setattr(screening, "CLOSELY_CUT", 6)
    cells = np.random.default_rng(0).normal(size=(300, 80)).round(1)
    cells[::9, 3::7] = np.nan
    kb = load(cells)
    target = kb.extension(kb.parse("x41 > 0.3 and x70 > -0.8 or x41 <= 0.3 and x70 > 1.5"))
    conditions = gather(kb, choose(kb), [target], max_size=3)
    thresholds = [each for each in conditions.items if each.threshold]
    close = {each.column for each in thresholds if not each.spare}
    assert len(close) == 6 and {"x41", "x70"} <= close
    assert {each.column for each in thresholds if each.spare} == set(kb.features) - close
    assert {axis.name for axis in conditions.thinned} >= set(kb.features) - close
    for place, each in enumerate(conditions.items):
        assert (unpack(conditions.line(place), 300) == kb.universe.mask(kb.extension(each.formula))).all()


def test_screening_finds_the_cut_that_parts_the_two_distributions_most():
    random = np.random.default_rng(1)
    kb, inside = load(random.integers(12, size=(90, 5))), random.random(90) < 0.4
    axes = [Axis(name, kb.values(Name(name))) for name in kb.features]
    strengths, between = screening._best(screening._sorted(axes, np.arange(90)), inside, np.ones(90))
    for axis, strength, (low, high) in zip(axes, strengths, between, strict=True):
        gaps = {v: abs((axis.numbers[inside] <= v).mean() - (axis.numbers[~inside] <= v).mean()) for v in range(12)}
        assert strength / 2**30 == pytest.approx(max(gaps.values())) == gaps[axis.numbers[low]]
        assert axis.numbers[low] < axis.numbers[high]
