"""Cuts the rows into cells, one column after another, and rates each further column on them. See `screening`."""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.kernel_bits import Integers, Reals, at
from symbolic_models.base.kernels import inlined
from symbolic_models.search.lanes import WIDTH, Lanes, at_most, excess, least, load, spread, store
from symbolic_models.search.regions import (
    Rows,
    Stock,
    aligned,
    block_count,
    lane_count,
    narrow,
    new_stock,
    real_lanes,
    stock_all,
    weigh,
)

CELLS, TOP, BLOCKS, MOVE, MOVES, STRIDE, PASSED = range(7)
_WORTH_A_FLOOR = 16  # words of a cell; below that, weighing is as quick as the best floor

Halves = tuple[float, float, float, float]  # a cell's weight inside and outside where a column holds, and where not


class Screening(NamedTuple):
    """Depth d has cut the rows by d columns. It keeps its mixed cells, which are numbered from 2^d."""

    stock: Stock
    bounds: Integers  # of each cell in the stock: its start, its first word outside the target, its end
    totals: Reals  # each cell's weight inside and outside the target
    by_loss: Integers  # the cells of each depth, the worst first
    inside: Reals  # by cell, then column: the weight inside the target where the column holds
    outside: Reals
    cell_reach: Reals
    floors: Reals  # the least that each cell can lose with a last column
    loss: Reals  # by depth, then column: the loss with that column added
    reach: Reals
    mass: Reals
    live: Integers  # by depth, then block: a bit for each column that may still be added
    blocks: Integers  # by depth: the blocks with such columns
    moves: Integers  # by depth: the columns to add next
    later: Reals  # by depth, then move: the greatest reach and mass among the columns that are live after it
    losses: Reals  # at each depth
    path: Integers
    chosen: Integers
    lanes: int


def new_screening(size: int, words: int, columns: int) -> Screening:
    cells, lanes = max(2, 1 << size - 1), lane_count(columns)
    return Screening(
        new_stock(words * (2 + sum(min(64, 1 << depth) for depth in range(size - 1)))),
        np.empty((cells, 3), np.int64),
        np.empty((cells, 2)),
        np.empty(cells, np.int64),
        aligned(cells * lanes, np.float64),
        aligned(cells * lanes, np.float64),
        aligned(cells * lanes, np.float64),
        aligned(cells * lanes, np.float64),
        aligned(size * lanes, np.float64),
        aligned(size * lanes, np.float64),
        aligned(size * lanes, np.float64),
        np.empty((size, lanes // WIDTH), np.int64),
        np.empty((size, lanes // WIDTH + 1), np.int64),
        np.empty((size, lanes + 1), np.int64),
        np.empty((size, lanes, 2)),
        np.empty(size),
        np.zeros((size, 7), np.int64),
        np.empty(size, np.int64),
        lanes,
    )


@inlined
def _loss_when_cut(inside: Lanes, outside: Lanes, all_inside: float, all_outside: float) -> Lanes:
    return least(inside, outside) + least(all_inside - inside, all_outside - outside)


@inlined
def _add_cell(room: Screening, depth: int, bounds: tuple[int, int, int], inside: float, outside: float) -> int:
    """Keep a cell if it is mixed, and give its number, or else 0."""
    if min(inside, outside) <= 0:
        return 0
    cell = place = (1 << depth) + room.path[at(depth), CELLS]
    room.path[at(depth), CELLS] += 1
    room.bounds[at(cell), 0], room.bounds[at(cell), 1], room.bounds[at(cell), 2] = bounds
    room.totals[at(cell), 0], room.totals[at(cell), 1] = inside, outside
    while place > 1 << depth:
        other = room.by_loss[at(place - 1)]
        if min(room.totals[at(other), 0], room.totals[at(other), 1]) >= min(inside, outside):
            break
        room.by_loss[at(place)], place = other, place - 1
    room.by_loss[at(place)] = cell
    return cell


@inlined
def _rate(room: Screening, depth: int, cell: int, block: int, inside: Lanes, outside: Lanes) -> None:
    """Add one cell's part to the losses and reaches of a block."""
    p, n = room.totals[at(cell), 0], room.totals[at(cell), 1]
    reach = (inside * (n - outside) + outside * (p - inside)) * ((1 + 1e-12) / max(p, n))
    in_cell, at_depth = cell * room.lanes + block * WIDTH, depth * room.lanes + block * WIDTH
    store(room.inside, in_cell, inside)
    store(room.outside, in_cell, outside)
    store(room.cell_reach, in_cell, reach)
    store(room.reach, at_depth, load(room.reach, at_depth) + reach)
    store(room.mass, at_depth, load(room.mass, at_depth) + least(inside + outside, p + n - inside - outside))
    store(room.loss, at_depth, load(room.loss, at_depth) + _loss_when_cut(inside, outside, p, n))


@inlined
def _clear(room: Screening, depth: int) -> None:
    room.path[at(depth), CELLS] = 0
    for block in room.blocks[at(depth), : room.path[at(depth), BLOCKS]]:
        store(room.loss, depth * room.lanes + block * WIDTH, spread(0.0))
        store(room.reach, depth * room.lanes + block * WIDTH, spread(0.0))
        store(room.mass, depth * room.lanes + block * WIDTH, spread(0.0))


@inlined
def open_root(rows: Rows, room: Screening) -> float:
    inside, outside = stock_all(rows, room.stock)
    room.path[0, TOP], room.path[0, BLOCKS] = rows.words, block_count(rows)
    for block in range(block_count(rows)):
        room.blocks[0, block], room.live[0, block] = block, real_lanes(rows, block)
    _clear(room, 0)
    cell = _add_cell(room, 0, (0, rows.inside, rows.words), inside, outside)
    for block in range(block_count(rows)):
        weight_inside = weigh(rows, room.stock, 0, rows.inside, block)
        _rate(room, 0, cell, block, weight_inside, weigh(rows, room.stock, rows.inside, rows.words, block))
    return min(inside, outside)


@inlined
def _narrow_cell(rows: Rows, room: Screening, cell: int, literal: int, top: int) -> tuple[int, int, int]:
    middle = narrow(rows, room.stock, room.bounds[at(cell), 0], room.bounds[at(cell), 1], literal, top)
    return top, middle, narrow(rows, room.stock, room.bounds[at(cell), 1], room.bounds[at(cell), 2], literal, middle)


@inlined
def cut(rows: Rows, room: Screening, depth: int, column: int) -> int:
    """Make the next depth's cells. Only the shorter half of a cell is weighed; the other is what is left."""
    _clear(room, depth + 1)
    blocks = room.blocks[at(depth + 1), : room.path[at(depth + 1), BLOCKS]]
    top, work = room.path[at(depth), TOP], 0
    for cell in range(1 << depth, (1 << depth) + room.path[at(depth), CELLS]):
        p, n = room.inside[at(cell * room.lanes + column)], room.outside[at(cell * room.lanes + column)]
        rest_p, rest_n = room.totals[at(cell), 0] - p, room.totals[at(cell), 1] - n
        if min(p, n) + min(rest_p, rest_n) <= 0:
            continue
        short = _narrow_cell(rows, room, cell, 2 * column, top)
        long = _narrow_cell(rows, room, cell, 2 * column + 1, short[2])
        top = long[2]
        weighed, other = _add_cell(room, depth + 1, short, p, n), _add_cell(room, depth + 1, long, rest_p, rest_n)
        if short[2] - short[0] > long[2] - long[0]:
            short, weighed, other = long, other, weighed
        for block in blocks:
            inside = weigh(rows, room.stock, short[0], short[1], block)
            outside = weigh(rows, room.stock, short[1], short[2], block)
            if weighed:
                _rate(room, depth + 1, weighed, block, inside, outside)
            if other:
                place = cell * room.lanes + block * WIDTH
                inside, outside = load(room.inside, place) - inside, load(room.outside, place) - outside
                _rate(room, depth + 1, other, block, inside, outside)
        entries = room.bounds[at(cell), 2] - room.bounds[at(cell), 0]
        work += 60 + 4 * entries + len(blocks) * (short[2] - short[0] + 20)
    room.path[at(depth + 1), TOP] = top
    return work


@inlined
def _halves(room: Screening, cell: int, column: int) -> Halves:
    p, n = room.inside[at(cell * room.lanes + column)], room.outside[at(cell * room.lanes + column)]
    return p, n, room.totals[at(cell), 0] - p, room.totals[at(cell), 1] - n


@inlined
def _loss_of_quarters(
    inside: Lanes, outside: Lanes, first_inside: Lanes, first_outside: Lanes, halves: Halves
) -> Lanes:
    """A cell's loss with two columns, from the weights of the second in all of it and in its first half."""
    first = _loss_when_cut(first_inside, first_outside, halves[0], halves[1])
    return first + _loss_when_cut(inside - first_inside, outside - first_outside, halves[2], halves[3])


@inlined
def _floor_of_quarters(inside: Lanes, outside: Lanes, halves: Halves) -> Lanes:
    """The least that this can be. It is concave in the first half's inside less its outside, so least at an end."""
    high = _loss_of_quarters(inside, outside, least(inside, halves[0]), excess(outside, spread(halves[3])), halves)
    low = _loss_of_quarters(inside, outside, excess(inside, spread(halves[2])), least(outside, halves[1]), halves)
    return least(high, low)


@inlined
def cut_last(rows: Rows, room: Screening, depth: int, column: int, limit: float) -> int:
    """Leave live only the last columns that are within the limit.

    Each starts with a floor under its loss in each cell, which takes no look at the rows. Cell by cell, the worst
    first, the true loss takes the place of that, and a block is dropped once all its columns are past the limit.
    """
    cells = room.by_loss[1 << depth : (1 << depth) + room.path[at(depth), CELLS]]
    blocks, live, count = room.blocks[at(depth + 1)], room.live[at(depth + 1)], room.path[at(depth + 1), BLOCKS]
    sums, kept, work = (depth + 1) * room.lanes, 0, 0
    for block in blocks[:count]:
        loss = spread(0.0)
        for cell in cells:
            place = cell * room.lanes + block * WIDTH
            if room.bounds[at(cell), 2] - room.bounds[at(cell), 0] > _WORTH_A_FLOOR:
                floor = _floor_of_quarters(
                    load(room.inside, place), load(room.outside, place), _halves(room, cell, column)
                )
                work += 8
            else:
                left = (
                    min(room.totals[at(cell), 0], room.totals[at(cell), 1])
                    - room.cell_reach[at(cell * room.lanes + column)]
                )
                floor = excess(spread(left), load(room.cell_reach, place))
            store(room.floors, place, floor)
            loss = loss + floor
        store(room.loss, sums + block * WIDTH, loss)
        live[at(block)] &= at_most(loss, limit)
        blocks[at(kept)] = block
        kept += live[at(block)] != 0
    work += count * (4 + 3 * len(cells))
    for cell in cells:
        if not kept:
            break
        halves = p, n, rest_p, rest_n = _halves(room, cell, column)
        if min(p, n) + min(rest_p, rest_n) <= 0:
            continue
        negated = p + n > rest_p + rest_n
        if negated:
            halves = rest_p, rest_n, p, n
        start, middle, end = _narrow_cell(rows, room, cell, 2 * column + negated, room.path[at(depth), TOP])
        work += 30 + 2 * (room.bounds[at(cell), 2] - room.bounds[at(cell), 0]) + kept * (end - start + 12)
        count, kept = kept, 0
        for block in blocks[:count]:
            place = cell * room.lanes + block * WIDTH
            inside, outside = weigh(rows, room.stock, start, middle, block), weigh(rows, room.stock, middle, end, block)
            true = _loss_of_quarters(load(room.inside, place), load(room.outside, place), inside, outside, halves)
            loss = load(room.loss, sums + block * WIDTH) + (true - load(room.floors, place))
            store(room.loss, sums + block * WIDTH, loss)
            live[at(block)] &= at_most(loss, limit)
            blocks[at(kept)] = block
            kept += live[at(block)] != 0
    room.path[at(depth + 1), BLOCKS] = kept
    return work
