"""The value of a term for many elements at once, as a numpy array, with comparisons and connectives on it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.columns import Column, Kind, Value
from symbolic_models.universe.faults import Faults, mapped, merged, possibly, unsettled, within

Array = Any
"""One value a row, or a numpy scalar that stands for every row."""
Positions = NDArray[Any]
Selection = slice | Positions

COMPARISONS = {"==": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_KINDS = {bool: Kind.BOOLEAN, int: Kind.INTEGER, float: Kind.REAL, str: Kind.TEXT}


def kind_of(value: Value) -> Kind:
    return _KINDS.get(type(value)) or (Kind.DATE if isinstance(value, dt.date) else Kind.TEXT)


def integer_type(low: int, high: int) -> Any:
    """The narrowest type that holds these. Narrow arrays are several times faster."""
    magnitude = max(high, ~low, 0).bit_length()
    return np.int8 if magnitude < 8 else np.int16 if magnitude < 16 else np.int32 if magnitude < 32 else np.int64


class Labels:
    """The texts that the codes of a vector stand for."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self._ranks: WeakKeyDictionary[Labels, tuple[Positions, Positions]] = WeakKeyDictionary()

    @cached_property
    def codes(self) -> dict[str, int]:
        return {text: code for code, text in enumerate(self.texts)}

    def ranks_beside(self, other: Labels) -> tuple[Positions, Positions]:
        """Where these texts and the other's fall in the alphabetical order of them all."""
        if other not in self._ranks:
            rank = {text: place for place, text in enumerate(sorted({*self.texts, *other.texts}))}
            mine, theirs = (np.array([rank[text] for text in side.texts] or [0]) for side in (self, other))
            self._ranks[other] = mine, theirs
        return self._ranks[other]


@dataclass(slots=True, eq=False)
class Vector:
    """Dates are microseconds and texts are codes. Under a missing cell or a fault the value means nothing."""

    kind: Kind
    values: Array
    missing: Array | None = None
    faults: Faults = field(default_factory=dict)
    low: int = 0  # no integer or Boolean lies outside low..high
    high: int = 1
    labels: Labels | None = None

    def take(self, rows: Selection) -> Vector:
        def pick(array: Array) -> Array:
            if array is None or not array.ndim:
                return array
            return array[rows] if isinstance(rows, slice) else array.take(rows)

        faults = mapped(self.faults, pick) if self.faults else self.faults
        return Vector(self.kind, pick(self.values), pick(self.missing), faults, self.low, self.high, self.labels)


def truth(values: Array, faults: Faults | None = None) -> Vector:
    return Vector(Kind.BOOLEAN, values, None, faults or {})


def spread(array: Array, size: int) -> NDArray[Any]:
    return array if array.ndim else np.full(size, array)


def either(*masks: Array | None) -> Array | None:
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_or, present) if present else None


@lru_cache(16)
def _lone_label(text: str) -> Labels:
    """The same object for every batch, so that a column is ranked against it once."""
    return Labels((text,))


def constant(value: Value) -> Vector:
    if isinstance(value, bool):
        return truth(np.bool_(value))
    if isinstance(value, int):
        scalar = integer_type(value, value)(value) if value.bit_length() < 64 else np.array(value, object)
        return Vector(Kind.INTEGER, scalar, low=value, high=value)
    if isinstance(value, float):
        return Vector(Kind.REAL, np.float64(value))
    if isinstance(value, str):
        return Vector(Kind.TEXT, np.int8(0), labels=_lone_label(value))
    return Vector(Kind.DATE, np.datetime64(value, "us").astype(np.int64))


def column_of(name: str, values: Sequence[Value]) -> Column:
    """Plain values as a column. Integers beside reals are real, and any other mixture is text."""
    kinds = {kind_of(value) for value in values}
    kind = Kind.REAL if kinds == {Kind.INTEGER, Kind.REAL} else kinds.pop() if len(kinds) == 1 else Kind.TEXT
    if kind is Kind.DATE:
        return Column(name, kind, np.array(values, "datetime64[us]"))
    if kind is not Kind.TEXT:
        return Column(name, kind, np.array(values))
    codes: dict[str, int] = {}
    cells = np.array([codes.setdefault(str(value), len(codes)) for value in values], np.intp)
    return Column(name, kind, cells, labels=tuple(codes))


def from_column(column: Column) -> Vector:
    values, missing = column.values, column.missing
    if column.kind is Kind.TEXT:
        codes = values.astype(integer_type(0, len(column.labels)), copy=False)
        return Vector(Kind.TEXT, codes, missing, labels=Labels(column.labels))
    if column.kind is Kind.DATE:
        values = values.astype("datetime64[us]", copy=False).view(np.int64)
    if missing is not None:  # a harmless value keeps the bounds tight and the arithmetic on its fast path
        values = np.where(missing, values.dtype.type(1), values)
    if column.kind is not Kind.INTEGER or not len(values):
        return Vector(column.kind, values, missing)
    low, high = int(values.min()), int(values.max())
    narrow = values.astype(integer_type(low, high) if max(high, ~low).bit_length() < 64 else object, copy=False)
    return Vector(Kind.INTEGER, narrow, missing, low=low, high=high)


def to_column(name: str, vector: Vector, size: int) -> Column:
    values = spread(vector.values, size)
    missing = spread(vector.missing, size) if vector.missing is not None and vector.missing.any() else None
    if vector.kind is Kind.INTEGER and values.dtype != object:
        values = values.astype(np.int64)
    elif vector.kind is Kind.DATE:
        moments = values.view("datetime64[us]")
        days = moments.astype("datetime64[D]")
        values = days if np.all(either(days == moments, missing)) else moments
    return Column(name, vector.kind, values, missing, vector.labels.texts if vector.labels else ())


def concatenate(parts: Sequence[Vector], sizes: Sequence[int]) -> Vector:
    if len(parts) == 1:
        return parts[0]

    def joined(arrays: Sequence[Array | None]) -> Array:
        filled = (np.False_ if array is None else array for array in arrays)
        return np.concatenate([spread(array, size) for array, size in zip(filled, sizes, strict=True)])

    causes = {cause: None for part in parts for cause in part.faults}
    return replace(
        parts[0],
        values=joined([part.values for part in parts]),
        missing=joined([p.missing for p in parts]) if any(p.missing is not None for p in parts) else None,
        faults={cause: joined([part.faults.get(cause) for part in parts]) for cause in causes},
        low=min(part.low for part in parts),
        high=max(part.high for part in parts),
    )


def comparable(left: Vector, right: Vector) -> tuple[Array, Array]:
    """Arrays that compare as the two vectors do."""
    if left.labels is None or right.labels is None:
        return left.values, right.values
    mine, theirs = left.labels.ranks_beside(right.labels)
    return mine[left.values], theirs[right.values]


def compare(operator: str, left: Vector, right: Vector) -> Vector:
    holds = np.asarray(COMPARISONS[operator](*comparable(left, right)))[()]
    missing = either(left.missing, right.missing)
    return truth(holds if missing is None else conjoin(holds, ~missing), merged([left.faults, right.faults]))


def spelled(text: Vector, spelling: str) -> Vector:
    """Where a text is written so. A missing cell's marker counts, but an empty cell has no spelling."""
    assert text.labels is not None
    code = text.labels.codes.get(spelling)
    if code is None:
        return truth(np.False_, text.faults)
    holds = text.values == code
    return truth(holds if spelling or text.missing is None else holds & ~text.missing, text.faults)


def among(values: Array, ascending: NDArray[Any]) -> Array:
    if not len(ascending):
        return np.zeros(values.shape, bool)[()]
    return ascending[ascending[:-1].searchsorted(values)] == values


def conjoin(left: Array, right: Array) -> Array:
    """`left & right`. numpy has no fast loop for a mask and a scalar."""
    if not left.ndim:
        return right if left else left
    return left & right if right.ndim else left if right else right


def junction(connective: np.ufunc, operands: Sequence[Vector]) -> Vector:
    """`np.logical_and`, `_or` or `_xor` of conditions."""
    values = connective(operands[0].values, operands[1].values)
    for operand in operands[2:]:
        values = connective(values, operand.values, out=values if values.ndim else None)
    if connective is np.logical_xor:
        return truth(values, merged(operand.faults for operand in operands))
    return truth(values, unsettled([(each.values, each.faults) for each in operands], connective is np.logical_or))


def when(condition: Vector, term: Vector) -> Vector:
    """The term where the condition holds, and zero elsewhere."""
    holds: Mask = condition.values
    faults = merged([condition.faults, within(term.faults, possibly(holds, condition.faults))])
    missing = None if term.missing is None else term.missing & holds
    if term.kind is Kind.REAL:
        return Vector(Kind.REAL, np.where(holds, term.values, 0.0)[()], missing, faults)
    values = np.multiply(term.values, holds, dtype=np.result_type(term.values, np.int8))
    return Vector(Kind.INTEGER, np.asarray(values)[()], missing, faults, min(term.low, 0), max(term.high, 0))
