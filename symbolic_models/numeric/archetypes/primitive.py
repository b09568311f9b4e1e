"""The primitive of the Diversity Reduction Framework (Ibias et al.): vectors in, fewer archetypes out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from symbolic_models.base.errors import InputError
from symbolic_models.universe.neighbours import Floats, Indices, distinct_rows, is_within, nearest_row, nearest_rows

UNKNOWN = -1
DEFAULT_REACH = 1.5
_BLOCK = 1024  # vectors that are compared with each other at once


@dataclass(frozen=True, eq=False, repr=False)
class Reduction(ABC):
    """What a primitive, a column and a pyramid all are, so that any of them can be a stage of another."""

    archetypes: Floats  # one a row, of the inputs' shape
    projections: Indices  # for each archetype, the training row that stands for it
    cells: Indices  # for each training row, its archetype

    def __len__(self) -> int:
        return len(self.archetypes)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.cells):,} rows, {len(self):,} archetypes>"

    def assign(self, vectors: Any) -> Indices:
        """The archetype of each row; -1 where it is unknown, as a row with a missing value is."""
        rows = as_vectors(vectors, self.archetypes.shape[1])
        whole = np.isfinite(rows).all(axis=1)
        cells = np.full(len(rows), UNKNOWN, np.intp)
        cells[whole] = self._assign(rows[whole])
        return cells

    def transform(self, vectors: Any) -> Floats:
        """Each row replaced by its archetype, or by NaN where it is unknown."""
        cells = self.assign(vectors)
        return np.where((cells == UNKNOWN)[:, None], np.nan, self.archetypes[cells])

    @abstractmethod
    def _assign(self, rows: Floats) -> Indices: ...


@dataclass(frozen=True, eq=False, repr=False)
class Primitive(Reduction):
    leaders: Floats  # one for each archetype
    radius: float

    def _assign(self, rows: Floats) -> Indices:
        cells, distances = nearest_row(self.leaders, rows)
        return np.where(is_within(distances, self.radius), cells, UNKNOWN)


def primitive(vectors: Any, reach: float = DEFAULT_REACH, seed: int | None = None) -> Primitive:
    """Reduce comparably scaled rows to fewer archetypes: the means of the cells around some leaders.

    reach: the radius of a cell, in median distances from a row to its nearest neighbour.
    seed: visit the rows in a shuffled order, and not in lexicographic order.
    """
    if not isinstance(reach, Real) or not 0 < reach < np.inf:
        raise InputError(f"reach must be a number above 0, not {reach!r}")
    rows = training_vectors(vectors)
    firsts, which = distinct_rows(rows)
    if len(firsts) < 2:
        raise InputError("there is nothing to reduce: archetypes need at least 2 rows that differ")
    distinct = rows[firsts]
    gaps = nearest_rows(distinct, distinct, 2)[1][:, 1]
    radius = float(max(reach * np.median(gaps), gaps.min()))  # the closest two cannot both lead, so the count falls
    leaders = _leaders(distinct if seed is None else np.random.default_rng(seed).permutation(distinct), radius)
    cells, _ = nearest_row(leaders, distinct)

    means = np.zeros_like(leaders)
    np.add.at(means, cells, distinct)
    means /= np.bincount(cells)[:, None]
    by_cell = np.lexsort((np.linalg.norm(distinct - means[cells], axis=1), cells))
    central = by_cell[np.searchsorted(cells[by_cell], np.arange(len(leaders)))]
    return Primitive(means, firsts[central], cells[which], leaders, radius)


def usual_distance(rows: Floats, radius: float, seed: int) -> float:
    """The distance from a leader within which nine new rows in ten fall, judged on a fifth held out; `radius` at least.

    In few dimensions, half of the new rows are beyond the radius itself, however ordinary they are.
    """
    held_out, kept = np.split(np.random.default_rng(seed).permutation(rows), [-(-len(rows) // 5)])
    distances = nearest_row(_leaders(kept[distinct_rows(kept)[0]], radius), held_out)[1]
    return max(radius, float(np.percentile(distances, 90, method="lower")))


def _leaders(rows: Floats, radius: float) -> Floats:
    """In order, each row that is farther than `radius` from all the leaders before it."""
    from scipy.spatial.distance import cdist

    leaders = rows[:1]
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        block = block[~is_within(nearest_rows(leaders, block, 1)[1][:, 0], radius)]
        follows = np.triu(is_within(cdist(block, block), radius), 1)
        leads = np.ones(len(block), bool)
        for place in np.flatnonzero(follows.any(axis=1)):
            if leads[place]:
                leads &= ~follows[place]
        leaders = np.concatenate([leaders, block[leads]])
    return leaders


def as_vectors(vectors: Any, width: int | None = None) -> Floats:
    """Rows of numbers. A flat list is rows of one number each, or one row where it has the `width` wanted."""
    try:
        rows = np.asarray(vectors, np.float64)
    except (TypeError, ValueError):
        raise InputError("archetypes are made of rows of numbers, all of one length") from None
    if rows.ndim == 1:
        rows = rows[None] if len(rows) == width else rows[:, None]
    if rows.ndim != 2 or not rows.shape[1]:
        raise InputError(f"rows of numbers are needed, and this has the shape {rows.shape}", hint="flatten each row")
    if width is not None and rows.shape[1] != width:
        raise InputError(f"these rows have {rows.shape[1]:,} numbers, and those that were learnt have {width:,}")
    return rows


def training_vectors(vectors: Any) -> Floats:
    rows = as_vectors(vectors)
    if not np.isfinite(rows).all():
        place = int(np.isfinite(rows).all(axis=1).argmin())
        raise InputError(f"the row at index {place} has a missing or infinite value", hint="drop or fill such rows")
    return rows
