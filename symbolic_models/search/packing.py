"""Kernels that turn distinct rows into the words that the search reads."""

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.kernels import lean_kernel, lowest_bit
from symbolic_models.search.distinct import TILE, transpose
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.regions import ALL_BITS, NO_BITS, Integers, Reals, Rows, at, column_start

_ONE = np.uint64(1)
_MIXER = np.uint64(0xBF58_476D_1CE4_E5B9)


@lean_kernel
def count_members(group: NDArray[np.int32], members: Words, counts: Integers) -> None:
    for word in range(len(members)):
        rest = members[word]
        while rest:
            counts[at(group[at(word * 64 + lowest_bit(rest))])] += 1
            rest &= rest - _ONE


@lean_kernel
def weigh_conditions(keys: Words, lines: Integers, weights: Reals, totals: Reals) -> None:
    for place in range(len(lines)):
        for part in range(keys.shape[1]):
            rest = keys[at(lines[place]), part]
            while rest:
                totals[at(part * 64 + lowest_bit(rest))] += weights[place]
                rest &= rest - _ONE


@lean_kernel
def read_sort_keys(keys: Words, conditions: Integers, out: Integers) -> None:
    """Each line's values of a few conditions, as a Gray code, so that sorting keeps each one's rows in long runs."""
    for line in range(len(keys)):
        code = 0
        for condition in conditions:
            bit = 1 if keys[line, at(condition >> 6)] >> np.uint64(condition & 63) & _ONE else 0
            code = 2 * code + (bit ^ (code & 1))
        out[line] = code


@lean_kernel
def pack_words(keys: Words, lines: Integers, column_of: Integers, rows: Rows, tile: Words, digests: Words) -> None:
    """Fill `rows.bits`, where `lines` gives the line of `keys` for each bit, or -1.

    Columns get equal `digests` if they are equal or opposite, and 0 if they are constant.
    """
    for first_word in range(0, rows.words, TILE):
        count = min(TILE, rows.words - first_word)
        for part in range(keys.shape[1]):
            for t in range(count):
                for bit in range(64):
                    line = lines[at((first_word + t) * 64 + bit)]
                    tile[at(bit * TILE + t)] = keys[at(line), part] if line >= 0 else NO_BITS
            transpose(tile)
            for bit in range(min(64, len(column_of) - part * 64)):
                column = column_of[part * 64 + bit]
                base = column_start(rows, column)
                first_row = (rows.bits[base] if first_word else tile[bit * TILE]) & _ONE
                flip, digest = ALL_BITS if first_row else NO_BITS, digests[column]
                for t in range(count):
                    word, holds = first_word + t, tile[at(bit * TILE + t)]
                    rows.bits[at(base + word * WIDTH)] = holds
                    mixed = ((holds ^ flip) & rows.present[at(word)]) * (_MIXER + np.uint64(2 * word))
                    digest += (mixed ^ (mixed >> np.uint64(31))) * _MIXER
                digests[column] = digest
