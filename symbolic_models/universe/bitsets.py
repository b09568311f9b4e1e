"""The engine for elements that can be listed: a dataset is one bit an element."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np

from symbolic_models.base import bits
from symbolic_models.base.bits import Mask, Words
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.threads import each_of, in_time, threads_for
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import At, Name, Nearest, Node, Quantifier, Reachable, Related
from symbolic_models.universe.common import Engine
from symbolic_models.universe.faults import within
from symbolic_models.universe.frames import Evaluation
from symbolic_models.universe.lowering import lower_condition, lower_term
from symbolic_models.universe.memory import Memory
from symbolic_models.universe.protocol import Dataset, Element
from symbolic_models.universe.vectors import Positions, Vector, either, from_column, spread, to_column

_T = TypeVar("_T")

_REMEMBERED_VALUES = 1 << 25
_SLOW_TO_SORT = 1 << 20  # elements, from which one step of a join takes long enough to be noticed
_LOOKS_ELSEWHERE = (Quantifier, Reachable, At, Related, Nearest)


class Bitset:
    def __init__(self, universe: BitsetUniverse, words: Words) -> None:
        words.flags.writeable = False
        self.universe, self.words = universe, words

    def _words_of(self, other: Bitset) -> Words:
        if other.universe is not self.universe:
            raise ValueError("these datasets belong to different universes")
        return other.words

    def __repr__(self) -> str:
        return self.universe.shown(self)

    def __iter__(self) -> Iterator[Element]:
        return iter(self.members())

    def __and__(self, other: Bitset) -> Bitset:
        return Bitset(self.universe, self.words & self._words_of(other))

    def __or__(self, other: Bitset) -> Bitset:
        return Bitset(self.universe, self.words | self._words_of(other))

    def __xor__(self, other: Bitset) -> Bitset:
        return Bitset(self.universe, self.words ^ self._words_of(other))

    def __sub__(self, other: Bitset) -> Bitset:
        return Bitset(self.universe, self.words & ~self._words_of(other))

    def __invert__(self) -> Bitset:
        return self ^ self.universe.everything

    def __le__(self, other: Bitset) -> bool:
        return (self - other).is_empty

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bitset) and other.universe is self.universe and np.array_equal(self.words, other.words)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.words.tobytes())

    @cached_property
    def count(self) -> int:
        return bits.count(self.words)

    @property
    def is_empty(self) -> bool:
        return not self.words.any()

    def positions(self, limit: int | None = None) -> Positions:
        used = np.flatnonzero(self.words)[:limit]
        offsets = np.flatnonzero(bits.unpack(self.words[used], 64 * len(used)))[:limit]
        return used[offsets >> 6] * 64 + (offsets & 63)

    def members(self, limit: int | None = None) -> list[Element]:
        return self.universe.space.elements(self.positions(limit))

    def smallest(self) -> Element:
        if self.is_empty:
            raise ValueError("an empty dataset has no smallest member")
        positions = self.positions(None if self.universe.grid else 1)
        return self.universe.element(int(positions[np.bitwise_count(positions).argmin()]))


@dataclass(frozen=True, eq=False)
class BitsetRows:
    bits: Words
    count: int
    within: Bitset
    weights: None = None

    def dataset(self, rows: Mask) -> Bitset:
        return self.within.universe._at_positions(self.within.positions()[rows])


class BitsetUniverse(Engine):
    listed = True

    @cached_property
    def everything(self) -> Bitset:
        return Bitset(self, bits.all_rows(self.size))

    @cached_property
    def _memory(self) -> Memory:
        return Memory(min(256, max(2, _REMEMBERED_VALUES // max(self.size, 1))))

    def extension(self, formula: Node) -> Bitset:
        words = np.zeros(bits.word_count(self.size), np.uint64)
        condition = lower_condition(self.space, formula)

        def fill(share: range) -> None:
            for rows, holds in Evaluation(self.space, self._memory).batches(condition, share=share):
                self._refuse_faults(holds, rows.start)
                packed = np.packbits(spread(holds.values, rows.stop - rows.start), bitorder="little")
                words.view(np.uint8)[rows.start // 8 :][: len(packed)] = packed

        threads = threads_for(self.size)
        if threads == 1 or _looks_elsewhere(condition):
            self._attempt(lambda: fill(range(self.size)), condition)
        else:
            length = 64 * -(-len(words) // threads)
            each_of(fill, (range(self.size)[at : at + length] for at in range(0, self.size, length)), self.size)
        return Bitset(self, words)

    def _attempt(self, work: Callable[[], _T], node: Node) -> _T:
        return in_time(work) if self.size >= _SLOW_TO_SORT and _looks_elsewhere(node) else work()

    def values(self, term: Node, needed: Dataset | None = None) -> Column:
        name = term.name if isinstance(term, Name) else ""
        if self.table is not None and isinstance(term, Name) and name in self.table.columns:
            return self.table.columns[name]
        lowered = lower_term(self.space, term)
        values = self._attempt(lambda: Evaluation(self.space, self._memory).everywhere(lowered), lowered)
        if values.faults and needed is not None:
            missing = reduce(either, values.faults.values(), values.missing)
            values = replace(values, missing=missing, faults=within(values.faults, self.mask(needed)))
        if self.size:
            self._refuse_faults(values, 0)
        return to_column(name, values, self.size)

    def _refuse_faults(self, value: Vector, offset: int) -> None:
        if value.faults:
            position, cause = min((int(np.argmax(where)), cause) for cause, where in value.faults.items())
            raise cause.error(self.space.describe(offset + position))

    def element(self, position: int) -> Element:
        return self.space.element(int(position))

    def positions(self, elements: Column) -> Column:
        if list(self.space.parts.values()) == [elements.kind] and elements.kind is not Kind.TEXT:
            return to_column(elements.name, self.space.locate([from_column(elements)]), len(elements))
        spellings: Sequence[Any]
        if elements.kind is Kind.TEXT:
            spellings, codes = elements.labels, elements.values
        else:
            distinct, codes = np.unique(elements.values, return_inverse=True)
            spellings = distinct.tolist()
            if elements.kind is Kind.BOOLEAN and elements.labels:
                spellings = [elements.labels[value] for value in spellings]
        found = map(self.space.position, spellings)
        positions = np.array([-1 if position is None else position for position in found], np.int64)[codes]
        outside = positions < 0
        if elements.missing is not None and elements.kind is not Kind.TEXT:
            outside |= elements.missing
        return Column(elements.name, Kind.INTEGER, np.maximum(positions, 0), outside if outside.any() else None)

    def mask(self, dataset: Any) -> Mask:
        return bits.unpack(self.everything._words_of(dataset), self.size)

    def dataset(self, mask: Mask) -> Bitset:
        if mask.shape != (self.size,):
            raise ValueError(f"a mask of shape {mask.shape} does not fit a universe of {self.size}")
        return Bitset(self, bits.pack(mask))

    def _at_positions(self, positions: Sequence[int] | Positions) -> Bitset:
        mask = np.zeros(self.size, bool)
        mask[positions] = True
        return self.dataset(mask)

    def rows(self, datasets: Sequence[Any], within: Any) -> BitsetRows:
        matrix = np.empty((len(datasets), bits.word_count(within.count)), np.uint64)
        kept = None if within.count == self.size else within.positions()
        for row, dataset in zip(matrix, datasets, strict=True):
            row[:] = within._words_of(dataset) if kept is None else bits.pack(self.mask(dataset).take(kept))
        return BitsetRows(matrix, within.count, within)


def _looks_elsewhere(node: Node) -> bool:
    return any(isinstance(part, _LOOKS_ELSEWHERE) for part in walk(node))
