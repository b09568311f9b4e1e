"""The roundest number or date that parts two neighbouring values."""

import math
from typing import NamedTuple

import numpy as np

_CALENDAR_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")


class Cut(NamedTuple):
    """`x >= literal` if `closed`, else `x > literal`. Either way it selects just the numbers above `edge`."""

    literal: int | float | str
    closed: bool
    edge: int | float


def number_cut(low: float, high: float) -> Cut:
    """A cut that has `low` below it and `high` above. Both are integers, or both are floats."""
    roundest = _roundest(low, high)
    closed = roundest == high
    edge = roundest if not closed else high - 1 if isinstance(high, int) else math.nextafter(high, -math.inf)
    whole = isinstance(roundest, float) and roundest.is_integer() and abs(roundest) < 1e15
    return Cut(int(roundest) if whole else roundest, closed, edge)


def date_cut(low: int, high: int, unit: str) -> Cut:
    """The same for dates, given as counts of `unit`: the start of a year if one lies between, else of a month…"""
    latest = np.array(high, f"datetime64[{unit}]")
    starts = ((coarse, latest.astype(f"datetime64[{coarse}]").astype(latest.dtype)) for coarse in _CALENDAR_UNITS)
    coarse, start = next(each for each in starts if each[1].astype(np.int64) > low)
    shown = {"Y": "D", "M": "D", "h": "m"}.get(coarse, coarse)
    return Cut(str(start.astype(f"datetime64[{shown}]")), True, int(start.astype(np.int64)) - 1)


def _roundest(low: float, high: float) -> float:
    """The number in `low..high` with the fewest digits, and of those the nearest to the middle."""
    if low <= 0 <= high:
        return type(low)(0)
    if math.isinf(low) or math.isinf(high):
        return high if math.isinf(low) else low
    middle = low + (high - low) // 2 if isinstance(low, int) else low + (high - low) / 2
    digits = -math.floor(math.log10(max(abs(low), abs(high))))
    while True:  # it ends, since with all its digits the middle is itself
        for near in (middle, low, high):
            try:
                rounded = round(near, digits)
            except OverflowError:  # beside the largest float
                continue
            if low <= rounded <= high:
                return low if rounded == high and round(low, digits) == low else rounded
        digits += 1
