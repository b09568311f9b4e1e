"""Which distinct rows have which attributes, as bits both ways round, and the steps that all kernels take on it.

An extent is held sparsely, as its words that are not zero with their positions. Rows are sorted so that similar
ones share words, which leaves the extent of a typical concept only a few.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, members, pack, word_count
from symbolic_models.base.kernel_bits import NO_BITS, ONE, Integers, bit, lowest_bit, popcount
from symbolic_models.base.kernels import inlined, lean_kernel
from symbolic_models.search.distinct import distinct_rows
from symbolic_models.search.problem import Matrix

Positions = NDArray[np.uint32]


class Bar(NamedTuple):
    """A least support, in a form that is compared exactly however large the weights are."""

    planes: Words  # plane b holds the rows whose weight has bit b
    lengths: Integers  # the words of each plane that may hold any
    digits: Integers  # the support in binary; the last digit holds all that is left
    least: int  # the support itself, or 2 for any more


@dataclass(frozen=True, eq=False)
class Incidence:
    rows: Words  # the attributes of each row
    columns: Words  # the rows of each attribute
    planes: Words
    total: int  # the weight of all rows

    @property
    def depth(self) -> int:
        """More than the length of any chain of extents."""
        return min(len(self.rows), int(np.bitwise_count(self.rows).sum(axis=1).max(initial=0))) + 3

    @property
    def support_type(self) -> type:
        return object if self.total >> 62 else np.int64

    def supports(self, extents: Words) -> list[int]:
        counts = [np.bitwise_count(extents & plane).sum(axis=1, dtype=np.int64) for plane in self.planes]
        return self.weighed(np.stack(counts, axis=1))

    def extent(self, attributes: int) -> Words:
        chosen = self.columns[list(members(attributes))]
        return np.bitwise_and.reduce(chosen) if attributes else all_rows(len(self.rows))

    def weighed(self, counts: Integers) -> list[int]:
        """The exact supports of extents, given how many of their rows lie in each plane."""
        kind = self.support_type
        return (counts.astype(kind) @ np.array([1 << b for b in range(len(self.planes))], kind)).tolist()

    def bar(self, support: int) -> Bar:
        support, top = min(support, self.total + 1), len(self.planes) - 1
        digits = [*(support >> b & 1 for b in range(top)), support >> top]
        lengths = [np.flatnonzero(plane).max(initial=-1) + 1 for plane in self.planes]
        return Bar(self.planes, np.array(lengths, np.int64), np.array(digits, np.int64), min(support, 2))

    def extents(self, depth: int) -> tuple[Positions, Words, Integers]:
        """Room for a stack of extents: positions, words and lengths. The first is that of all rows."""
        width = self.columns.shape[1]
        at, words = np.empty((depth, width), np.uint32), np.empty((depth, width), np.uint64)
        lengths = np.zeros(depth, np.int64)
        at[0], words[0], lengths[0] = np.arange(width), all_rows(len(self.rows)), width
        return at, words, lengths

    def supersets(self) -> Words:
        """For each attribute, those that all of its rows have."""
        found = np.zeros((len(self.columns), self.rows.shape[1]), np.uint64)
        _find_supersets(self.rows, self.columns, *self.extents(2), found)
        return found


def incidence_of(matrix: Matrix) -> tuple[Incidence, list[int]]:
    """Also gives the condition behind each attribute. Rare ones come first, which makes a search fail least."""
    count = len(matrix.conditions)
    distinct = distinct_rows(matrix)
    if matrix.weights is None:
        weights: NDArray[Any] = np.bincount(distinct.group, minlength=len(distinct.keys))
    else:
        weights = np.zeros(len(distinct.keys), object)
        np.add.at(weights, distinct.group, matrix.weights)
    columns = _transposed(distinct.keys, count)
    order = np.argsort(np.bitwise_count(columns).sum(axis=1), kind="stable")
    rows = _transposed(columns[order], len(weights), least_width=1)

    bits = [(weights >> b & 1).astype(bool) for b in range(int(weights.max(initial=1)).bit_length())]
    magnitude = np.zeros(len(weights), np.int64)  # heavy rows go first, so that the higher planes end early
    for b, plane in enumerate(bits):
        magnitude[plane] = b
    sequence = np.lexsort((*rows.T, -magnitude))
    rows = rows[sequence]
    planes = pack(np.array(bits)[:, sequence])
    return Incidence(rows, _transposed(rows, count), planes, int(weights.sum())), order.tolist()


def as_words(attributes: int, width: int) -> Words:
    return np.frombuffer(attributes.to_bytes(8 * width, "little"), np.uint64).copy()


def _transposed(lines: Words, length: int, least_width: int = 0) -> Words:
    turned = np.zeros((length, max(least_width, word_count(len(lines)))), np.uint64)
    _transpose(np.ascontiguousarray(lines), turned)
    return turned


@inlined
def meet(at: Positions, words: Words, length: int, column: Words, new_at: Positions, new_words: Words) -> Any:
    """Intersect an extent with a column. Gives the new length, and whether any row was lost."""
    kept, lost = 0, NO_BITS
    for i in range(length):
        common = words[i] & column[at[i]]
        lost |= common ^ words[i]
        new_at[np.uint64(kept)], new_words[np.uint64(kept)] = at[i], common
        kept += common != NO_BITS
    return kept, lost != NO_BITS


@inlined
def reaches(bar: Bar, at: Positions, words: Words, length: int) -> bool:
    """Whether the extent has the least support. Planes are added from the top until the rest cannot matter."""
    if bar.least < 2:
        return length >= bar.least
    lacking = 0
    for b in range(len(bar.digits) - 1, -1, -1):
        lacking = 2 * lacking + bar.digits[b]
        for i in range(length):
            if at[i] >= bar.lengths[b]:
                break
            lacking -= popcount(words[i] & bar.planes[b, at[i]])
        if lacking < 0 or lacking > 64 * length:  # the lower planes give each row less than one unit of this one
            break
    return lacking <= 0


@inlined
def suspects(rows: Words, at: Positions, words: Words, length: int, part: int) -> np.uint64:
    """One word of the attributes that two distant rows of an extent share. The whole extent has no others."""
    first = 64 * np.int64(at[0]) + lowest_bit(words[0])
    last = 64 * np.int64(at[length - 1]) + lowest_bit(words[length - 1])
    return rows[np.uint64(first), part] & rows[np.uint64(last), part]


@inlined
def within(at: Positions, words: Words, length: int, column: Words) -> bool:
    i = 0
    while i < length and not words[i] & ~column[at[i]]:
        i += 1
    return i == length


@inlined
def complete_intent(rows: Words, columns: Words, at: Positions, words: Words, length: int, intent: Words) -> int:
    """Add to `intent` every attribute that the whole extent has. Gives how many were new."""
    added = 0
    for part in range(len(intent)):
        rest = len(columns) - 64 * part
        untested = ~NO_BITS if rest >= 64 else bit(rest) - ONE
        if length:
            untested = suspects(rows, at, words, length, part)
        untested &= ~intent[part]
        while untested:
            attribute = 64 * part + lowest_bit(untested)
            untested &= untested - ONE
            if within(at, words, length, columns[attribute]):
                intent[part] |= bit(attribute)
                added += 1
    return added


@lean_kernel
def _transpose(lines: Words, turned: Words) -> None:
    for line in range(len(lines)):
        for part in range(lines.shape[1]):
            word = lines[line, part]
            while word:
                turned[64 * part + lowest_bit(word), line >> 6] |= bit(line)
                word &= word - ONE


@lean_kernel
def _find_supersets(rows: Words, columns: Words, at: Positions, words: Words, lengths: Integers, found: Words) -> None:
    for attribute in range(len(columns)):
        length, _ = meet(at[0], words[0], lengths[0], columns[attribute], at[1], words[1])
        complete_intent(rows, columns, at[1], words[1], length, found[attribute])
