"""Integers that depend on the element, as one BDD a bit, with the circuits of their arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base.deadline import check_deadline
from symbolic_models.universe.intervals import magnitude_bounds, result_bounds


@dataclass(frozen=True, slots=True)
class Integer:
    """Two's complement, lowest bit first. The bounds hold wherever the value means anything."""

    bits: tuple[Bdd, ...]
    low: int
    high: int

    @property
    def sign(self) -> Bdd:
        return self.bits[-1]

    @property
    def true(self) -> Bdd:
        return self.sign.equiv(self.sign)

    @property
    def bounds(self) -> tuple[int, int]:
        return self.low, self.high

    def widened(self, width: int) -> tuple[Bdd, ...]:
        return self.bits[:width] + (self.sign,) * (width - len(self.bits))

    def mapped(self, change: Callable[[Bdd], Bdd]) -> Integer:
        return Integer(tuple(map(change, self.bits)), self.low, self.high)

    def bounded(self, low: int, high: int) -> Integer:
        """The same number, where it is known to lie within these bounds."""
        return _fitted(self.widened(width_of(low, high)), low, high)

    def values(self, care: Bdd) -> Iterator[tuple[int, Bdd]]:
        """Each value that it takes within `care`, with where it does."""
        pending = [(len(self.bits) - 1, 0, care)]
        while pending:
            place, value, where = pending.pop()
            if place < 0:
                check_deadline()
                if self.low <= value <= self.high:
                    yield value, where
                continue
            weight = -(1 << place) if place == len(self.bits) - 1 else 1 << place
            for added, half in ((weight, where & self.bits[place]), (0, where & ~self.bits[place])):
                if half.satisfiable():
                    pending.append((place - 1, value + added, half))


def width_of(low: int, high: int) -> int:
    return max(high, ~low, 0).bit_length() + 1


def _fitted(bits: Sequence[Bdd], low: int, high: int) -> Integer:
    return Integer((*bits[:-1], bits[-1] if low < 0 else bits[-1] ^ bits[-1]), low, high)


def constant(value: int, true: Bdd) -> Integer:
    return Integer(tuple(true if value >> i & 1 else ~true for i in range(width_of(value, value))), value, value)


def indicator(truth: Bdd) -> Integer:
    return Integer((truth, truth ^ truth), 0, 1)


def choose(condition: Bdd, then: Integer, otherwise: Integer) -> Integer:
    width = max(len(then.bits), len(otherwise.bits))
    bits = tuple(map(condition.ite, then.widened(width), otherwise.widened(width)))
    return Integer(bits, min(then.low, otherwise.low), max(then.high, otherwise.high))


def equal(left: Integer, right: Integer) -> Bdd:
    width, same = max(len(left.bits), len(right.bits)), left.true
    for a, b in zip(left.widened(width), right.widened(width), strict=True):
        check_deadline()
        same &= a.equiv(b)
    return same


def less(left: Integer, right: Integer) -> Bdd:
    width, below = max(len(left.bits), len(right.bits)), ~left.true
    for place, (a, b) in enumerate(zip(left.widened(width), right.widened(width), strict=True)):
        check_deadline()
        below = (a ^ b).ite(a if place == width - 1 else b, below)
    return below


def compare(operator: str, left: Integer, right: Integer) -> Bdd:
    if operator == "==":
        return equal(left, right)
    strictly = less(left, right) if operator in ("<", ">=") else less(right, left)
    return ~strictly if operator.endswith("=") else strictly


def _ripple(left: Sequence[Bdd], right: Sequence[Bdd], carry: Bdd) -> list[Bdd]:
    total = []
    for a, b in zip(left, right, strict=True):
        check_deadline()
        differ = a ^ b
        total.append(differ ^ carry)
        carry = differ.ite(carry, a)
    return total


def add(left: Integer, right: Integer) -> Integer:
    width = width_of(*(bounds := result_bounds("+", left.bounds, right.bounds)))
    return _fitted(_ripple(left.widened(width), right.widened(width), ~left.true), *bounds)


def subtract(left: Integer, right: Integer) -> Integer:
    width = width_of(*(bounds := result_bounds("-", left.bounds, right.bounds)))
    return _fitted(_ripple(left.widened(width), [~bit for bit in right.widened(width)], left.true), *bounds)


def _negated_where(condition: Bdd, number: Integer) -> Integer:
    return choose(condition, subtract(constant(0, number.true), number), number) if condition.satisfiable() else number


def absolute(number: Integer) -> Integer:
    return _negated_where(number.sign, number).bounded(*magnitude_bounds(*number.bounds))


def multiply(left: Integer, right: Integer) -> Integer:
    if left.high - left.low < right.high - right.low:
        left, right = right, left
    width = width_of(*(bounds := result_bounds("*", left.bounds, right.bounds)))
    false = ~left.true
    total = [false] * width
    for shift, bit in enumerate(right.bits[:width]):
        if bit.satisfiable():
            row = [each & bit for each in left.widened(width - shift)]
            negative = shift == len(right.bits) - 1  # the sign bit weighs -2**shift
            total[shift:] = _ripple(
                total[shift:], [~b for b in row] if negative else row, ~false if negative else false
            )
    return _fitted(total, *bounds)


def divide(operator: str, left: Integer, right: Integer) -> Integer:
    """`//` or `%`, rounding down, by long division of the magnitudes."""
    true, dividend, divisor = left.true, absolute(left), absolute(right)
    remainder, digits = constant(0, true), [~true]
    for bit in reversed(dividend.bits[:-1]):
        remainder = Integer((bit, *remainder.bits), 0, 2 * remainder.high + 1)
        reduced = subtract(remainder, divisor)
        digits.append(~reduced.sign)
        remainder = choose(reduced.sign, remainder, reduced).bounded(0, min(remainder.high, max(divisor.high - 1, 0)))
    opposed = left.sign ^ right.sign
    rounds = opposed & ~equal(remainder, constant(0, true))
    if operator == "//":
        quotient = Integer(tuple(reversed(digits)), 0, dividend.high)
        result = _negated_where(opposed, add(quotient, indicator(rounds)))
    else:
        result = _negated_where(right.sign, choose(rounds, subtract(divisor, remainder), remainder))
    return result.bounded(*result_bounds(operator, left.bounds, right.bounds))


def capped(number: Integer, ceiling: int) -> tuple[Integer, Bdd]:
    """The number, or zero where it lies outside -ceiling..ceiling-1, and where that is."""
    true = number.true
    if number.low >= -ceiling and number.high < ceiling:
        return number, ~true
    outside = less(number, constant(-ceiling, true)) | ~less(number, constant(ceiling, true))
    kept = choose(outside, constant(0, true), number)
    return kept.bounded(max(kept.low, -ceiling), min(kept.high, ceiling - 1)), outside


def power(base: Integer, exponent: Integer, ceiling: int) -> tuple[Integer, Bdd]:
    """The power by repeated squaring, and where it passes the ceiling."""
    one = constant(1, base.true)
    result, overflow, square_overflow = one, ~base.true, ~base.true
    for place, bit in enumerate(exponent.bits[:-1]):
        if place:
            base, outside = capped(multiply(base, base), ceiling)
            square_overflow |= outside
        if bit.satisfiable():
            result, outside = capped(multiply(result, base if bit.valid() else choose(bit, base, one)), ceiling)
            overflow |= outside | (bit & square_overflow)
    return result, overflow


def calculate(operator: str, operands: Sequence[Integer], ceiling: int) -> tuple[Integer, Bdd]:
    """The result, and where it overflows."""
    left, right = operands[0], operands[-1]
    match operator:
        case "**":
            return power(left, right, ceiling)
        case "//" | "%":
            result = divide(operator, left, right)
        case "abs":
            result = absolute(left)
        case "min" | "max":
            result = choose(compare("<" if operator == "min" else ">", left, right), left, right)
            result = result.bounded(*result_bounds(operator, left.bounds, right.bounds))
        case _:
            result = {"+": add, "-": subtract, "*": multiply}[operator](left, right)
    return capped(result, ceiling)
