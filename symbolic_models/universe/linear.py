"""Weighted sums of wide integers on BDDs, such as `0.3 * x + y / 2`, which have too many values to list.

Such a sum is compared in exact fractions. Rounding can change the outcome only where the two sides tie exactly, and
there alone it is worked out case by case, so the answer is the one that the bitset engine gives.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base.positions import Span
from symbolic_models.universe import cases, integers
from symbolic_models.universe.cases import Cases, Curve
from symbolic_models.universe.faults import Faults
from symbolic_models.universe.integers import Integer

_ROUNDING = Fraction(1, 2**51)  # above the relative error of one operation together with that of a decimal in it
_MOST_STEPS = 100  # bounds the recursion below
_LARGEST = 2**200


class Form(NamedTuple):
    """The exact value is `offset + Σ weight · integer`, and the rounded one is within `error` of it."""

    weighted: tuple[tuple[Fraction, Integer], ...]
    offset: Fraction
    error: Fraction

    @property
    def magnitude(self) -> Fraction:
        return abs(self.offset) + self.error + sum(abs(w) * max(-x.low, x.high) for w, x in self.weighted)

    def scaled(self, factor: Fraction) -> Form:
        weighted = tuple((weight * factor, integer) for weight, integer in self.weighted)
        return Form(weighted, self.offset * factor, self.error * abs(factor))

    def plus(self, other: Form) -> Form:
        return Form(self.weighted + other.weighted, self.offset + other.offset, self.error + other.error)

    def rounded(self) -> Form:
        return self._replace(error=self.error + self.magnitude * _ROUNDING)


@dataclass(frozen=True)
class Linear:
    """An operation that is yet to be done. It cannot fail."""

    operator: str
    operands: tuple[Term, ...]
    steps: int

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Linear:
        return replace(self, operands=tuple(operand.mapped(change) for operand in self.operands))


Term = cases.Term | Linear


def _decimal(value: float) -> Form | None:
    return Form((), Fraction(repr(value)), Fraction(0)).rounded() if value == 0 or 1e-60 < abs(value) < 1e60 else None


def _form(term: Term) -> Form | None:
    if isinstance(term, Linear):
        return _applied(term.operator, [_form(operand) for operand in term.operands])
    if (constant := cases.constant_value(term)) is not None:
        return _decimal(constant.values.item()) if constant.kind in cases.NUMERIC else None
    if isinstance(term, Integer):
        return Form(((Fraction(1), term),), Fraction(0), Fraction(0)).rounded()
    if not isinstance(term, Curve):
        return None
    form = _form(term.integer)
    for operator, operands in term.steps:
        form = _applied(operator, [form if each is None else _decimal(each.values.item()) for each in operands])
    return form


def _applied(operator: str, forms: Sequence[Form | None]) -> Form | None:
    left, right = forms[0], forms[-1]
    if left is None or right is None:
        return None
    if operator == "*" and right.weighted:
        left, right = right, left
    # A factor must be a lone decimal, whose own error `rounded` allows for.
    is_factor = not right.weighted and right.error <= abs(right.offset) * _ROUNDING
    if operator in ("+", "-"):
        form = left.plus(right if operator == "+" else right.scaled(Fraction(-1)))
    elif operator in ("*", "/") and is_factor and right.offset:
        form = left.scaled(right.offset if operator == "*" else 1 / right.offset).rounded()
    else:
        return None
    return form.rounded() if form.magnitude < _LARGEST else None


def worked_out(term: Term, where: Bdd, span: Span | None) -> cases.Term:
    if not isinstance(term, Linear):
        return term
    return cases.case_by_case(term.operator, [worked_out(each, where, span) for each in term.operands], where, span)[0]


def calculate(operator: str, operands: Sequence[Term], true: Bdd, span: Span | None) -> tuple[Term, Faults]:
    steps = 1 + sum(operand.steps for operand in operands if isinstance(operand, Linear))
    varying = [each for each in operands if isinstance(each, Linear) or cases.constant_value(each) is None]
    if (len(varying) > 1 or steps > 1) and steps <= _MOST_STEPS:
        deferred = Linear(operator, tuple(operands), steps)
        if _form(deferred) is not None:
            return deferred, {}
    return cases.calculate(operator, [worked_out(operand, true, span) for operand in operands], true, span)


def compare(operator: str, left: Term, right: Term, true: Bdd, span: Span | None) -> Bdd:
    sides = left, right
    doubtful, sure = true, ~true
    is_simple = not any(isinstance(side, Linear) for side in sides) and any(isinstance(side, Cases) for side in sides)
    if not is_simple and (gap := _exact_gap(_applied("-", [_form(left), _form(right)]), true)) is not None:
        zero = integers.constant(0, true)
        doubtful = integers.equal(gap, zero)
        sure = integers.compare(operator, gap, zero) & ~doubtful
    one, other = (worked_out(side, doubtful, span) for side in sides)
    return sure | cases.compare(operator, one, other, doubtful, span)


def _exact_gap(form: Form | None, true: Bdd) -> Integer | None:
    """A multiple of the exact value that is whole, if rounding cannot bridge a gap of one in it."""
    if form is None:
        return None
    scale = math.lcm(form.offset.denominator, *(weight.denominator for weight, _ in form.weighted))
    if form.error * scale >= 1:
        return None
    total = integers.constant(int(form.offset * scale), true)
    for weight, integer in form.weighted:
        total = integers.add(total, integers.multiply(integer, integers.constant(int(weight * scale), true)))
    return total
