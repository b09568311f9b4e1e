"""Merges the rows that no condition tells apart. This depends on no target, so all targets share it."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words, word_count
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.kernels import lean_kernel, step
from symbolic_models.search.problem import Matrix
from symbolic_models.search.regions import NO_BITS, Integers, at

TILE = 16  # words of each condition that are turned into rows at a time
_BITS_PER_CALL = 1 << 28
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)
_ONE = np.uint64(1)


@dataclass(frozen=True, eq=False)
class DistinctRows:
    keys: Words  # a line for each distinct row, with a bit for each condition
    group: NDArray[np.int32]  # the line of each of the matrix's rows
    conditions: int

    def holds(self, condition: int) -> Mask:
        return (self.keys[:, condition >> 6] >> np.uint64(condition & 63) & _ONE).astype(np.bool_)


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
    table = np.zeros(1 << max(1, (matrix.rows * 3 // 2).bit_length()), np.int32)
    group = np.empty(matrix.rows, np.int32)
    tiles = np.empty((width, 64, TILE), np.uint64)
    stride = max(1, _BITS_PER_CALL // (width * 64 * 64 * TILE)) * 64 * TILE
    count = 0
    for start in range(0, matrix.rows, stride):
        if start:
            check_deadline()
        count = _merge_rows(bits, sparse, start, min(start + stride, matrix.rows), tiles, table, keys, count, group)
    return DistinctRows(keys[:count], group, conditions)


@step
def transpose(tile: Words) -> None:
    """Mirror each of the 64×64 bit squares `tile[:, t]`, by swapping ever smaller quarters."""
    span, low = 32, np.uint64(0xFFFF_FFFF)
    while span:
        shift = np.uint64(span)
        for upper in range(64):
            if not upper & span:
                a, b = tile[upper], tile[upper + span]
                for t in range(len(a)):
                    swapped = ((a[t] >> shift) ^ b[t]) & low
                    a[t] ^= swapped << shift
                    b[t] ^= swapped
        span >>= 1
        low ^= low << np.uint64(span)


@step
def _read_bits(bits: Words, first_word: int, tiles: Words) -> None:
    for condition in range(len(bits)):
        for t in range(min(TILE, bits.shape[1] - first_word)):
            tiles[condition >> 6, condition & 63, t] = bits[condition, at(first_word + t)]
    for tile in range(len(tiles)):
        transpose(tiles[tile])


@step
def _read_positions(sparse: tuple[NDArray[np.int32], Integers, Integers], first_row: int, tiles: Words) -> None:
    positions, cursor, end = sparse
    for condition in range(len(cursor)):
        place = cursor[condition]
        while place < end[condition] and positions[at(place)] < first_row + 64 * TILE:
            row = positions[at(place)] - first_row
            tiles[condition >> 6, row & 63, at(row >> 6)] |= _ONE << np.uint64(condition & 63)
            place += 1
        cursor[condition] = place


@lean_kernel
def _merge_rows(
    bits: Words,
    sparse: tuple[NDArray[np.int32], Integers, Integers],
    start: int,
    end: int,
    tiles: Words,
    table: NDArray[np.int32],
    keys: Words,
    count: int,
    group: NDArray[np.int32],
) -> int:
    """Look each row up in a hash table that holds the number of its line, plus one."""
    width, last_slot = len(tiles), np.uint64(len(table) - 1)
    for first_row in range(start, end, 64 * TILE):
        tiles[:] = NO_BITS
        if len(bits):
            _read_bits(bits, first_row >> 6, tiles)
        else:
            _read_positions(sparse, first_row, tiles)
        for row in range(min(64 * TILE, end - first_row)):
            digest = NO_BITS
            for part in range(width):
                key = keys[at(count), part] = tiles[part, row & 63, row >> 6]
                mixed = (key + np.uint64(part)) * (_MIXER + np.uint64(2 * part))
                digest += mixed ^ (mixed >> np.uint64(29))
            slot = ((digest * _MIXER) >> np.uint64(32)) & last_slot
            while True:
                line = table[slot] - 1
                if line < 0:
                    line, count = count, count + 1
                    table[slot] = count
                    break
                part = 0
                while part < width and keys[at(line), at(part)] == keys[at(count), at(part)]:
                    part += 1
                if part == width:
                    break
                slot = (slot + _ONE) & last_slot
            group[at(first_row + row)] = line
    return count
