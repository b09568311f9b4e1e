"""Arithmetic on vectors. It looks for faults only where bounds or the processor's flags say that there may be one."""

import operator as python
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from symbolic_models.base.columns import Kind
from symbolic_models.base.positions import Span
from symbolic_models.universe import faults
from symbolic_models.universe.faults import INT64_MAX, INT64_MIN, Trouble
from symbolic_models.universe.intervals import magnitude_bounds, result_bounds
from symbolic_models.universe.vectors import Array, Vector, either, integer_type

EXACT: dict[str, Callable[..., Any]] = {
    **{"+": python.add, "-": python.sub, "*": python.mul, "//": python.floordiv, "%": python.mod, "**": python.pow},
    "min": min,
    "max": max,
    "abs": abs,
}
"""The operations that take integers to integers."""

_UFUNCS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "//": np.floor_divide, "%": np.mod},
    **{"**": np.power, "min": np.minimum, "max": np.maximum, "abs": np.abs},
    **{"sqrt": np.sqrt, "exp": np.exp, "log": np.log},
}

_CONSTANT_BITS = 1_000  # beyond these, a constant is left to overflow

Troubles = dict[Trouble, Array]


def exactly(operator: str, operands: Sequence[Any]) -> int | None:
    """Arithmetic on constant integers, where it has an integer result."""
    if operator not in EXACT or type(operands[0]) is not int or type(operands[-1]) is not int:
        return None
    left, right = operands[0], operands[-1]
    if operator in ("//", "%") and right == 0:
        return None
    if operator == "**" and not 0 <= right * max(left.bit_length() - 1, 1) <= _CONSTANT_BITS:
        return None
    result: int = EXACT[operator](*operands)
    return result if result.bit_length() <= _CONSTANT_BITS else None


def calculate(operator: str, operands: Sequence[Vector], span: Span | None) -> Vector:
    """An operator or a function of one or two operands."""
    troubles: Troubles = {}
    if operands[0].kind is Kind.DATE:
        result = Vector(Kind.DATE, _UFUNCS[operator](*(operand.values for operand in operands)))
    elif operator == "floor":
        troubles[faults.FAR_BOUND] = far = ~(np.abs(operands[0].values) <= 2.0**62)
        whole = np.where(far, 0, np.floor(operands[0].values)).astype(np.int64)[()]
        result = Vector(Kind.INTEGER, whole, low=int(whole.min(initial=0)), high=int(whole.max(initial=0)))
    elif operator in EXACT and all(operand.kind is not Kind.REAL for operand in operands):
        result = _integers(operator, operands, troubles)
    else:
        result = Vector(Kind.REAL, _reals(operator, [operand.values for operand in operands], troubles))
    result.missing = either(*(operand.missing for operand in operands))
    result.faults = faults.merged(operand.faults for operand in operands)
    if troubles:
        sound = faults.surely(np.True_ if result.missing is None else ~result.missing, result.faults)
        new = [faults.fault(trouble, span, where & sound) for trouble, where in troubles.items()]
        result.faults = faults.merged([result.faults, *new])
    return result


def _reals(operator: str, arrays: list[Array], troubles: Troubles) -> Array:
    arrays = [array.astype(float) if array.dtype == object or not array.ndim else array for array in arrays]
    flags: list[str] = []
    with np.errstate(all="call", under="ignore", call=lambda flag, _: flags.append(flag)):
        if operator == "**" and not arrays[1].ndim and arrays[1] == 2:
            values = np.square(arrays[0], dtype=float)
        else:
            values = _UFUNCS[operator](*arrays, dtype=float)
    if not flags:
        return values
    bad = np.isnan(values) | (np.isinf(values) & np.isfinite(arrays[0]) & np.isfinite(arrays[-1]))
    by_zero = arrays[-1] == 0 if operator in ("/", "//", "%") else (arrays[0] == 0) & (operator == "**")
    undefined = np.isnan(values) | (operator == "log")
    troubles[faults.DIVISION] = bad & by_zero
    troubles[faults.UNDEFINED] = bad & ~by_zero & undefined
    troubles[faults.REAL_OVERFLOW] = bad & ~by_zero & ~undefined
    return np.where(bad, 1.0, values)[()]


def _integers(operator: str, operands: Sequence[Vector], troubles: Troubles) -> Vector:
    bounds = [(operand.low, operand.high) for operand in operands]
    low, high = magnitude_bounds(*bounds[0]) if operator == "abs" else result_bounds(operator, *bounds)
    arrays = [operand.values for operand in operands]
    last = operands[-1]
    if operator in ("//", "%") and last.low <= 0 <= last.high:
        troubles[faults.DIVISION] = zero = np.asarray(last.values == 0)
        arrays[1] = np.where(zero, 1, last.values)
    elif operator == "**" and last.low < 0:
        troubles[faults.NEGATIVE_POWER] = negative = np.asarray(last.values < 0)
        arrays[1] = np.where(negative, 0, last.values)

    least, most = min(low, *(bound[0] for bound in bounds)), max(high, *(bound[1] for bound in bounds))
    if least <= INT64_MIN or most > INT64_MAX:
        values, troubles[faults.OVERFLOW] = _checked(operator, arrays)
        low, high = (min(max(bound, INT64_MIN), INT64_MAX) for bound in (low, high))
        return Vector(Kind.INTEGER, np.clip(values, low, high), low=low, high=high)
    arrays = [array if array.dtype != object else array.astype(np.int64) for array in arrays]
    options = {"dtype": integer_type(least, most), "casting": "unsafe"}
    with np.errstate(over="ignore"):
        if operator == "%" and not arrays[1].ndim:  # numpy vectorises division by a constant, but not its remainder
            multiple = np.floor_divide(*arrays, **options)
            multiple *= multiple.dtype.type(arrays[1])
            values = np.subtract(arrays[0], multiple, out=multiple if multiple.ndim else None, **options)
        elif operator == "**" and not arrays[1].ndim and arrays[1] == 2:
            values = np.square(arrays[0], **options)
        else:
            values = _UFUNCS[operator](*arrays, **options)
    return Vector(Kind.INTEGER, values, low=low, high=high)


def _checked(operator: str, arrays: list[Array]) -> tuple[Array, Array]:
    """The result and where it overflows. Reals settle that, but for the few cases near the edge."""
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    arrays = [np.broadcast_to(array, shape or (1,)) for array in arrays]
    with np.errstate(all="ignore"):
        size = np.abs(_UFUNCS[operator](*(array.astype(float) for array in arrays)))
        if any(array.dtype == object for array in arrays):
            values, overflow = np.zeros(size.shape, np.int64), (size > 2.0**64) & (operator == "**")
            doubtful = ~overflow
        else:
            values, overflow = _UFUNCS[operator](*arrays, dtype=np.int64), size > 1.001 * 2.0**63
            doubtful = (size > 0.999 * 2.0**63) & ~overflow
    exact = np.frompyfunc(EXACT[operator], len(arrays), 1)(*(array[doubtful].astype(object) for array in arrays))
    overflow[doubtful] = outside = (exact < INT64_MIN) | (exact > INT64_MAX)
    values[doubtful] = np.where(outside, 0, exact)
    return values.reshape(shape)[()], overflow.reshape(shape)[()]
