"""The associative layer: archetypes of several parts together, from which a missing part is recalled."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.errors import InputError
from symbolic_models.base.wording import listed
from symbolic_models.numeric.archetypes.primitive import Reduction, as_vectors, primitive, training_vectors
from symbolic_models.numeric.archetypes.structures import Stage
from symbolic_models.universe.neighbours import Floats, Indices, is_within, nearest_row


@dataclass(frozen=True, eq=False)
class Recall:
    """`values` has the best guess for every row. Trust it only where `known`."""

    values: NDArray[Any]
    known: Mask  # whether the row is as near an archetype as some training row is
    archetypes: Indices
    distances: Floats  # from those, in the given parts


@dataclass(frozen=True, eq=False)
class _Part:
    columns: slice  # of the joined vectors
    weight: float
    classes: NDArray[Any] | None  # of a part that is labels
    flat: bool  # it was given as one value a row

    def encoded(self, cells: Any) -> Floats:
        if self.classes is None:
            return self.weight * as_vectors(cells, self.columns.stop - self.columns.start)
        matches = np.asarray(cells).reshape(-1, 1) == self.classes
        return np.where(matches.any(axis=1, keepdims=True), self.weight * matches, np.nan)


@dataclass(frozen=True, eq=False, repr=False)
class Associative:
    reduction: Reduction  # of the joined, weighted parts
    _parts: Mapping[str, _Part]
    _rows: Floats

    def __repr__(self) -> str:
        return f"<Associative: {listed(list(self._parts))}, {len(self.reduction):,} archetypes>"

    def recall(self, part: str, given: Mapping[str, Any]) -> Recall:
        """The `part` that goes with the `given` ones: the label of an archetype's projection, or its mean numbers."""
        if strangers := [f"`{name}`" for name in (part, *given) if name not in self._parts]:
            raise InputError(f"there is no part {strangers[0]}", hint=f"the parts are {listed(list(self._parts))}")
        if not given:
            raise InputError("to recall one part, give at least one other")
        seen = _joined([self._parts[name].encoded(cells) for name, cells in given.items()])
        observed = np.r_[tuple(self._parts[name].columns for name in given)]
        archetypes = self.reduction.archetypes[:, observed]
        whole = np.asarray(np.isfinite(seen).all(axis=1))
        cells, distances = nearest_row(archetypes, np.where(whole[:, None], seen, archetypes.mean(axis=0)))
        distances[~whole] = np.inf
        known = is_within(distances, nearest_row(archetypes, self._rows[:, observed])[1].max())

        wanted = self._parts[part]
        if wanted.classes is not None:
            labels = wanted.classes[self._rows[self.reduction.projections, wanted.columns].argmax(axis=1)]
            return Recall(labels[cells], known, cells, distances)
        values = self.reduction.archetypes[cells, wanted.columns] / wanted.weight
        return Recall(values[:, 0] if wanted.flat else values, known, cells, distances)


def associative(
    parts: Mapping[str, Any],
    weights: Mapping[str, float] | None = None,
    labels: Collection[str] = (),
    stage: Stage = primitive,
) -> Associative:
    """Learn which values of the named parts go together. Each part has one value or vector for each row.

    weights: what each part is multiplied by; 1 by default.
    labels: the parts whose numbers are classes or actions. Text and Booleans always are.
    """
    weights, labels = weights or {}, [labels] if isinstance(labels, str) else labels
    if len(parts) < 2:
        raise InputError("an associative layer needs at least 2 parts")
    if strangers := [name for name in (*weights, *labels) if name not in parts]:
        raise InputError(f"there is no part `{strangers[0]}`", hint=f"the parts are {listed(list(parts))}")
    described: dict[str, Any] = {}
    start = 0
    for name, given in parts.items():
        cells, weight = np.asarray(given), weights.get(name, 1.0)
        if not isinstance(weight, Real) or not 0 < weight < np.inf:
            raise InputError(f"the weight of `{name}` must be a number above 0, not {weight!r}")
        classes = _classes(name, cells) if name in labels or (cells.ndim == 1 and cells.dtype.kind in "bOSU") else None
        width = as_vectors(cells).shape[1] if classes is None else len(classes)
        described[name] = _Part(slice(start, start + width), float(weight), classes, cells.ndim == 1)
        start += width
    rows = training_vectors(_joined([described[name].encoded(cells) for name, cells in parts.items()]))
    return Associative(stage(rows), described, rows)


def _classes(name: str, cells: NDArray[Any]) -> NDArray[Any]:
    try:
        return np.unique(cells)
    except TypeError:
        raise InputError(f"the labels of `{name}` are of mixed kinds, or some are missing") from None


def _joined(blocks: list[Floats]) -> Floats:
    if len(lengths := {len(block) for block in blocks}) > 1:
        raise InputError(f"the parts differ in their numbers of rows: {listed(list(map(str, sorted(lengths))))}")
    return np.hstack(blocks)
