"""Columns as floating-point numbers, and what is done about their missing cells."""

from collections.abc import Mapping, Set

import numpy as np

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted
from symbolic_models.universe.neighbours import Floats

NUMBERS = (Kind.INTEGER, Kind.REAL, Kind.BOOLEAN)
GAPPY = "missing in too many rows"


def gaps(column: Column) -> Mask:
    return np.zeros(len(column), dtype=bool) if column.missing is None else column.missing


def floats(column: Column) -> Floats:
    values = column.values.astype(np.float64, copy=False)
    return values if column.missing is None else np.where(column.missing, np.nan, values)


def as_scales(spreads: Floats) -> Floats:
    """To the four digits that a rule file shows."""
    return np.array([float(f"{spread:.4g}") for spread in spreads])


def complete_rows(present: Mapping[str, Mask], rows: int, insisted: Set[str], fewest: int) -> tuple[Mask, set[str]]:
    """The rows to use, and the features that are dropped because with them over half of the rows would be."""
    complete, gappy = np.ones(rows, dtype=bool), set()
    for name in sorted(present, key=lambda name: (name not in insisted, -np.count_nonzero(present[name]))):
        narrower = complete & present[name]
        if name in insisted or np.count_nonzero(narrower) >= max(rows / 2, fewest):
            complete = narrower
        else:
            gappy.add(name)
    return complete, gappy


def require_rows(count: int, fewest: int, purpose: str, which: str) -> None:
    if count < fewest:
        there = f"there {'is' if count == 1 else 'are'} {counted(count, 'row')} {which}".rstrip()
        raise InputError(f"too few rows: {purpose} needs at least {fewest}, and {there}")
