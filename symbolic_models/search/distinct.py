"""Merges the rows that no condition tells apart. This depends on no target, so all targets share it."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words, word_count
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.kernel_bits import MIXER, NO_BITS, ONE, Integers, at
from symbolic_models.base.kernels import inlined, lean_kernel, spliced, step
from symbolic_models.search.lanes import WIDTH, swap_bits
from symbolic_models.search.problem import Matrix
from symbolic_models.search.regions import aligned

TILE = WIDTH  # words of each condition that are turned into rows at a time
_BITS_PER_CALL = 1 << 25
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


@dataclass(frozen=True, eq=False)
class DistinctRows:
    keys: Words  # a line for each distinct row, with a bit for each condition
    group: NDArray[np.int32]  # the line of each of the matrix's rows
    conditions: int

    def holds(self, condition: int) -> Mask:
        return (self.keys[:, condition >> 6] >> np.uint64(condition & 63) & ONE).astype(np.bool_)


_known: WeakKeyDictionary[Matrix, DistinctRows] = WeakKeyDictionary()
_lock = threading.Lock()


def distinct_rows(matrix: Matrix) -> DistinctRows:
    with _lock:
        if matrix not in _known:
            _known[matrix] = _merge(matrix)
        return _known[matrix]


def _merge(matrix: Matrix) -> DistinctRows:
    conditions = len(matrix.conditions)
    width = max(1, word_count(conditions))
    bits, positions, bounds = np.empty((0, 0), np.uint64), np.empty(0, np.int32), np.zeros(1, np.int64)
    if isinstance(matrix.conditions, np.ndarray):
        bits = np.require(matrix.conditions, np.uint64, ["C", "W"])
    elif conditions:
        positions = np.concatenate(matrix.conditions, dtype=np.int32, casting="unsafe")
        bounds = np.cumsum([0, *map(len, matrix.conditions)])
    sparse = positions, bounds[:-1].copy(), bounds[1:]
    keys = np.empty((matrix.rows + 1, width), np.uint64)  # memory is only taken for the lines that get used
    table = np.zeros(0, np.uint64)
    group = np.empty(matrix.rows, np.int32)
    tiles = aligned(width * 64 * TILE, np.uint64).reshape(width, 64 * TILE)
    digests = np.empty(64 * TILE, np.uint64)
    stride = max(1, _BITS_PER_CALL // (width * 64 * 64 * TILE)) * 64 * TILE
    count = 0
    for start in range(0, matrix.rows, stride):
        if start:
            check_deadline()
        end = min(start + stride, matrix.rows)
        if len(table) < 1.5 * (count + end - start):  # a small table stays in the cache
            table, old = np.zeros(1 << (2 * (count + end - start)).bit_length(), np.uint64), table
        else:
            old = table[:0]
        count = _merge_rows(bits, sparse, start, end, tiles, digests, old, table, keys, count, group)
    return DistinctRows(keys[:count], group, conditions)


@step
def transpose(tile: Words) -> None:
    """Mirror `TILE` squares of 64×64 bits, whose lines lie interleaved, by swapping ever smaller quarters."""
    span, low = 32, np.uint64(0xFFFF_FFFF)
    while span:
        for start in range(0, 64, 2 * span):
            for place in range(start * TILE, (start + span) * TILE, WIDTH):
                swap_bits(tile, place, place + span * TILE, span, low)
        span >>= 1
        low ^= low << np.uint64(span)


@inlined
def _place_of(row: int) -> int:
    return at((row & 63) * TILE + (row >> 6))


@spliced
def _read_bits(bits: Words, first_word: int, tiles: Words) -> None:
    for condition in range(len(bits)):
        for t in range(min(TILE, bits.shape[1] - first_word)):
            tiles[condition >> 6, at((condition & 63) * TILE + t)] = bits[condition, at(first_word + t)]
    for tile in range(len(tiles)):
        transpose(tiles[tile])


@spliced
def _read_positions(sparse: tuple[NDArray[np.int32], Integers, Integers], first_row: int, tiles: Words) -> None:
    positions, cursor, end = sparse
    for condition in range(len(cursor)):
        place = cursor[condition]
        while place < end[condition] and positions[at(place)] < first_row + 64 * TILE:
            row = positions[at(place)] - first_row
            tiles[condition >> 6, _place_of(row)] |= ONE << np.uint64(condition & 63)
            place += 1
        cursor[condition] = place


@spliced
def _digest_rows(tiles: Words, digests: Words) -> None:
    for place in range(64 * TILE):
        digests[place] = NO_BITS
    for part in range(len(tiles)):
        for place in range(64 * TILE):
            mixed = (digests[place] ^ tiles[part, place]) * MIXER
            digests[place] = (mixed ^ (mixed >> _HALF)) * MIXER


@lean_kernel
def _merge_rows(
    bits: Words,
    sparse: tuple[NDArray[np.int32], Integers, Integers],
    start: int,
    end: int,
    tiles: Words,
    digests: Words,
    old: Words,
    table: Words,
    keys: Words,
    count: int,
    group: NDArray[np.int32],
) -> int:
    """Look each row up in a hash table, after moving the `old` table's entries to it.

    An entry has half of a digest in its high half, and the number of its line, plus one, in its low half.
    """
    width, last_slot = len(tiles), np.uint64(len(table) - 1)
    for entry in old:
        slot = entry >> _HALF & last_slot
        while entry and table[slot]:
            slot = (slot + ONE) & last_slot
        table[slot] |= entry
    for first_row in range(start, end, 64 * TILE):
        for part in range(width):
            for place in range(64 * TILE):
                tiles[part, place] = NO_BITS
        if len(bits):
            _read_bits(bits, first_row >> 6, tiles)
        else:
            _read_positions(sparse, first_row, tiles)
        _digest_rows(tiles, digests)
        for row in range(min(64 * TILE, end - first_row)):
            digest = digests[_place_of(row)] >> _HALF
            slot = digest & last_slot
            while table[slot]:
                if table[slot] >> _HALF == digest:
                    line, differences = (table[slot] & _LOW_HALF) - ONE, NO_BITS
                    for part in range(width):
                        differences |= keys[line, part] ^ tiles[part, _place_of(row)]
                    if not differences:
                        break
                slot = (slot + ONE) & last_slot
            if not table[slot]:
                for part in range(width):
                    keys[at(count), part] = tiles[part, _place_of(row)]
                count += 1
                table[slot] = digest << _HALF | np.uint64(count)
            group[at(first_row + row)] = (table[slot] & _LOW_HALF) - ONE
    return count
