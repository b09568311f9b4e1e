"""Finds every formula of k leaves whose loss is within a limit, by filling the leaves of each shape in turn.

One pass over the rows that reach a leaf rates every literal for it. A literal is passed over if
- the rows that it decides wrongly take the loss past the limit;
- it cannot matter enough. Putting a constant in its place gives a smaller formula, which misses the limit by a
  known gap, and which differs only on the rows where the literal helps;
- the same formula is reached in another order of its operands. Twin operands come in the order of their literals,
  except the closing leaves. These come by falling help, so the first of j does at least 1/j of what remains to do.
"""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import NO_BITS, Integers, Reals, at, lowest_bit, popcount
from symbolic_models.base.kernels import inlined, spliced, step
from symbolic_models.search import shapes as field
from symbolic_models.search.findings import Bar, Findings, consider
from symbolic_models.search.lanes import WIDTH, at_most, load, spread, store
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
from symbolic_models.search.shapes import Shapes
from symbolic_models.search.walks import Walk, branches, halted, spend

_NODE, _LITERAL, _USED, _MOVE, _MOVES, _STRIDE = range(6)


class Scope(NamedTuple):
    """The rows that formulas are filled on: all the rows themselves, or the cells of a few columns."""

    rows: Rows
    names: Integers  # each column's own number among all the columns
    required: int  # a bit for each column that a formula must use
    lost: float  # what every formula loses beyond these rows
    heaviest: float  # weights were cut down to this
    depth: int  # where the first leaf stands in the walk


class Filling(NamedTuple):
    stock: Stock
    merged: Words  # zero between uses
    bounds: Integers  # of each region in the stock: its start, its first word outside the target, its end
    totals: Reals  # each region's weight inside and outside the target
    inside: Reals  # by region, then column: the weight inside the target where the column holds
    outside: Reals
    path: Integers  # for each leaf
    losses: Reals  # before each leaf
    helps: Reals  # of each leaf: the weight inside where it holds, and the weight outside where it does not
    moves: Integers  # for each leaf: pairs of a role and a literal, each in one number
    lanes: int


def new_filling(shapes: Shapes, words: int, columns: int) -> Filling:
    regions, lanes, size = shapes.most_regions, lane_count(columns), shapes.size
    return Filling(
        new_stock((regions + 1) * words),
        np.zeros(words, np.uint64),
        np.empty((regions, 3), np.int64),
        np.empty((regions, 2)),
        aligned(regions * lanes, np.float64),
        aligned(regions * lanes, np.float64),
        np.empty((size, 6), np.int64),
        np.empty(size + 1),
        np.empty((size, 2)),
        np.empty((size, 2 * columns * shapes.most_roles), np.int64),
        lanes,
    )


@inlined
def _weights_where(room: Filling, region: int, literal: int) -> tuple[float, float]:
    place = at(region * room.lanes + (literal >> 1))
    if literal & 1:
        return room.totals[at(region), 0] - room.inside[place], room.totals[at(region), 1] - room.outside[place]
    return room.inside[place], room.outside[place]


@inlined
def _gather(rows: Rows, shapes: Shapes, room: Filling, kind: int, region: int) -> None:
    """List the rows that earlier leaves send to a region."""
    stock, feeds = room.stock, range(shapes.regions[at(kind), 0], shapes.regions[at(kind), 1])
    top = room.bounds[at(region), 0] = room.bounds[at(region - 1), 2]
    for side in range(2):
        start, total = top, 0.0
        for feed in feeds:
            source = shapes.feeds[at(feed), 0]
            literal = room.path[at(shapes.feeds[at(feed), 1]), _LITERAL] ^ shapes.feeds[at(feed), 2]
            total += _weights_where(room, source, literal)[side]
            end = narrow(rows, stock, room.bounds[at(source), side], room.bounds[at(source), side + 1], literal, top)
            if len(feeds) == 1:
                top = end
                break
            for entry in range(top, end):  # one entry for each word, however many leaves send rows from it
                word = stock.word[at(entry)]
                stock.word[at(top)] = word
                top += room.merged[at(word)] == NO_BITS
                room.merged[at(word)] |= stock.mask[at(entry)]
        if len(feeds) > 1:
            for entry in range(start, top):
                word = at(stock.word[at(entry)])
                stock.mask[at(entry)], room.merged[word] = room.merged[word], NO_BITS
        room.bounds[at(region), side + 1], room.totals[at(region), side] = top, total


@inlined
def _decided_wrongly(shapes: Shapes, role: int, region: int) -> tuple[float, float, float, float]:
    """1 for each kind of row that a leaf gets wrong: inside and outside where it holds, then where it does not."""
    fields = shapes.roles[at(role)]
    return (
        float(fields[field.TRUE_REJECTS] >> region & 1),
        float(fields[field.TRUE_ACCEPTS] >> region & 1),
        float(fields[field.FALSE_REJECTS] >> region & 1),
        float(fields[field.FALSE_ACCEPTS] >> region & 1),
    )


@inlined
def _list_moves(scope: Scope, shapes: Shapes, bar: Bar, room: Filling, leaf: int, role: int, count: int) -> int:
    """Add the literals that may take this role to the leaf's moves."""
    node, fields = shapes.nodes[at(room.path[at(leaf), _NODE])], shapes.roles[at(role)]
    first, regions = node[2], node[1] - node[0]
    slack = bar.limit - room.losses[at(leaf)]
    blind = float(fields[field.UNDER_XOR])  # there, any row may be the one that a leaf helps
    all_up = all_down = all_wrong = 0.0
    for region in range(regions):
        inside, outside = room.totals[at(first + region), 0], room.totals[at(first + region), 1]
        a, b, c, d = _decided_wrongly(shapes, role, region)
        all_up, all_down = all_up + inside + blind * outside, all_down + outside + blind * inside
        all_wrong += (a + c) * inside + (b + d) * outside

    least_up = min(bar.gaps[at(fields[field.SIZE_IF_FALSE])], scope.heaviest)
    least_down = min(bar.gaps[at(fields[field.SIZE_IF_TRUE])], scope.heaviest)
    most_up, most_down, closing = all_up, all_down, fields[field.CLOSING]
    if closing > 0:
        least_up = max(least_up, (all_up - slack) / closing - 0.5)
        most_up = room.helps[at(leaf - 1), 0] if fields[field.CLOSING_GOES_ON] else most_up
    elif closing < 0:
        least_down = max(least_down, (all_down - slack) / -closing - 0.5)
        most_down = room.helps[at(leaf - 1), 1] if fields[field.CLOSING_GOES_ON] else most_down
    lowest = 0
    if fields[field.TWIN] >= 0:
        lowest = room.path[at(fields[field.TWIN]), _LITERAL]
        lowest = (lowest | 1) + 1 if fields[field.TWIN_IS_LEAF] else lowest
    unused = scope.required & ~room.path[at(leaf), _USED]
    allowed = unused if popcount(unused) == shapes.size - leaf else -1

    for block in range(lowest >> 4, block_count(scope.rows)):
        wrong = up = harm = spread(0.0)
        for region in range(regions):
            place = (first + region) * room.lanes + block * WIDTH
            inside, outside = load(room.inside, place), load(room.outside, place)
            a, b, c, d = _decided_wrongly(shapes, role, region)
            wrong_if_false = c * room.totals[at(first + region), 0] + d * room.totals[at(first + region), 1]
            wrong = wrong + (a - c) * inside + (b - d) * outside + wrong_if_false
            up, harm = up + inside + blind * outside, harm + outside + blind * inside
        for negated in range(2):
            down = all_down - harm
            passing = at_most(wrong, slack) & at_most(least_up, up) & at_most(least_down, down)
            passing &= at_most(up, most_up) & at_most(down, most_down) & allowed & real_lanes(scope.rows, block)
            while passing:
                literal = (block * WIDTH + lowest_bit(passing)) * 2 + negated
                room.moves[at(leaf), at(count)] = role << 32 | literal
                count += literal >= lowest
                passing &= passing - 1
            wrong, up, harm = all_wrong - wrong, all_up - up, down
    return count


@spliced
def _open_leaf(scope: Scope, shapes: Shapes, bar: Bar, room: Filling, walk: Walk, leaf: int) -> None:
    rows, node, blocks = scope.rows, shapes.nodes[at(room.path[at(leaf), _NODE])], block_count(scope.rows)
    work = 60
    for kind in range(node[0], node[1]):
        region = node[2] + kind - node[0]
        if leaf:
            _gather(rows, shapes, room, kind, region)
        start, middle, end = room.bounds[at(region), 0], room.bounds[at(region), 1], room.bounds[at(region), 2]
        for block in range(blocks):
            store(room.inside, region * room.lanes + block * WIDTH, weigh(rows, room.stock, start, middle, block))
            store(room.outside, region * room.lanes + block * WIDTH, weigh(rows, room.stock, middle, end, block))
        work += (end - start) * (blocks + 5) + (node[4] - node[3]) * (8 * blocks + 20)
    count = 0
    for role in range(node[3], node[4]):
        count = _list_moves(scope, shapes, bar, room, leaf, role, count)
    spend(walk, scope.depth + leaf, work + 2 * count)
    room.path[at(leaf), _MOVES] = count
    room.path[at(leaf), _MOVE], room.path[at(leaf), _STRIDE] = branches(walk, scope.depth + leaf, count)


@inlined
def _place(shapes: Shapes, room: Filling, leaf: int, role: int, literal: int) -> None:
    node, loss = shapes.nodes[at(room.path[at(leaf), _NODE])], room.losses[at(leaf)]
    for region in range(node[1] - node[0]):
        true_inside, true_outside = _weights_where(room, node[2] + region, literal)
        false_inside, false_outside = _weights_where(room, node[2] + region, literal ^ 1)
        a, b, c, d = _decided_wrongly(shapes, role, region)
        loss += a * true_inside + b * true_outside + c * false_inside + d * false_outside
        room.helps[at(leaf), 0], room.helps[at(leaf), 1] = true_inside, false_outside
    room.path[at(leaf), _LITERAL], room.losses[at(leaf + 1)] = literal, loss


@step
def fill(rows: Rows, scope: Scope, shapes: Shapes, bar: Bar, room: Filling, found: Findings, walk: Walk) -> None:
    room.totals[0, 0], room.totals[0, 1] = stock_all(scope.rows, room.stock)
    room.bounds[0, 0], room.bounds[0, 1], room.bounds[0, 2] = 0, scope.rows.inside, scope.rows.words
    room.path[0, _NODE], room.path[0, _USED], room.losses[0] = 0, 0, scope.lost
    leaf, fresh = 0, True
    while leaf >= 0 and not halted(walk):
        if fresh:
            _open_leaf(scope, shapes, bar, room, walk, leaf)
        here, fresh = room.path[at(leaf)], False
        if here[_MOVE] >= here[_MOVES]:
            leaf -= 1
            continue
        move = room.moves[at(leaf), at(here[_MOVE])]
        here[_MOVE] += here[_STRIDE]
        role, literal = move >> 32, move & 0xFFFF_FFFF
        _place(shapes, room, leaf, role, literal)
        following = shapes.roles[at(role), field.NEXT]
        if leaf + 1 < shapes.size:
            leaf, fresh = leaf + 1, True
            room.path[at(leaf), _NODE], room.path[at(leaf), _USED] = following, here[_USED] | 1 << (literal >> 1 & 7)
            continue
        for place, code in enumerate(shapes.templates[following]):
            if code >= 0:
                code = scope.names[room.path[code, _LITERAL] >> 1] * 2 + (room.path[code, _LITERAL] & 1)
            found.programs[-1, place] = code
        consider(rows, bar, found, walk, scope.depth + leaf + 1, room.losses[leaf + 1], shapes.tangles[following])
