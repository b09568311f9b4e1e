"""Columns as floating-point numbers, and what is done about their missing cells."""

from collections.abc import Mapping, Set

import numpy as np

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.nodes import Name
from symbolic_models.formula.printing import quote_name
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.neighbours import Floats

NUMBERS = (Kind.INTEGER, Kind.REAL, Kind.BOOLEAN)
GAPPY = "missing in too many rows"
_SERIAL_ROWS = 20


def gaps(column: Column) -> Mask:
    return np.zeros(len(column), dtype=bool) if column.missing is None else column.missing


def floats(column: Column) -> Floats:
    values = column.values.astype(np.float64, copy=False)
    return values if column.missing is None else np.where(column.missing, np.nan, values)


def new_numbers(kb: KnowledgeBase, feature: str) -> Floats:
    """A feature of new rows, which was a number in those that were learnt from. NaN where it is missing or infinite."""
    column = kb.values(Name(feature))
    if column.kind not in NUMBERS and not gaps(column).all():
        raise InputError(f"{quote_name(feature)} is {column.kind} in the new rows, and a number is needed")
    numbers = floats(column)
    return np.where(np.isinf(numbers), np.nan, numbers)


def left_out_hint(left_out: Mapping[str, str]) -> str | None:
    reasons = [f"{quote_name(name)} ({why})" for name, why in left_out.items()]
    return f"left out: {listed(reasons, most=5)}" if reasons else None


def deviations(rows: Floats) -> Floats:
    """The standard deviation of each column, even where its squares are no floats; 1 for a constant one."""
    spread = np.ptp(rows, axis=0)
    return np.where(spread, (rows / np.where(spread, spread, 1)).std(axis=0) * spread, 1)


def is_serial(column: Column) -> bool:
    """Row numbers would pass for a fine measurement of a table that is sorted by class."""
    return column.kind is Kind.INTEGER and len(column) >= _SERIAL_ROWS and bool((np.diff(column.values) == 1).all())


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
