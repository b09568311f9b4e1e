"""Shrinks all the rows to the cells of a few columns, so that filling shapes over those columns takes microseconds."""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import NO_BITS, ONE, Integers, Reals, at, popcount
from symbolic_models.base.kernels import inlined, step
from symbolic_models.search.filling import Scope
from symbolic_models.search.findings import Bar
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.regions import Rows, aligned, column_start
from symbolic_models.search.shapes import Shapes
from symbolic_models.search.walks import Walk, spend

MOST_COLUMNS = WIDTH
CELL_WORDS = 2 << MOST_COLUMNS


class Cells(NamedTuple):
    weights: Reals  # inside and outside the target, by cell; bit i of a cell's number is the value of column i
    masks: Words  # scratch for the parts of one word
    numbers: Integers
    bits: Words
    present: Words
    weight: Reals


def new_cells() -> Cells:
    return Cells(
        np.empty((2, 1 << MOST_COLUMNS)),
        np.empty(132, np.uint64),
        np.empty(132, np.int64),
        aligned(CELL_WORDS * WIDTH, np.uint64),
        np.empty(CELL_WORDS, np.uint64),
        np.empty(CELL_WORDS),
    )


@inlined
def _weigh_cells(rows: Rows, columns: Integers, room: Cells) -> int:
    room.weights[:, : 1 << len(columns)] = 0.0
    work = 0
    for word in range(rows.words):
        room.masks[0], room.numbers[0] = rows.present[word], 0
        start, end = 0, 1
        for place, column in enumerate(columns):
            holds, top = rows.bits[at(column_start(rows, column) + word * WIDTH)], 66 - start
            for part in range(start, end):
                mask, number = room.masks[at(part)], room.numbers[at(part)]
                room.masks[at(top)], room.numbers[at(top)] = mask & holds, number | 1 << place
                top += mask & holds != NO_BITS
                room.masks[at(top)], room.numbers[at(top)] = mask & ~holds, number
                top += mask & ~holds != NO_BITS
            start, end = 66 - start, top
        side = 1 if word >= rows.inside else 0
        for part in range(start, end):
            room.weights[side, at(room.numbers[at(part)])] += popcount(room.masks[at(part)]) * rows.weight[word]
        work += 10 * (end - start + len(columns))
    return work


@inlined
def _must_repeat(room: Cells, columns: int, slack: float) -> int:
    """How many columns must occur both plain and negated, because either way alone would lose too much."""
    count, inside, outside = 0, room.weights[0], room.weights[1]
    for place in range(columns):
        rising = falling = 0.0
        for cell in range(1 << columns):
            if not cell >> place & 1:
                other = at(cell | 1 << place)
                rising += min(inside[cell] - min(inside[cell], outside[cell]), max(0.0, outside[other] - inside[other]))
                falling += min(
                    outside[cell] - min(inside[cell], outside[cell]), max(0.0, inside[other] - outside[other])
                )
        count += min(rising, falling) > slack
    return count


@step
def cells_of(rows: Rows, columns: Integers, shapes: Shapes, bar: Bar, room: Cells, walk: Walk) -> Scope:
    """Each cell is one row, which weighs what its heavier side has beyond its lighter one.

    The scope has no rows if it is plain that no formula over these columns is within the limit.
    """
    cells, depth = 1 << len(columns), shapes.size + 1
    spend(walk, depth, _weigh_cells(rows, columns, room) + cells * 4 * len(columns))
    # Rounded weights cannot tell which side is heavier, so both sides stay, and a leaf may help either.
    doubt = 1.0 if len(bar.extension) else 0.0
    lost = unavoidable = 0.0
    for cell in range(cells):
        both = max(0.0, min(room.weights[0, cell], room.weights[1, cell]) - doubt)
        room.weights[0, cell] -= both
        room.weights[1, cell] -= both
        lost += both
        unavoidable += both + min(room.weights[0, cell], room.weights[1, cell])
    hopeless = not shapes.xor and len(columns) + _must_repeat(room, len(columns), bar.limit - unavoidable) > shapes.size

    # Cells that no formula can afford to lose need no weights of their own, and share words.
    heaviest, words, inside = max(1.0, bar.limit - lost + 1), 0, 0
    for side in range(0 if hopeless else 2):
        inside, shared, shared_bit = words, 0, NO_BITS
        for cell in range(cells):
            weight = min(room.weights[side, cell], heaviest)
            if weight <= 0:
                continue
            word, bit = shared, shared_bit
            if weight < heaviest or not shared_bit:
                word, bit, words = words, ONE, words + 1
                room.bits[word * WIDTH : words * WIDTH] = NO_BITS
                room.present[word], room.weight[word] = NO_BITS, weight
            if weight == heaviest:
                shared, shared_bit = word, bit << ONE
            room.present[word] |= bit
            for place in range(len(columns)):
                room.bits[at(word * WIDTH + place)] |= bit * np.uint64(cell >> place & 1)
    shrunk = Rows(room.bits, room.present, room.weight, words, inside, len(columns))
    return Scope(shrunk, columns, cells - 1, lost, heaviest, depth)
