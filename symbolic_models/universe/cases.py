"""Reals, texts and dates on BDDs. Every real is worked out by the bitset engine's own arithmetic, rounding included.

A value is one of three things: a table of `Cases`; a `Curve`, which rises or falls with one integer of any width;
or a `Ratio` of two. The last two are compared without listing their values, and turn into cases for anything else.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import accumulate, islice
from operator import or_

import numpy as np
from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base import limits
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.base.positions import Span
from symbolic_models.formula.folding import MIRRORED
from symbolic_models.universe import faults, integers, vector_arithmetic, vectors
from symbolic_models.universe.faults import Faults
from symbolic_models.universe.integers import Integer
from symbolic_models.universe.vectors import Vector, spread


@dataclass(frozen=True)
class Cases:
    """`values[i]` where `regions[i]` holds. No two regions overlap."""

    values: Vector
    regions: Sequence[Bdd]

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Cases:
        return Cases(self.values, [change(region) for region in self.regions])

    def where(self, mask: vectors.Array, false: Bdd) -> Bdd:
        return reduce(or_, (self.regions[i] for i in np.flatnonzero(spread(mask, len(self.regions))).tolist()), false)

    def as_integer(self, true: Bdd) -> Integer:
        values = self.values.values.astype(object)
        low, high = min(values, default=0), max(values, default=0)
        bits = (self.where((values >> place & 1).astype(bool), ~true) for place in range(integers.width_of(low, high)))
        return Integer(tuple(bits), low, high)


@dataclass(frozen=True)
class Curve:
    """An integer after steps that each keep or reverse order. None of them fails within the integer's bounds."""

    integer: Integer
    steps: tuple[tuple[str, tuple[Vector | None, ...]], ...] = ()  # None stands for the value so far

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Curve:
        return Curve(self.integer.mapped(change), self.steps)

    def at(self, value: Vector) -> Vector:
        for operator, operands in self.steps:
            value = vector_arithmetic.calculate(operator, [each or value for each in operands], None)
        return value

    def interval(self, operator: str, bound: Vector) -> tuple[int, int]:
        """The integers at which the curve compares so with a constant, by bisection."""
        if operator == "==":
            lows, highs = zip(self.interval("<=", bound), self.interval(">=", bound), strict=True)
            return max(lows), min(highs)

        def holds(number: int) -> bool:
            return bool(vectors.compare(operator, self.at(vectors.constant(number)), bound).values)

        low, high = first, last = self.integer.bounds
        if (at_first := holds(first)) == holds(last):
            return (first, last) if at_first else (last + 1, last)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if holds(middle) == at_first else (low, middle)
        return (first, low) if at_first else (high, last)

    def between(self, low: int, high: int) -> Bdd:
        below, above = (integers.constant(end, self.integer.true) for end in (low, high))
        return ~integers.less(self.integer, below) & ~integers.less(above, self.integer)


@dataclass(frozen=True)
class Ratio:
    numerator: Integer
    denominator: Integer

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Ratio:
        return Ratio(self.numerator.mapped(change), self.denominator.mapped(change))


Term = Integer | Cases | Curve | Ratio
NUMERIC = (Kind.INTEGER, Kind.REAL)


def _check_size(values: int, span: Span | None) -> None:
    if values > limits.BDD_REAL_VALUES:
        message = (
            f"this real arithmetic takes over {limits.BDD_REAL_VALUES:,} values, too many for an unlisted universe"
        )
        raise LimitError(message, span, "multiply it out to integers, as in `10 * x > 3 * y` for `x > 0.3 * y`")


def as_cases(term: Term, care: Bdd, span: Span | None) -> Cases:
    """The table may leave out what lies outside `care`."""
    if isinstance(term, Cases):
        return term
    if isinstance(term, Ratio):
        return case_by_case("/", [term.numerator, term.denominator], care, span)[0]
    curve = term if isinstance(term, Curve) else Curve(term)
    found = list(islice(curve.integer.values(care), limits.BDD_REAL_VALUES + 1))
    _check_size(len(found), span)
    numbers = vectors.from_column(Column("", Kind.INTEGER, np.array([value for value, _ in found], object)))
    return Cases(curve.at(numbers) if found else Vector(Kind.REAL, np.zeros(0)), [region for _, region in found])


def constant_value(term: Term) -> Vector | None:
    if isinstance(term, Integer) and term.low == term.high:
        return vectors.constant(term.low)
    if isinstance(term, Cases) and len(term.regions) == 1 and term.regions[0].valid():
        return term.values.take(np.array(0))
    return None


def calculate(operator: str, operands: Sequence[Term], true: Bdd, span: Span | None) -> tuple[Term, Faults]:
    """Arithmetic whose result is no integer."""
    if (curve := _along_curve(operator, operands, span)) is not None:
        return curve
    left, right = operands[0], operands[-1]
    if operator == "/" and isinstance(left, Integer) and isinstance(right, Integer):
        return Ratio(left, right), faults.fault(
            faults.DIVISION, span, integers.equal(right, integers.constant(0, true))
        )
    return case_by_case(operator, operands, true, span)


def _along_curve(operator: str, operands: Sequence[Term], span: Span | None) -> tuple[Curve, Faults] | None:
    constants = tuple(map(constant_value, operands))
    varying = [operand for operand, constant in zip(operands, constants, strict=True) if constant is None]
    if len(varying) != 1 or not isinstance(varying[0], Integer | Curve) or operator in ("%", "**", "abs"):
        return None
    if operator in ("/", "//") and constants[1] is None:
        return None
    curve = varying[0] if isinstance(varying[0], Curve) else Curve(varying[0])
    undefined: Faults = {}
    if operator in ("sqrt", "log"):
        low, high = curve.interval(">=" if operator == "sqrt" else ">", vectors.constant(0))
        if low > high:
            return None
        undefined = faults.fault(faults.UNDEFINED, span, ~curve.between(low, high))
        curve = Curve(curve.integer.bounded(low, high), curve.steps)
    curve = Curve(curve.integer, (*curve.steps, (operator, constants)))
    return None if any(curve.at(vectors.constant(end)).faults for end in curve.integer.bounds) else (curve, undefined)


def case_by_case(operator: str, operands: Sequence[Term], care: Bdd, span: Span | None) -> tuple[Cases, Faults]:
    tables, false = [as_cases(operand, care, span) for operand in operands], care ^ care
    choices: list[tuple[tuple[int, ...], Bdd]] = [((), care)]
    for table in tables:
        _check_size(len(choices) * len(table.regions) // 16, span)
        extended = []
        for chosen, where in choices:
            check_deadline()
            extended += [((*chosen, i), both) for i, r in enumerate(table.regions) if (both := where & r).satisfiable()]
        _check_size(len(choices := extended), span)
    picks = np.array([chosen for chosen, _ in choices], np.intp).reshape(-1, len(tables))
    result = vector_arithmetic.calculate(operator, [t.values.take(picks[:, i]) for i, t in enumerate(tables)], span)
    each = Cases(result, [where for _, where in choices])
    distinct, groups = np.unique(spread(result.values, len(choices)), return_inverse=True)
    regions = [false] * len(distinct)
    for group, where in zip(groups.tolist(), each.regions, strict=True):
        regions[group] |= where
    return Cases(Vector(result.kind, distinct), regions), faults.mapped(result.faults, lambda m: each.where(m, false))


def only_where(condition: Bdd, term: Term, true: Bdd, span: Span | None) -> Cases:
    """A real where the condition holds, and zero elsewhere."""
    table = as_cases(term, true, span).mapped(condition.__and__)
    values = np.append(spread(table.values.values, len(table.regions)), 0.0)
    return Cases(Vector(Kind.REAL, values), [*table.regions, ~condition])


def compare(operator: str, left: Term, right: Term, care: Bdd, span: Span | None) -> Bdd:
    """Where, within `care`, two terms compare so."""
    true = care.equiv(care)
    if constant_value(left) is not None:
        operator, left, right = MIRRORED[operator], right, left
    if isinstance(left, Integer | Curve) and (bound := constant_value(right)) is not None:
        curve = left if isinstance(left, Curve) else Curve(left)
        return care & curve.between(*curve.interval(operator, bound))
    if (crossed := _cross_multiplied(_fraction(left, true), _fraction(right, true))) is not None:
        return care & integers.compare(operator, *crossed)
    if isinstance(right, Integer):
        operator, left, right = MIRRORED[operator], right, left
    if isinstance(left, Integer):
        return care & _integer_against(operator, left, as_cases(right, care, span))
    return care & _tables(operator, as_cases(left, care, span), as_cases(right, care, span), ~true)


def _integer_against(operator: str, number: Integer, table: Cases) -> Bdd:
    holds, true = ~number.true, number.true
    for value, region in zip(spread(table.values.values, len(table.regions)).tolist(), table.regions, strict=True):
        value = min(max(value, number.low - 1), number.high + 1)
        whole = int(-(-value // 1) if operator in ("<", ">=") else value // 1)
        if operator != "==" or whole == value:
            holds |= region & integers.compare(operator, number, integers.constant(whole, true))
    return holds


def _tables(operator: str, left: Cases, right: Cases, false: Bdd) -> Bdd:
    mine, theirs = vectors.comparable(left.values, right.values)
    mine, theirs = spread(mine, len(left.regions)), spread(theirs, len(right.regions))
    order = np.argsort(theirs, kind="stable")
    up_to = list(accumulate((right.regions[i] for i in order), or_, initial=false))
    below, through = np.searchsorted(theirs[order], mine, "left"), np.searchsorted(theirs[order], mine, "right")
    holds = false
    for region, low, high in zip(left.regions, below, through, strict=True):
        check_deadline()
        start = {"==": low, "<": high, "<=": low}.get(operator, 0)
        stop = {"==": high, ">": low, ">=": high}.get(operator, -1)
        holds |= region & up_to[stop] & ~up_to[start]
    return holds


def _fraction(term: Term, true: Bdd) -> Ratio | None:
    """The fraction of which a term is the nearest real, where there is one."""
    if isinstance(term, Ratio):
        return term
    if isinstance(term, Integer):
        return Ratio(term, integers.constant(1, true))
    match term:
        case Curve(integer, (("/", (None, Vector(kind=Kind.INTEGER) as divisor)),)):
            return Ratio(integer, integers.constant(divisor.low, true))
        case Curve(integer, (("*", (None, Vector() as factor) | (Vector() as factor, None)),)):
            top, bottom = (integers.constant(part, true) for part in factor.values.item().as_integer_ratio())
            return Ratio(integers.multiply(integer, top), bottom) if bottom.low < 1 << 20 else None
    if (value := constant_value(term)) is None or value.kind is not Kind.REAL or not np.isfinite(value.values):
        return None
    decimal = Fraction(repr(float(value.values)))
    return Ratio(integers.constant(decimal.numerator, true), integers.constant(decimal.denominator, true))


def _cross_multiplied(left: Ratio | None, right: Ratio | None) -> tuple[Integer, Integer] | None:
    """Two integers that compare as the rounded fractions do.

    Fractions a/b and c/d that differ do so by one part in |ad| or more, and below 2**52 rounding keeps them apart.
    """
    if left is None or right is None:
        return None
    sides = [(left.numerator, right.denominator), (right.numerator, left.denominator)]
    if any(max(-a.low, a.high, 1) * max(-b.low, b.high, 1) >= 1 << 52 for a, b in sides):
        return None
    one, other = (integers.multiply(a, b) for a, b in sides)
    flipped = left.denominator.sign ^ right.denominator.sign
    return integers.choose(flipped, other, one), integers.choose(flipped, one, other)


def of_digit(values: Vector, digit: Integer) -> Cases:
    """The values of an enumerated dimension."""
    regions = [region for _, region in sorted(replace(digit, high=len(values.values) - 1).values(digit.true))]
    return Cases(values, regions)
