"""Kernels that turn distinct rows into the words that the search reads.

A line's weight inside the target (side 0) or outside it (side 1) is `digits << shifts`. The shifts are left empty
where all are 0.
"""

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import ALL_BITS, MIXER, NO_BITS, ONE, Integers, Reals, at, lowest_bit
from symbolic_models.base.kernels import inlined, lean_kernel
from symbolic_models.search.distinct import TILE, transpose
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.regions import Rows, column_start

SORTED_BY = 32  # conditions that settle the order of the rows
_SAMPLE = 1024  # lines of each side that settle the order of the columns


@lean_kernel
def count_members(group: NDArray[np.int32], members: Words, counts: Integers) -> None:
    for word in range(len(members)):
        rest = members[word]
        while rest:
            counts[at(group[at(word * 64 + lowest_bit(rest))])] += 1
            rest &= rest - ONE


@inlined
def _shift(shifts: Integers, side: int, line: int) -> int:
    return shifts[side, at(line)] if shifts.shape[1] else 0


@lean_kernel
def sample_conditions(keys: Words, digits: Integers, shifts: Integers, shares: Reals) -> None:
    """About what share of each side's weight each condition holds."""
    for side in range(2):
        lines = highest = 0
        for line in range(len(keys)):
            lines += digits[side, line] > 0
            highest = max(highest, _shift(shifts, side, line))
        wait, total = 0, 0.0
        for line in range(len(keys)):
            wait -= digits[side, line] > 0
            if wait >= 0:
                continue
            wait, weight = lines // _SAMPLE, digits[side, line] * 0.5 ** (highest - _shift(shifts, side, line))
            total += weight
            for part in range(keys.shape[1]):
                rest = keys[line, part]
                while rest:
                    shares[side, at(part * 64 + lowest_bit(rest))] += weight
                    rest &= rest - ONE
        for condition in range(shares.shape[1] if total else 0):
            shares[side, condition] /= total


@lean_kernel
def sort_lines(keys: Words, conditions: Integers, order: Integers, places: Integers) -> None:
    """Put the lines in `order[0]`, by the Gray code of a few conditions, which keeps each one's rows in long runs."""
    for start in range(0, len(keys), 256):
        codes = order[0, start : start + 256]
        for place in range(len(codes)):
            codes[place] = 0
        for condition in conditions:
            part, bit = at(condition >> 6), ONE << np.uint64(condition & 63)
            for place in range(len(codes)):
                holds = keys[at(start + place), part] & bit != NO_BITS
                codes[place] = 2 * codes[place] + (holds ^ (codes[place] & 1))
        for place in range(len(codes)):
            codes[place] = codes[place] << 31 | start + place
    for octet in range(SORTED_BY // 8):  # a radix sort, which ends where it began
        source, sorted_, shift = order[octet & 1], order[1 - (octet & 1)], 31 + 8 * octet
        for value in range(257):
            places[value] = 0
        for entry in source:
            places[at((entry >> shift & 255) + 1)] += 1
        for value in range(256):
            places[value + 1] += places[value]
        for entry in source:
            sorted_[at(places[at(entry >> shift & 255)])] = entry
            places[at(entry >> shift & 255)] += 1
    for place in range(len(keys)):
        order[0, place] &= 2**31 - 1


@lean_kernel
def deal_lines(order: Integers, digits: Integers, shifts: Integers, places: Integers, slots: Integers) -> None:
    """Give each line the next slot of its side for each binary digit of its weight. With no slots, only count."""
    for side in range(2):
        for line in order:
            rest = digits[side, at(line)]
            while rest:
                exponent = at(lowest_bit(rest) + _shift(shifts, side, line))
                if len(slots):
                    slots[at(places[side, exponent])] = line
                places[side, exponent] += 1
                rest &= rest - 1


@lean_kernel
def pack_words(
    keys: Words, slots: Integers, column_of: Integers, rows: Rows, start: int, end: int, tile: Words, digests: Words
) -> None:
    """Fill some words of `rows.bits`, where `slots` gives the line of `keys` for each bit, or -1.

    Columns get equal `digests` if they are equal or opposite, and 0 if they are constant.
    """
    for first_word in range(start, end, TILE):
        count = min(TILE, end - first_word)
        for part in range(keys.shape[1]):
            for t in range(count):
                for bit in range(64):
                    line = slots[at((first_word + t) * 64 + bit)]
                    tile[at(bit * TILE + t)] = keys[at(line), part] if line >= 0 else NO_BITS
            transpose(tile)
            for bit in range(min(64, len(column_of) - part * 64)):
                column = column_of[part * 64 + bit]
                base, digest = column_start(rows, column), digests[column]
                flip = ALL_BITS if keys[slots[0], part] >> np.uint64(bit) & ONE else NO_BITS
                for t in range(count):
                    word, holds = first_word + t, tile[at(bit * TILE + t)]
                    rows.bits[at(base + word * WIDTH)] = holds
                    mixed = ((holds ^ flip) & rows.present[at(word)]) * (MIXER + np.uint64(2 * word))
                    digest += (mixed ^ (mixed >> np.uint64(31))) * MIXER
                digests[column] = digest


@lean_kernel
def keep_columns(rows: Rows, kept: Integers) -> None:
    """Move these columns, which ascend, to the front."""
    for column in range(len(kept)):
        source, target = column_start(rows, kept[column]), column_start(rows, column)
        for word in range(rows.words if source != target else 0):
            rows.bits[at(target + word * WIDTH)] = rows.bits[at(source + word * WIDTH)]
