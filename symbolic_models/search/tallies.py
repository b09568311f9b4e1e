"""Weighs every column at once on any set of rows."""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import ALL_BITS, NO_BITS, Reals, at, popcount
from symbolic_models.base.kernels import lean_kernel
from symbolic_models.search.lanes import WIDTH, load, store
from symbolic_models.search.regions import Rows, Stock, block_count, lane_count, new_stock, weigh


class Tallying(NamedTuple):
    stock: Stock
    overall: Reals  # a tally of all the rows; zero until it has been taken


def new_tally(rows: Rows) -> Reals:
    """A line for inside and one for outside the target: the weight where each column holds, and last the total."""
    return np.zeros((2, lane_count(rows.columns) + 1))


def by_literal(rows: Rows, tally: Reals) -> Reals:
    """The weight inside and outside the target where each literal holds."""
    plain = tally[:, : rows.columns]
    return np.stack([plain, tally[:, -1:] - plain], axis=2).reshape(2, -1)


def new_tallying(rows: Rows) -> Tallying:
    room, overall = Tallying(new_stock(rows.words), new_tally(rows)), new_tally(rows)
    add_tally(rows, room, rows.present, 1.0, overall)
    return room._replace(overall=overall)


@lean_kernel
def add_tally(rows: Rows, room: Tallying, mask: Words, sign: float, tally: Reals) -> int:
    """Add the rows of `mask` to a tally, and give the work. Where the other rows are fewer, they are weighed."""
    work = 4 * rows.words
    for side in range(2):
        start, end = (rows.inside, rows.words) if side else (0, rows.inside)
        some = short = 0
        for word in range(start, end):
            some += mask[at(word)] != NO_BITS
            short += mask[at(word)] != rows.present[at(word)]
        if not some:
            continue
        by_rest = short < some and room.overall[side, -1] > 0
        flip, entries, total = ALL_BITS if by_rest else NO_BITS, 0, 0.0
        for word in range(start, end):
            kept = (mask[at(word)] ^ flip) & rows.present[at(word)]
            room.stock.word[at(entries)], room.stock.mask[at(entries)] = word, kept
            entries += kept != NO_BITS
        for entry in range(entries):
            total += popcount(room.stock.mask[entry]) * rows.weight[at(room.stock.word[entry])]
        line, overall = tally[side], room.overall[side]
        for block in range(block_count(rows)):
            weights = weigh(rows, room.stock, 0, entries, block)
            if by_rest:
                weights = load(overall, block * WIDTH) - weights
            store(line, block * WIDTH, load(line, block * WIDTH) + sign * weights)
        line[-1] += sign * (overall[-1] - total if by_rest else total)
        work += (entries + 4) * (block_count(rows) + 2)
    return work
