"""Joins through comparisons: sorted by their sides of some equalities and one ordering, the matches are consecutive."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symbolic_models.universe.spans import Spans
from symbolic_models.universe.vectors import Positions, Vector, comparable, spread


class Link(NamedTuple):
    """`keys operator wanted`, with a key for each element and a wanted value for each row."""

    operator: str
    keys: Vector
    wanted: Vector
    missing_matches: bool  # as under a negation: `not a <= b` is `a > b`, or either is missing


class SortedIndex:
    """Only the last link may be an ordering."""

    def __init__(self, links: Sequence[Link], allowed: Positions, size: int) -> None:
        self._levels = []
        self._order, groups = allowed, np.zeros(len(allowed), np.int64)
        for link in links:
            keys = spread(comparable(link.keys, link.wanted.take(slice(0)))[0], size)
            distinct, ranks = np.unique(keys[self._order], return_inverse=True)
            ranks += 1  # the ranks at either end are for missing keys, so that a span can take them or leave them
            if link.keys.missing is not None:
                on_top = link.operator.startswith("<") != link.missing_matches
                ranks[spread(link.keys.missing, size)[self._order]] = len(distinct) + 1 if on_top else 0
            # A group of equal keys so far is known by the place where it starts.
            places = groups * (len(distinct) + 2) + ranks
            order = np.argsort(places, kind="stable")
            self._order, places = self._order[order], places[order]
            groups = places.searchsorted(places)
            self._levels.append((distinct, places))

    def matches(self, links: Sequence[Link], rows: int) -> Spans:
        starts, counts = np.zeros(rows, np.int64), np.ones(rows, np.int64)
        for link, (distinct, places) in zip(links, self._levels, strict=True):
            wanted = spread(comparable(link.keys.take(slice(0)), link.wanted)[1], rows)
            below, through = distinct.searchsorted(wanted) + 1, distinct.searchsorted(wanted, "right") + 1
            end = len(distinct) + 2
            low = {"==": below, ">=": below, ">": through}.get(link.operator, 0)
            high = {"==": through, "<=": through, "<": below}.get(link.operator, end)
            if (missing := link.wanted.missing) is not None:
                low, high = np.where(missing, 0, low), np.where(missing, end * link.missing_matches, high)
            starts, stops = places.searchsorted(starts * end + low), places.searchsorted(starts * end + high)
            counts = (stops - starts) * (counts > 0)
        return Spans(starts, counts, self._order)
