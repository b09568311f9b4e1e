"""The conditions on a column other than its thresholds: each of its values, and whether it is missing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words, pack
from symbolic_models.base.columns import Column, Kind, Value
from symbolic_models.formula.nodes import FALSE, Compare, Literal, Missing, Name, Node
from symbolic_models.knowledge.conditions.cuts import SAMPLE
from symbolic_models.knowledge.conditions.thresholds import Condition

FEW_INTEGERS = 10  # a column with no more values than this may well hold codes
_MANY_VALUES = 20
_FEW_LABELS = 8  # that are quicker to look for one by one
_ROWS_A_VALUE = 3

Recipe = tuple[Condition, Callable[[], Words]]
"""A condition and the way to its bits, which wait until we know that they all fit in memory."""


def occurring(column: Column) -> list[int]:
    """The labels that some cell of a text column has, as positions in `labels`."""
    first = column.take(np.arange(min(len(column), SAMPLE))) if len(column) > SAMPLE else column
    seen = _seen(first)
    if first is not column and not seen.all():
        unseen = np.flatnonzero(~seen).tolist()
        seen[unseen] = _seen(column)[unseen] if len(unseen) > _FEW_LABELS else [_equal(column, c).any() for c in unseen]
    return np.flatnonzero(seen).tolist()


def _seen(column: Column) -> Mask:
    seen = np.zeros(len(column.labels), bool)
    seen[column.values if column.missing is None else column.values[~column.missing]] = True
    return seen


def names_rows(column: Column, values: int) -> bool:
    """Whether a column with this many values tells rows apart rather than sorts them into kinds."""
    cells = len(column) - (0 if column.missing is None else int(np.count_nonzero(column.missing)))
    return values == cells > 1 or (values > _MANY_VALUES and cells < _ROWS_A_VALUE * values)


def boolean_recipes(name: str, column: Column) -> list[Recipe]:
    recipes: list[Recipe] = [(Condition(Name(name), None, name), partial(_bits, column, column.values))]
    if column.missing is not None:
        false = Condition(Compare("==", Name(name), FALSE), None, name)
        recipes.append((false, partial(_equal, column, False)))
    return recipes


def equality_recipes(name: str, column: Column, stored: list[int]) -> list[Recipe]:
    """`column == value` for each of the stored integers or positions of labels."""

    def equals(each: int) -> Node:
        value: Value = column.labels[each] if column.kind is Kind.TEXT else each
        return Compare("==", Name(name), Literal(value))

    if column.missing is None and len(stored) <= 2:
        pairs = [(stored[0], equals(stored[1]))] if len(stored) == 2 else []
        return [(Condition(equals(each), other, name), partial(_equal, column, each)) for each, other in pairs]
    return [(Condition(equals(each), None, name), partial(_equal, column, each)) for each in stored]


def missing_recipes(name: str, column: Column) -> list[Recipe]:
    if column.missing is None:
        return []
    return [(Condition(Missing(Name(name)), None, name), partial(pack, column.missing))]


def _equal(column: Column, stored: int) -> Words:
    return _bits(column, column.values == stored)


def _bits(column: Column, holds: NDArray[Any]) -> Words:
    return pack(holds) if column.missing is None else pack(holds) & ~pack(column.missing)
