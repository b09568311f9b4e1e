"""Values that could not be worked out, and where that matters. Both engines share these rules.

A fault is the third value of Kleene's logic: `false and fault` is false, `true or fault` is true, and anything
else that touches a fault is one. So a guard works on either side, and a join may skip the pairs that it rules out.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from symbolic_models.base.errors import InputError
from symbolic_models.base.positions import Span

Truth = Any
"""Where something holds: a numpy mask or a BDD. Both have `&`, `|` and `~`."""

INT64_MIN, INT64_MAX = -(1 << 63), (1 << 63) - 1


class Trouble(NamedTuple):
    what: str
    hint: str


DIVISION = Trouble("division by zero", "guard it, as in `d != 0 and n / d > 1`, or with --where")
OVERFLOW = Trouble("integer overflow", "integers have 64 bits; multiply by 1.0 first to work with reals")
REAL_OVERFLOW = Trouble("overflow", "reals end near 1.8e308")
NEGATIVE_POWER = Trouble("a negative power of an integer", "make the base real, as in `2.0 ** n`")
FAR_BOUND = Trouble("a real bound of a range beyond ±2**62", "narrow it with `min` or `max`")
UNDEFINED = Trouble("a result that is no real number", "guard it, as in `x > 0 and log(x) > 1`, or with --where")


@dataclass(frozen=True, order=True)
class Cause:
    trouble: Trouble
    offset: int
    span: Span | None = field(compare=False)

    def error(self, element: str) -> InputError:
        return InputError(f"{self.trouble.what} for {element}", self.span, self.trouble.hint)


Faults = Mapping[Cause, Truth]


def fault(trouble: Trouble, span: Span | None, where: Truth) -> Faults:
    return within({Cause(trouble, span.start if span else 0, span): where}, where)


def occurs(truth: Truth) -> bool:
    return bool(truth.any() if hasattr(truth, "any") else truth.satisfiable())


def merged(several: Iterable[Faults]) -> Faults:
    union: dict[Cause, Truth] = {}
    for faults in several:
        for cause, where in faults.items():
            union[cause] = union[cause] | where if cause in union else where
    return union


def mapped(faults: Faults, change: Callable[[Truth], Truth]) -> Faults:
    """The faults after a change to where each lies, less those that then lie nowhere."""
    changed = ((cause, change(where)) for cause, where in faults.items())
    return {cause: where for cause, where in changed if occurs(where)}


def within(faults: Faults, region: Truth) -> Faults:
    return mapped(faults, lambda where: where & region)


def surely(truth: Truth, faults: Faults) -> Truth:
    return truth & ~reduce(or_, faults.values()) if faults else truth


def possibly(truth: Truth, faults: Faults) -> Truth:
    return reduce(or_, faults.values(), truth)


def unsettled(operands: Sequence[tuple[Truth, Faults]], settling: bool) -> Faults:
    """The faults of a junction that any one operand settles by being `settling`."""
    union = merged(faults for _, faults in operands)
    if not union:
        return union
    settled = reduce(or_, (surely(truth if settling else ~truth, faults) for truth, faults in operands))
    return within(union, ~settled)
