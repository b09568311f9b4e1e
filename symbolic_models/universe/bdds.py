"""The engine for elements that are too many to list: a dataset is a binary decision diagram."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base import bits, limits
from symbolic_models.base.bits import Mask, WholeNumbers, Words
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.base.threads import in_time
from symbolic_models.formula.nodes import Node
from symbolic_models.universe import faults
from symbolic_models.universe.common import Engine
from symbolic_models.universe.encoding import Encoding
from symbolic_models.universe.lowering import lower_condition
from symbolic_models.universe.memory import Memory
from symbolic_models.universe.partition import Partition, partition
from symbolic_models.universe.products import Product
from symbolic_models.universe.protocol import Element
from symbolic_models.universe.symbolic import Evaluation
from symbolic_models.universe.symbols import Algebra
from symbolic_models.universe.vectors import Positions

_T = TypeVar("_T")

_BRIEF = 1 << 18  # steps through diagrams that are not worth a thread
_COLLECTING = 3.0  # seconds to wait for the manager's own collection


@dataclass(frozen=True)
class BddSet:
    universe: BddUniverse
    function: Bdd  # false for every code that stands for no element

    def _with(self, other: BddSet, operation: Callable[[Bdd, Bdd], Bdd]) -> BddSet:
        theirs = self.universe.function_of(other)
        function = self.universe.attempt(lambda: operation(self.function, theirs), self._nodes * other._nodes)
        return BddSet(self.universe, function)

    @cached_property
    def _nodes(self) -> int:
        return self.function.node_count()

    def __repr__(self) -> str:
        return self.universe.shown(self)

    def __iter__(self) -> Iterator[Element]:
        return iter(self.members())

    def __and__(self, other: BddSet) -> BddSet:
        return self._with(other, Bdd.__and__)

    def __or__(self, other: BddSet) -> BddSet:
        return self._with(other, Bdd.__or__)

    def __xor__(self, other: BddSet) -> BddSet:
        return self._with(other, Bdd.__xor__)

    def __sub__(self, other: BddSet) -> BddSet:
        return self._with(other, lambda mine, theirs: mine & ~theirs)

    def __invert__(self) -> BddSet:
        return self.universe.everything - self

    def __le__(self, other: BddSet) -> bool:
        return (self - other).is_empty

    @cached_property
    def count(self) -> int:
        return self.universe.attempt(lambda: self.universe.encoding.count(self.function), self._nodes)

    @property
    def is_empty(self) -> bool:
        return not self.function.satisfiable()

    def members(self, limit: int | None = None) -> list[Element]:
        if (self.count if limit is None else min(self.count, limit)) > limits.LISTED_ELEMENTS:
            raise LimitError(f"{self.count:,} elements are too many to list", hint="set a limit")
        positions = islice(self.universe.encoding.positions(self.function), limit and min(limit, self.count))
        return self.universe.attempt(lambda: list(map(self.universe.space.element, positions)), self._nodes)

    def smallest(self) -> Element:
        if self.is_empty:
            raise ValueError("an empty dataset has no smallest member")
        if self.universe.grid is None:
            return self.members(1)[0]
        sparse = (self.function & few for few in _ever_more_points(self.universe.encoding))
        return BddSet(self.universe, self.universe.attempt(lambda: next(filter(Bdd.satisfiable, sparse)))).members(1)[0]


def _ever_more_points(encoding: Encoding) -> Iterator[Bdd]:
    """The grids with at most 0, 1, 2, ... points."""
    cells = encoding.code(0)[::-1]
    fewer = [encoding.false] * len(cells)  # for each cell: those after it have fewer points than are allowed now
    while True:
        check_deadline()
        few = [encoding.true]
        for cell, rest in zip(cells, fewer, strict=False):
            few.append(cell.ite(rest, few[-1]))
        yield few[-1]
        fewer = few


@dataclass(frozen=True, eq=False)
class BddRows:
    bits: Words
    count: int
    weights: WholeNumbers
    partition: Partition
    kinds: Positions  # of the partition, one for each row
    universe: BddUniverse

    def dataset(self, rows: Mask) -> BddSet:
        chosen = np.zeros(self.partition.holds.shape[1], bool)
        chosen[self.kinds[rows]] = True
        return BddSet(self.universe, self.universe.attempt(lambda: self.partition.function(chosen), 0))


class BddUniverse(Engine):
    listed = False

    def __init__(self, space: Product) -> None:
        super().__init__(space)
        self.encoding = Encoding(space)
        self.everything = BddSet(self, self.encoding.valid(0))
        # Integers overflow as on bitsets, unless the universe's own numbers or its size need more than 64 bits.
        widest = max(space.largest_integer, space.size).bit_length()
        self._algebra = Algebra(self.encoding.true, 1 << (63 if widest < 64 else 4 * widest))
        self._memory = Memory(16)

    def attempt(self, work: Callable[[], _T], steps: int = _BRIEF) -> _T:
        """Work on diagrams, of at most so many steps if that is known. It is undecided once time or nodes run out."""
        guarded = self._within_capacity()(work)
        return guarded() if steps < _BRIEF else in_time(guarded)

    @contextmanager
    def _within_capacity(self) -> Iterator[None]:
        if self.encoding.manager.approx_num_inner_nodes() > self.encoding.capacity // 2:
            self.encoding.manager.gc()
        try:
            yield
        except MemoryError as error:
            traceback.clear_frames(error.__traceback__)  # they hold the nodes that are to be freed
            self._memory.clear()
            self._free_nodes()
            raise Undecided(
                f"the decision diagram outgrew its {self.encoding.capacity:,} nodes",
                hint="narrow the universe, avoid multiplying or dividing two wide numbers, "
                "or declare features that are compared next to each other",
            ) from None

    def _free_nodes(self) -> None:
        """A full manager collects on a thread of its own, and until that is over `gc` does nothing."""
        manager, end = self.encoding.manager, time.monotonic() + _COLLECTING
        while not manager.gc() and manager.approx_num_inner_nodes() > self.encoding.capacity // 2:
            if time.monotonic() > end:
                return
            time.sleep(0.005)

    def function_of(self, dataset: Any) -> Bdd:
        if dataset.universe is not self:  # OxiDD would abort the process
            raise ValueError("these datasets belong to different universes")
        return dataset.function

    def extension(self, formula: Node) -> BddSet:
        condition = lower_condition(self.space, formula)
        return BddSet(self, self.attempt(lambda: self._satisfying(condition)))

    def evaluation(self) -> Evaluation:
        """It shares what this universe has worked out already. Use it within an `attempt`."""
        return Evaluation(self.encoding, self._algebra, self._memory)

    def _satisfying(self, condition: Node) -> Bdd:
        holds = self.evaluation().whole(condition)
        if broken := faults.within(holds.faults, self.everything.function):
            position, cause = min((self._first(where), cause) for cause, where in broken.items())
            raise cause.error(self.space.describe(position))
        return holds.truth & self.everything.function

    def _first(self, function: Bdd) -> int:
        return next(self.encoding.positions(function))

    def _at_positions(self, positions: Sequence[int]) -> BddSet:
        with self._within_capacity():
            return BddSet(self, self.encoding.at_positions(positions))

    def rows(self, datasets: Sequence[Any], within: Any) -> BddRows:
        places = {self.function_of(within): 0}  # equal datasets are walked once
        lines = [places.setdefault((each & within).function, len(places)) for each in datasets]
        with self._within_capacity():
            found = partition(self.encoding, list(places))
        kinds = np.flatnonzero(found.holds[0])
        kinds = kinds[np.argsort(found.first_codes()[kinds])]
        sizes = np.array(found.sizes(), object)
        matrix = bits.pack(found.holds[:, kinds])[lines]
        return BddRows(matrix, len(kinds), sizes[kinds], found, kinds, self)
