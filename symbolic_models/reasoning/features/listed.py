"""Finding elements on both sides of a target that some features cannot tell apart, where elements are listed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset, Element

_PAIRS = 256  # that one look brings back
_Numbers = NDArray[Any]


class ListedPairs:
    def __init__(self, kb: KnowledgeBase, features: Sequence[Node], target: Dataset, within: Dataset) -> None:
        if len(features) * within.count > limits.MATRIX_BYTES // 2:
            message = f"{len(features):,} features of {within.count:,} elements are too many to compare"
            raise LimitError(message, hint="choose fewer with --use, --ignore or --where")
        self._universe = universe = listed_universe(kb.universe)
        self._positions = np.flatnonzero(universe.mask(within))
        self._inside = universe.mask(target)[self._positions]
        self._codes = []
        for feature in features:
            check_deadline()
            self._codes.append(kb.values(feature).take(self._positions).codes())
        self.cost = 200 * within.count + 2_000 * len(features) + 100_000

    def differences(self, chosen: Sequence[int]) -> Mask:
        rows, cells = self._mixed(chosen)
        inside = self._inside[rows]
        # In the order of their cells, neighbours that lie on different sides are the pairs.
        order = np.argsort(cells, kind="stable")
        rows, cells, inside = rows[order], cells[order], inside[order]
        places = np.flatnonzero((cells[1:] == cells[:-1]) & (inside[1:] != inside[:-1]))
        places = places[:: len(places) // _PAIRS + 1]
        ours, theirs = rows[places], rows[places + 1]
        differing = [codes[ours] != codes[theirs] for codes in self._codes]
        return np.array(differing, bool).reshape(len(self._codes), len(places)).T

    def twins(self, chosen: Sequence[int]) -> tuple[Element, Element, int] | None:
        rows, cells = self._mixed(chosen)
        if not len(rows):
            return None
        inside = self._inside[rows]
        ours = inside.argmax()
        theirs = (~inside & (cells == cells[ours])).argmax()
        first, second = (self._universe.element(self._positions[rows[each]]) for each in (ours, theirs))
        return first, second, len(rows)

    def combinations(self, chosen: Sequence[int]) -> int:
        """How many different tuples of values these features take."""
        cells = np.zeros(len(self._inside), np.int64)
        for feature in chosen:
            cells = _split(cells, self._codes[feature])
        return len(np.unique(cells))

    def _mixed(self, chosen: Sequence[int]) -> tuple[_Numbers, _Numbers]:
        """The rows that agree with one on the other side, and a number for each group of them that agree."""
        rows, cells = self._without_pure(np.arange(len(self._inside)), np.zeros(len(self._inside), np.int64))
        for feature in chosen:
            if not len(rows):
                break
            check_deadline()
            rows, cells = self._without_pure(rows, _split(cells, self._codes[feature][rows]))
        return rows, cells

    def _without_pure(self, rows: _Numbers, cells: _Numbers) -> tuple[_Numbers, _Numbers]:
        sizes = np.bincount(cells)
        inside = np.bincount(cells[self._inside[rows]], minlength=len(sizes))
        mixed = (inside > 0) & (inside < sizes)
        kept = mixed[cells]
        return rows[kept], (np.cumsum(mixed) - 1)[cells[kept]]


def _split(cells: _Numbers, codes: _Numbers) -> _Numbers:
    """A number for each pair of a cell and a code, kept small enough to count by."""
    keys = cells * (int(codes.max()) + 1) + codes.astype(np.int64)
    return keys if keys.max() < 4 * len(keys) else np.unique(keys, return_inverse=True)[1]
