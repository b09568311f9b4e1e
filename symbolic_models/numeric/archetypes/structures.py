"""Columns and pyramids: reductions that are made of other reductions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.errors import InputError
from symbolic_models.numeric.archetypes.primitive import UNKNOWN, Reduction, primitive, training_vectors
from symbolic_models.universe.neighbours import Floats, Indices

Stage = Callable[..., Reduction]
"""`primitive`, `column` or `pyramid`, perhaps under `functools.partial`. It takes rows, and a `seed` by name."""


@dataclass(frozen=True, eq=False, repr=False)
class Column(Reduction):
    """Its own archetypes are those of its top stage."""

    stages: tuple[Reduction, ...]  # each learnt from the archetypes of the one before

    @property
    def sizes(self) -> list[int]:
        return [len(stage) for stage in self.stages]

    @property
    def levels(self) -> list["Column"]:
        """The column cut off after each stage, so that the cells and projections of each are of the training rows."""
        return [_stacked(self.stages[:height]) for height in range(1, len(self.stages) + 1)]

    def _assign(self, rows: Floats) -> Indices:
        cells = self.stages[0].assign(rows)
        for stage in self.stages[1:]:
            cells = np.where(cells == UNKNOWN, UNKNOWN, stage.cells[cells])
        return cells


def column(
    vectors: Any, stages: Stage | Iterable[Stage] = primitive, height: int | None = None, seed: int | None = None
) -> Column:
    """Feed the archetypes of each stage to the next, until one is left, `height` is reached or the stages run out."""
    if height is not None and height < 1:
        raise InputError(f"the height of a column must be 1 or more, not {height!r}")
    rows, built = training_vectors(vectors), []
    for stage in repeat(stages) if callable(stages) else stages:
        built.append(top := stage(rows) if seed is None else stage(rows, seed=seed))
        if len(top) in (1, len(rows)) or len(built) == height:
            break
        rows = top.archetypes
    if not built:
        raise InputError("a column needs at least one stage")
    return _stacked(tuple(built))


def _stacked(stages: tuple[Reduction, ...]) -> Column:
    cells, projections = stages[0].cells, stages[0].projections
    for stage in stages[1:]:
        cells, projections = stage.cells[cells], projections[stage.projections]
    return Column(stages[-1].archetypes, projections, cells, stages)


@dataclass(frozen=True, eq=False, repr=False)
class Pyramid(Reduction):
    """`top` learnt from the mean of what the two `halves` give for each row."""

    halves: tuple[Reduction, Reduction]
    top: Reduction

    def _assign(self, rows: Floats) -> Indices:
        left, right = (half.transform(rows) for half in self.halves)
        return self.top.assign((left + right) / 2)


def pyramid(vectors: Any, depth: int = 2, stage: Stage = primitive, seed: int | None = 0) -> Reduction:
    """2 ** `depth` stages with different seeds read the rows, and each parent reads the mean of its two children.

    With `seed=None` the stages are all alike, and the result is that of a column. A pyramid need not have fewer
    archetypes than one primitive has: only each stage is sure to shrink its own input.
    """
    if not isinstance(depth, int) or not 0 <= depth <= limits.PYRAMID_DEPTH:
        raise InputError(f"the depth of a pyramid must be from 0 to {limits.PYRAMID_DEPTH}, not {depth!r}")
    rows = training_vectors(vectors)
    seeds = repeat(None) if seed is None else count(seed << depth + 1)

    def joined(left: Reduction, right: Reduction) -> Reduction:
        mean = (left.archetypes[left.cells] + right.archetypes[right.cells]) / 2
        if (mean == mean[0]).all():
            return left
        top = stage(mean, seed=next(seeds))
        return Pyramid(top.archetypes, top.projections, top.cells, (left, right), top)

    layer = [stage(rows, seed=next(seeds)) for _ in range(2**depth)]
    while len(layer) > 1:
        layer = list(map(joined, layer[::2], layer[1::2]))
    return layer[0]
