"""Finds good formulas quickly, with no proof: each formula in the archive offers it all of its neighbours.

A node of a formula *decides* the rows where flipping it flips the whole. Any change at that node flips some of
those rows, so two tallies of them rate every neighbour there: the node dropped, replaced by a literal, or joined
with one. A node is also joined with a longer term, which is grown a literal at a time as rule learners do.
"""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.bits import Words
from symbolic_models.base.kernel_bits import ALL_BITS, NO_BITS, Integers, Reals, at, lowest_bit
from symbolic_models.base.kernels import inlined, lean_kernel, spliced, step
from symbolic_models.search.archive import FP, FRESH, SCORE, TP, Archive, admit, score_to_beat
from symbolic_models.search.lanes import WIDTH, at_most, load
from symbolic_models.search.programs import AND, OR, XOR, evaluate
from symbolic_models.search.regions import Rows, block_count, column_start, real_lanes
from symbolic_models.search.tallies import Tallying, add_tally, new_tally, new_tallying

_LONGEST_TERM = 6
_PICKS = 3  # neighbours taken from one tally, so that near copies do not crowd the archive


class Climbing(NamedTuple):
    tallying: Tallying
    program: Integers  # the formula whose neighbours are sought
    draft: Integers  # a neighbour
    values: Words  # of each node
    decided: Words
    first: Integers
    parent: Integers
    masks: Words  # the rows to flip, and scratch
    changes: Reals  # tallies of what flipping does to hits and false alarms: where a node is false, true, and scratch
    offers: Reals  # a score and a literal each
    work: Reals
    xor: bool


def new_climbing(rows: Rows, longest: int, xor: bool) -> Climbing:
    length = 2 * longest + 1
    return Climbing(
        new_tallying(rows),
        np.empty(length, np.int64),
        np.empty(length, np.int64),
        np.empty((length, rows.words), np.uint64),
        np.empty((length, rows.words), np.uint64),
        np.empty(length, np.int64),
        np.empty(length, np.int64),
        np.empty((2, rows.words), np.uint64),
        np.array([new_tally(rows)] * 3),
        np.empty((2 * rows.columns, 2)),
        np.zeros(1),
        xor,
    )


@step
def _tally_flips(rows: Rows, room: Climbing, whole: Words, change: Reals) -> None:
    """Flipping gains the rows that the whole formula leaves out, and loses those that it holds."""
    change[:] = 0.0
    for held in range(2):
        flip, some = NO_BITS if held else ALL_BITS, NO_BITS
        for word in range(rows.words):
            room.masks[1, word] = room.masks[0, word] & (whole[word] ^ flip)
            some |= room.masks[1, word]
        if some:
            room.work[0] += 100 + add_tally(rows, room.tallying, room.masks[1], 1.0 - 2 * held, change)


@inlined
def _after(change: Reals, side: int, literal: int) -> float:
    return change[side, -1] - change[side, at(literal >> 1)] if literal & 1 else change[side, at(literal >> 1)]


@step
def _offer_literals(
    rows: Rows, archive: Archive, room: Climbing, change: Reals, tp: float, fp: float, size: int, hole: int, negate: int
) -> None:
    """Put the best literals in the draft's hole. The rows where a literal holds are the ones that flip."""
    positives, bar, count = room.tallying.overall[0, -1], score_to_beat(archive, size), 0
    for block in range(block_count(rows)):
        gain = load(change[0], block * WIDTH) - bar * load(change[1], block * WIDTH)
        for negated in range(2):
            passing = ~at_most(gain, bar * (positives + fp) - tp) & real_lanes(rows, block)
            while passing:
                literal = 2 * (block * WIDTH + lowest_bit(passing)) + negated
                score = (tp + _after(change, 0, literal)) / (positives + fp + _after(change, 1, literal))
                room.offers[at(count), 0], room.offers[at(count), 1] = score, literal
                count, passing = count + 1, passing & (passing - 1)
            gain = change[0, -1] - bar * change[1, -1] - gain
    picks = _PICKS if size > 1 else count
    for _ in range(min(count, picks + 8 + 32 * len(archive.avoided))):
        best = 0
        for offer in range(count):
            best = offer if room.offers[offer, 0] > room.offers[at(best), 0] else best
        score, literal = room.offers[best, 0], int(room.offers[best, 1])
        room.work[0] += 60 + 3 * count + len(archive.avoided) * size * rows.words
        if not picks or score <= score_to_beat(archive, size):
            break
        room.offers[best, 0], room.draft[hole] = 0.0, literal ^ negate
        hits, alarms = tp + _after(change, 0, literal), fp + _after(change, 1, literal)
        picks -= admit(rows, archive, room.draft, size, score, hits, alarms)


@inlined
def _copy(room: Climbing, start: int, end: int, top: int) -> int:
    for node in range(start, end):
        room.draft[at(top + node - start)] = room.program[at(node)]
    return top + end - start


@step
def _most_promising(rows: Rows, change: Reals, score: float) -> int:
    """The literal that best keeps the flips that help and leaves those that harm, or -1."""
    sign = 1.0 if change[0, -1] + change[1, -1] > 0 else -1.0
    helping, harming = (0, 1) if sign > 0 else (1, 0)
    prices = sign, sign * score
    all_good, all_bad = change[helping, -1] * prices[helping], change[harming, -1] * prices[harming]
    best, best_merit = -1, 0.0
    for literal in range(2 * rows.columns if min(all_good, all_bad) > 0 else 0):
        good = _after(change, helping, literal) * prices[helping]
        bad = _after(change, harming, literal) * prices[harming]
        merit = good * (good * all_bad - bad * all_good)  # the good that is kept, times the gain in purity
        if merit > best_merit * (good + bad) > -1 and good + bad > 0:
            best, best_merit = literal, merit / (good + bad)
    return best


@step
def _join_terms(
    rows: Rows, archive: Archive, room: Climbing, whole: Words, node: int, size: int, value: int, tp: float, fp: float
) -> None:
    """Offer `node or term` to flip rows where it is false, and `node and not term` where it is true."""
    change, top = room.changes[value], _copy(room, 0, node + 1, 0)
    inner, outer = (OR, AND) if value else (AND, OR)
    for grown in range(1, min(_LONGEST_TERM, len(archive.facts) - 1 - size) + 1):
        end = top + 1
        if grown > 1:
            room.draft[end], end = inner, end + 1
        if size:
            room.draft[end] = outer
            _copy(room, node + 1, 2 * size - 1, end + 1)
        _offer_literals(rows, archive, room, change, tp, fp, size + grown, top, value)
        if size + grown + 1 == len(archive.facts):
            break
        literal = _most_promising(rows, change, max(tp / (room.tallying.overall[0, -1] + fp), 0.1 if size else 0.5))
        room.work[0] += 10 * rows.columns + 2 * rows.words
        if literal < 0:
            break
        room.draft[top], top = literal ^ value, end
        base, flip = column_start(rows, literal >> 1), ALL_BITS if literal & 1 else NO_BITS
        for word in range(rows.words):
            room.masks[0, word] &= rows.bits[at(base + word * WIDTH)] ^ flip
        change = room.changes[2]
        _tally_flips(rows, room, whole, change)


@inlined
def _find_decided(rows: Rows, room: Climbing, root: int) -> None:
    for word in range(rows.words):
        room.decided[root, word] = rows.present[word]
    room.parent[root] = -1
    for node in range(root, -1, -1):
        code = room.program[node]
        if code < 0:
            left, right = room.first[node - 1] - 1, node - 1
            for operand, other in ((left, right), (right, left)):
                room.parent[operand] = node
                flip, always = ALL_BITS if code == OR else NO_BITS, ALL_BITS if code == XOR else NO_BITS
                for word in range(rows.words):
                    room.decided[operand, word] = room.decided[node, word] & (room.values[other, word] ^ flip | always)


@spliced
def _offer_neighbours(rows: Rows, archive: Archive, room: Climbing, size: int, tp: float, fp: float) -> None:
    length, changes, positives = 2 * size - 1, room.changes, room.tallying.overall[0, -1]
    evaluate(rows, room.program, length, room.values, room.first)
    _find_decided(rows, room, length - 1)
    room.work[0] += 4 * length * rows.words
    for node in range(length):
        start, parent = room.first[node], room.parent[node]
        above, rest = room.program[parent] if parent >= 0 else 0, size - (node - start + 2) // 2
        for value in range(2):
            flip = NO_BITS if value else ALL_BITS
            for word in range(rows.words):
                room.masks[0, word] = room.decided[node, word] & (room.values[node, word] ^ flip)
            _tally_flips(rows, room, room.values[length - 1], changes[value])
            if above != (AND if value else OR):  # or else the parent has the same neighbours
                _join_terms(rows, archive, room, room.values[length - 1], node, size, value, tp, fp)

        if parent >= 0:
            value = int(above != AND)
            _copy(room, parent + 1, length, _copy(room, node + 1, parent, _copy(room, 0, start, 0)))
            hits, alarms = tp + changes[value, 0, -1], fp + changes[value, 1, -1]
            admit(rows, archive, room.draft, rest, hits / (positives + alarms), hits, alarms)

        _combine(changes, -1.0)
        _copy(room, node + 1, length, _copy(room, 0, start, 0) + 1)
        _offer_literals(
            rows, archive, room, changes[2], tp + changes[1, 0, -1], fp + changes[1, 1, -1], rest + 1, start, 0
        )

        if room.xor and size + 1 < len(archive.facts):
            _combine(changes, 1.0)
            room.draft[node + 2] = XOR
            _copy(room, node + 1, length, _copy(room, 0, node + 1, 0) + 2)
            _offer_literals(rows, archive, room, changes[2], tp, fp, size + 1, node + 1, 0)


@inlined
def _combine(changes: Reals, sign: float) -> None:
    for side in range(2):
        for column in range(changes.shape[2]):
            changes[2, side, column] = changes[0, side, column] + sign * changes[1, side, column]


@spliced
def _start(rows: Rows, archive: Archive, room: Climbing, seeds: Integers) -> None:
    """Admit the seeds, each a size and a program, and the terms that grow from either constant."""
    positives, negatives, whole = room.tallying.overall[0, -1], room.tallying.overall[1, -1], room.values[-1]
    for seed in range(len(seeds)):
        size = seeds[seed, 0]
        evaluate(rows, seeds[seed, 1:], 2 * size - 1, room.values, room.first)
        room.changes[0] = 0.0
        room.work[0] += add_tally(rows, room.tallying, room.values[2 * size - 2], 1.0, room.changes[0])
        tp, fp = room.changes[0, 0, -1], room.changes[0, 1, -1]
        admit(rows, archive, seeds[seed, 1:], size, tp / (positives + fp), tp, fp)
    for value in range(2):
        for word in range(rows.words):
            room.masks[0, word], whole[word] = rows.present[word], ALL_BITS if value else NO_BITS
        _tally_flips(rows, room, whole, room.changes[value])
        _join_terms(rows, archive, room, whole, -1, 0, value, value * positives, value * negatives)


@lean_kernel
def climb(rows: Rows, archive: Archive, room: Climbing, seeds: Integers, starting: bool, work: float) -> bool:
    """Go on until `room.work` has passed `work`, or return true where no formula has new neighbours."""
    if starting:
        _start(rows, archive, room, seeds)
    while room.work[0] <= work:
        size = best = 0
        for smallest in range(1, len(archive.facts)):
            facts = archive.facts[smallest]
            exact = False
            for place in range(len(facts)):
                exact |= facts[place, SCORE] >= 1
                if facts[place, FRESH] and (not size or facts[place, SCORE] > facts[best, SCORE]):
                    size, best = smallest, place
            room.work[0] += 2 * len(facts)
            if size or exact:
                break
        if not size:
            return True
        archive.facts[size, best, FRESH] = 0.0
        for node in range(2 * size - 1):
            room.program[node] = archive.programs[size, best, node]
        _offer_neighbours(rows, archive, room, size, archive.facts[size, best, TP], archive.facts[size, best, FP])
    return False
