"""The rows as the kernels see them, and the two things done to a region of rows: narrowing it and weighing it.

A word holds up to 64 rows of one side of the target and of one weight. A region is a stretch of a `Stock`, which
lists only the words that the region has rows in, so a small region is cheap however many rows there are.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import ALL_BITS, NO_BITS, Integers, Reals, at, popcount
from symbolic_models.base.kernels import inlined
from symbolic_models.search.lanes import WIDTH, Lanes, common, spread


class Rows(NamedTuple):
    bits: Words  # flat, by block of eight columns, then word, then column
    present: Words  # the rows that each word holds
    weight: Reals  # of each row of a word
    words: int
    inside: int  # this many words come first and hold the target's rows
    columns: int


class Stock(NamedTuple):
    word: Integers
    mask: Words


def aligned(length: int, dtype: type) -> NDArray[Any]:
    """An empty array of 8-byte items whose blocks of eight each fill one cache line."""
    room: NDArray[Any] = np.empty(length + WIDTH, dtype)
    return room[-room.ctypes.data % 64 // 8 :][:length]


def new_stock(entries: int) -> Stock:
    return Stock(np.empty(entries + 1, np.int64), np.empty(entries + 1, np.uint64))


def lane_count(columns: int) -> int:
    return -(-columns // WIDTH) * WIDTH


@inlined
def block_count(rows: Rows) -> int:
    return (rows.columns + WIDTH - 1) // WIDTH


@inlined
def real_lanes(rows: Rows, block: int) -> int:
    """A bit for each lane of the block that holds a column."""
    return (1 << min(WIDTH, rows.columns - block * WIDTH)) - 1


@inlined
def column_start(rows: Rows, column: int) -> int:
    return (column >> 3) * rows.words * WIDTH + (column & 7)


@inlined
def stock_all(rows: Rows, stock: Stock) -> tuple[float, float]:
    """Put every row at the start of the stock, and give the weight inside and outside the target."""
    inside = outside = 0.0
    for word in range(rows.words):
        stock.word[word], stock.mask[word] = word, rows.present[word]
        weight = popcount(rows.present[word]) * rows.weight[word]
        if word < rows.inside:
            inside += weight
        else:
            outside += weight
    return inside, outside


@inlined
def narrow(rows: Rows, stock: Stock, start: int, end: int, literal: int, top: int) -> int:
    """Copy the rows of `start:end` where a literal holds to `top`, and give the new top.

    A literal is twice its column, plus one if it is negated.
    """
    base = column_start(rows, literal >> 1)
    flip = ALL_BITS if literal & 1 else NO_BITS
    for entry in range(start, end):
        word = stock.word[at(entry)]
        mask = stock.mask[at(entry)] & (rows.bits[at(base + word * WIDTH)] ^ flip)
        stock.word[at(top)], stock.mask[at(top)] = word, mask
        top += mask != NO_BITS
    return top


@inlined
def _weigh_entry(rows: Rows, stock: Stock, entry: int, base: int) -> Lanes:
    word = stock.word[at(entry)]
    return common(rows.bits, base + word * WIDTH, stock.mask[at(entry)]) * rows.weight[at(word)]


@inlined
def weigh(rows: Rows, stock: Stock, start: int, end: int, block: int) -> Lanes:
    """The weight of the rows of `start:end` where each column of a block holds."""
    base = block * rows.words * WIDTH
    even = odd = spread(0.0)  # two sums, so that one addition need not wait for the last
    while start + 1 < end:
        even = even + _weigh_entry(rows, stock, start, base)
        odd = odd + _weigh_entry(rows, stock, start + 1, base)
        start += 2
    if start < end:
        even = even + _weigh_entry(rows, stock, start, base)
    return even + odd
