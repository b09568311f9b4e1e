"""Finds the sets of at most k columns on which any formula at all could be within the limit.

A set cuts the rows into cells. Every formula over it loses the lighter side of each cell, so only the few sets
whose loss is within the limit need their shapes filled.

Most sets are never visited. Take a cell with weight p inside the target and n outside, and count the pairs of a
row inside and a row outside. If more columns tell a share s of those pairs apart, the cell still loses at least
(1 - s) min(p, n): the pairs left in a part weigh p'n' <= min(p', n') max(p, n). Shares add up at most, so each
column has a *reach*, the sum of s min(p, n) over the cells, and no columns together lower the loss by more than
the sum of their reaches. Of r more columns, one must therefore reach 1/r of the way to the limit.

A column also has a *mass*, the sum of the weights on its lighter side in each cell. Without the column a formula
is the same on the heavier sides, so whatever else is added, the column lowers the loss by at most its mass.
"""

import numpy as np

from symbolic_models.base.kernel_bits import at, lowest_bit
from symbolic_models.base.kernels import inlined, spliced
from symbolic_models.search.cells import Cells, cells_of
from symbolic_models.search.cutting import BLOCKS, MOVE, MOVES, PASSED, STRIDE, Screening, cut, cut_last, open_root
from symbolic_models.search.filling import Filling, fill
from symbolic_models.search.findings import Bar, Findings
from symbolic_models.search.lanes import WIDTH, at_most, load
from symbolic_models.search.regions import Rows, block_count
from symbolic_models.search.shapes import Shapes
from symbolic_models.search.walks import Walk, branches, halted, spend


@inlined
def _keep_live(room: Screening, depth: int, column: int, move: int, others: int, limit: float) -> int:
    """Pass on the columns that can bring the loss to the limit, together with this one and a number of others."""
    place, later = depth * room.lanes, room.later[at(depth), at(move)]
    least_reach = room.losses[at(depth)] - limit - room.reach[at(place + column)] - others * later[0]
    least_mass = room.loss[at(place + column)] - limit - others * later[1]
    most_loss = limit + room.mass[at(place + column)] + others * later[1]
    count = 0
    for block in room.blocks[at(depth), : room.path[at(depth), BLOCKS]]:
        lanes = place + block * WIDTH
        live = room.live[at(depth), at(block)] & at_most(least_reach, load(room.reach, lanes))
        live &= at_most(least_mass, load(room.mass, lanes)) & at_most(load(room.loss, lanes), most_loss)
        room.live[at(depth + 1), at(block)], room.blocks[at(depth + 1), at(count)] = live, block
        count += live != 0
    room.path[at(depth + 1), BLOCKS] = count
    return count


@inlined
def _list_moves(room: Screening, walk: Walk, depth: int, least_reach: float) -> None:
    """A set that can be within the limit has a column of at least this reach, so only those are added next."""
    moves, count, most_reach, most_mass = room.moves[at(depth)], 0, 0.0, 0.0
    reach, mass = room.reach[depth * room.lanes :], room.mass[depth * room.lanes :]
    for block in room.blocks[at(depth), : room.path[at(depth), BLOCKS]]:
        live = room.live[at(depth), at(block)]
        while live:
            column = moves[at(count)] = block * WIDTH + lowest_bit(live)
            enough = not reach[at(column)] < least_reach
            most_reach = max(most_reach, 0.0 if enough else reach[at(column)])
            most_mass = max(most_mass, 0.0 if enough else mass[at(column)])
            count += enough
            live &= live - 1
    for move in range(count - 1, -1, -1):
        room.later[at(depth), at(move), 0], room.later[at(depth), at(move), 1] = most_reach, most_mass
        most_reach, most_mass = max(most_reach, reach[at(moves[at(move)])]), max(most_mass, mass[at(moves[at(move)])])
    here = room.path[at(depth)]
    here[MOVES], here[PASSED] = count, 0
    here[MOVE], here[STRIDE] = branches(walk, depth, count)


@spliced
def screen(
    rows: Rows, shapes: Shapes, bar: Bar, room: Screening, cells: Cells, filling: Filling, found: Findings, walk: Walk
) -> None:
    limit = bar.limit * (1 + 1e-12) + 0.25  # true losses are whole, but bounds carry rounding errors
    room.losses[0] = open_root(rows, room)
    _list_moves(room, walk, 0, (room.losses[0] - limit) / shapes.size)
    spend(walk, 0, (rows.words + 20) * (block_count(rows) + 2))
    depth = 0
    while depth >= 0 and not halted(walk):
        here = room.path[at(depth)]
        move = here[MOVE]
        if move >= here[MOVES]:
            depth -= 1
            continue
        for passed in room.moves[at(depth), here[PASSED] : move + 1]:  # the sets with these have had their turn
            room.live[at(depth), at(passed >> 3)] &= ~(1 << (passed & 7))
        here[MOVE], here[PASSED] = move + here[STRIDE], move + 1
        column = room.chosen[at(depth)] = room.moves[at(depth), at(move)]
        loss, left = room.loss[at(depth * room.lanes + column)], shapes.size - depth - 1
        if loss <= limit and (depth >= walk.split or walk.share == 0):
            walk.stands_for[shapes.size + 1] = walk.stands_for[at(depth + 1)]
            scope = cells_of(rows, room.chosen[: depth + 1], shapes, bar, cells, walk)
            if scope.rows.words:
                fill(rows, scope, shapes, bar, filling, found, walk)
        if not left:
            continue
        work = 30 + 3 * here[BLOCKS]
        if _keep_live(room, depth, column, move, left - 1, limit):
            work += cut(rows, room, depth, column) if left > 1 else cut_last(rows, room, depth, column, limit)
        spend(walk, depth + 1, work)
        if room.path[at(depth + 1), BLOCKS]:
            depth += 1
            room.losses[at(depth)] = loss
            _list_moves(room, walk, depth, (loss - limit) / left if left > 1 else -np.inf)
