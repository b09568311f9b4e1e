"""For each row of a frame, the values that a variable takes: a sparse matrix that is walked in batches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symbolic_models.base.deadline import check_deadline
from symbolic_models.universe.vectors import Array, Positions


@dataclass(frozen=True, eq=False)
class Spans:
    """Row i has `targets[starts[i] : starts[i] + counts[i]]`; with no `targets`, those indices themselves."""

    starts: Positions
    counts: Positions
    targets: Positions | None = None

    @classmethod
    def of_pairs(cls, owners: Positions, targets: Positions, rows: int) -> Spans:
        """From pairs that are sorted by owner."""
        counts = np.bincount(owners, minlength=rows)
        return cls(np.cumsum(counts) - counts, counts, targets)

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum(dtype=float))

    def only(self, rows: Array) -> Spans:
        """With nothing for the rows outside a mask."""
        return Spans(self.starts, self.counts * rows, self.targets)

    def take(self, rows: Positions) -> Spans:
        return Spans(self.starts[rows], self.counts[rows], self.targets)

    def batches(self, size: int) -> Iterator[tuple[Positions, Positions]]:
        """The owner and the target of each pair, by owner."""
        ends = np.cumsum(self.counts)
        for begin in range(0, self.total, size):
            check_deadline()
            end = min(begin + size, self.total)
            first, last = np.searchsorted(ends, (begin, end - 1), side="right")
            rows = slice(first, last + 1)
            begins = ends[rows] - self.counts[rows]
            counts = np.minimum(ends[rows], end) - np.maximum(begins, begin)
            places = np.repeat(self.starts[rows] - begins, counts)
            places += np.arange(begin, end)
            owners = np.repeat(np.arange(first, last + 1), counts)
            yield owners, places if self.targets is None else self.targets.take(places)

    def pairs(self) -> tuple[Positions, Positions]:
        return next(self.batches(max(self.total, 1)), (np.zeros(0, np.intp),) * 2)


def distinct_pairs(owners: Positions, targets: Positions, rows: int, width: int) -> Spans:
    """From pairs in any order, some of them repeated. Targets lie below `width`."""
    keys = np.sort(owners * width + targets)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return Spans.of_pairs(keys // width, keys % width, rows)
