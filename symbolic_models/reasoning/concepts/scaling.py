"""Turns a column that has an order into a few readable conditions, and says what holds by construction."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symbolic_models.base.bits import Words, pack, word_count
from symbolic_models.base.columns import Column, Kind
from symbolic_models.formula.nodes import Compare, Literal, Name, Node
from symbolic_models.knowledge.conditions.categories import FEW_INTEGERS
from symbolic_models.knowledge.conditions.cuts import Levels, Sample
from symbolic_models.knowledge.conditions.thresholds import Axis

_LEEWAY = 0.3  # of the step between two quantiles: how far a cut may move to reach a rounder number


@dataclass(frozen=True)
class Place:
    """The values of one column that a condition admits. The value None is a missing cell."""

    column: Hashable
    operator: str
    value: Any


def ordered_conditions(name: str, column: Column, cuts: int) -> list[Node]:
    """Each of a few integers, or else both sides of round numbers near the quantiles."""
    axis = Axis(name, column)
    levels = Levels.of(axis, Sample.of(len(column)).rows)
    values = levels.values.tolist()
    if len(values) < 2:
        return []
    if column.kind is Kind.INTEGER and len(values) <= FEW_INTEGERS:
        return [Compare("==", Name(name), Literal(value)) for value in values]
    if levels.gaps <= cuts:
        windows = [(gap, gap + 1) for gap in range(levels.gaps)]
    else:
        below = np.cumsum(levels.totals()[:-1])
        shares = (np.arange(1, cuts + 1)[:, None] + [-_LEEWAY, _LEEWAY]) / (cuts + 1)
        ends = np.searchsorted(below, shares * below[-1]).tolist()
        windows = [(min(low, levels.gaps - 1), min(max(high, low + 1), levels.gaps)) for low, high in ends]
    chosen = {(cut := axis.cut(values[low], values[high])).literal: cut.closed for low, high in windows}
    return [
        Compare(operator, Name(name), Literal(literal))
        for literal, closed in chosen.items()
        for operator in ((">=", "<") if closed else (">", "<="))
    ]


def background(places: Sequence[Place | None]) -> tuple[Words, Words]:
    """For each condition, the others that it implies by construction, and those that it excludes."""
    count = len(places)
    implied, excluded = np.zeros((2, count, max(1, word_count(count))), np.uint64)
    columns = defaultdict(list)
    for index, place in enumerate(places):
        if place is not None:
            columns[place.column].append((index, place))
    for members in columns.values():
        indices = np.array([index for index, _ in members])
        low, high = _intervals([place for _, place in members])
        line = np.zeros(count, bool)
        for own, index in enumerate(indices if len(indices) > 1 else ()):
            line[indices] = (low <= low[own]) & (high[own] <= high) & (indices != index)
            implied[index] = pack(line)
            line[indices] = (high < low[own]) | (high[own] < low)
            excluded[index] = pack(line)
    return implied, excluded


def _intervals(places: Sequence[Place]) -> Any:
    """The k-th value is the point 2k + 1, the even points lie between values, and a missing cell is -1."""
    points = {value: 2 * k + 1 for k, value in enumerate(sorted({each.value for each in places} - {None}))}
    last = 2 * len(points)

    def interval(place: Place) -> tuple[int, int]:
        at = points.get(place.value, -1)
        ends = {"==": (at, at), "<": (0, at - 1), "<=": (0, at), ">": (at + 1, last), ">=": (at, last)}
        return ends[place.operator]

    return np.array([interval(place) for place in places]).T
