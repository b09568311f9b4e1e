"""What a kernel does with a formula within the limit: keep it for an exact verdict, or pass over a tie."""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import Integers, Reals
from symbolic_models.base.kernels import step
from symbolic_models.search.programs import XOR, evaluate
from symbolic_models.search.regions import Rows
from symbolic_models.search.walks import ALLOWED, Walk, spend


class Bar(NamedTuple):
    """What a formula must do to be of interest. Losses are whole numbers."""

    limit: float  # the greatest loss of interest
    tie: float  # the loss of the best formula so far
    gaps: Reals  # by how much, at least, every formula of each smaller size misses the limit
    order: Integers  # a tie must come before this, as in `Entry`
    ranks: Integers  # as in `Layout`
    extension: Words  # of the best formula so far, where rounded losses cannot tell a tie; else empty
    every_tie: bool


class Findings(NamedTuple):
    programs: Integers  # the first line is for the best tie, and the last is scratch
    counts: Integers  # whether there is such a tie, and the other programs
    orders: Integers  # of the best tie, and scratch
    values: Words
    first: Integers


def new_findings(bar: Bar, size: int, room: int) -> Findings:
    length = 2 * size - 1
    return Findings(
        np.empty((room + 2, length), np.int64),
        np.zeros(2, np.int64),
        np.array([bar.order, bar.order]),
        np.empty((length, len(bar.extension)), np.uint64),
        np.empty(length, np.int64),
    )


@step
def _comes_first(bar: Bar, found: Findings, tangle: int) -> bool:
    best, order, program = found.orders[0], found.orders[1], found.programs[-1]
    order[0], order[-2], order[-1], leaves = 0, tangle, 0, 0
    for literal in program:
        order[-1] += literal == XOR
        if literal >= 0:
            order[0] += bar.ranks[literal, 0]
            place = leaves = leaves + 1
            while place > 1 and order[place - 1] > bar.ranks[literal, 1]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = bar.ranks[literal, 1]
    place = 0
    while place < len(order) - 1 and order[place] == best[place]:
        place += 1
    if order[place] >= best[place]:
        return False
    for place in range(len(order)):
        best[place] = order[place]
    return True


@step
def consider(rows: Rows, bar: Bar, found: Findings, walk: Walk, depth: int, loss: float, tangle: int) -> None:
    """Judge the program in the scratch line. A sure improvement halts the walk, as does running out of room."""
    program, rounded = found.programs[-1], len(bar.extension) > 0
    spend(walk, depth, 100 + len(program) * len(bar.extension))
    ties = loss == bar.tie
    if rounded:
        evaluate(rows, program, len(program), found.values, found.first)
        ties = True
        for word in range(rows.words):
            ties &= found.values[-1, word] == bar.extension[word]
    if ties and not bar.every_tie:
        if not _comes_first(bar, found, tangle):
            return
        line, found.counts[0] = 0, 1
    elif found.counts[1] < len(found.programs) - 2:
        found.counts[1] += 1
        line = found.counts[1]
    else:
        line = len(found.programs) - 1
    for place in range(len(program)):
        found.programs[line, place] = program[place]
    if line == len(found.programs) - 1 or not (ties or rounded):
        walk.meter[ALLOWED] = -1.0
