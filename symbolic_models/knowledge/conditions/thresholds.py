"""Conditions, and the numeric or date columns that thresholds cut."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, pack
from symbolic_models.base.columns import Column, Kind
from symbolic_models.formula.nodes import Compare, Literal, Name, Node
from symbolic_models.knowledge.conditions.decimals import Cut, date_cut, number_cut


@dataclass(frozen=True, eq=False)
class Condition:
    """A leaf of a formula. `opposite` is its negation within the scope, where that needs no `not`."""

    formula: Node
    opposite: Node | None = None
    column: str | None = None  # None for a model
    threshold: Threshold | None = None
    spare: bool = False  # one of more thresholds than a deep proof can cover


@dataclass(frozen=True, eq=False)
class Axis:
    """A column whose values have an order, over the rows of the scope."""

    name: str
    column: Column

    @property
    def numbers(self) -> NDArray[Any]:
        values = self.column.values
        return values.view(np.int64) if self.column.kind is Kind.DATE else values

    @cached_property
    def present(self) -> Words | None:
        return None if self.column.missing is None else pack(~self.column.missing)

    def cut(self, low: float, high: float) -> Cut:
        """The roundest cut between two of `numbers`."""
        if self.column.kind is Kind.DATE:
            return date_cut(int(low), int(high), np.datetime_data(self.column.values.dtype)[0])
        return number_cut(low, high)

    def thresholds(self, cut: Cut) -> list[Threshold]:
        """A missing cell is on neither side of a cut, and then the lower side is a condition of its own."""
        sides = (True,) if self.column.missing is None else (True, False)
        return [Threshold(self, cut, above) for above in sides]


@dataclass(frozen=True)
class Threshold:
    """One side of a cut."""

    axis: Axis
    cut: Cut
    above: bool

    def condition(self, spare: bool = False) -> Condition:
        name, literal = Name(self.axis.name), Literal(self.cut.literal)
        upper, lower = (">=", "<") if self.cut.closed else (">", "<=")
        formula = Compare(upper if self.above else lower, name, literal)
        opposite = Compare(lower, name, literal) if self.axis.column.missing is None else None
        return Condition(formula, opposite, self.axis.name, self, spare)

    def bits(self) -> Words:
        test = np.greater if self.above else np.less_equal
        words = pack(test(self.axis.numbers, self.cut.edge))
        return words if self.axis.present is None else words & self.axis.present
