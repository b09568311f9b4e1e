"""Finds the Duquenne–Guigues basis by LinCbO (Janoštík, Konečný and Krajča), relative to background knowledge.

The sets that are closed under the implications found so far are visited in lectic order. Each is an intent, or else
the premise of a new implication. In place of LinClosure's counters each implication watches one attribute that its
premise still lacks, as a clause does in a SAT solver, so nothing is copied or undone on the way back.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Words
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import NO_BITS, ONE, Integers, bit, first_lacking, holds, lowest_bit
from symbolic_models.base.kernels import inlined, lean_kernel, step
from symbolic_models.base.progress import progress
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.concepts.incidence import Bar, Positions, as_words, complete_intent, meet, reaches

_WORK_PER_CALL = 1 << 22
_CLOSED, _HOPELESS = -1, -2  # how a closure ends; any other value is the attribute that blocks it
_DEPTH, _FOUND, _WORK = range(3)  # the state between calls


class _Rules(NamedTuple):
    premises: Words
    closures: Words
    impossible: NDArray[np.bool_]  # no row has the premise
    first_watcher: Integers  # of each attribute
    next_watcher: Integers  # of each implication
    implied: Words
    excluded: Words
    outside: Words  # the attributes that no premise may have


class _Path(NamedTuple):
    at: Positions
    words: Words
    lengths: Integers
    sets: Words
    generators: Integers
    offers: NDArray[np.int32]  # at each depth, the attributes tried so far that may serve again, with their blockers
    sizes: Integers
    cursors: Integers


@dataclass(frozen=True, eq=False)
class Found:
    premises: Words
    closures: Words
    impossible: NDArray[np.bool_]
    work: int
    finished: bool


def find_implications(
    context: Context, min_support: int, max_premise: int | None = None, work: float = np.inf, among: int = -1
) -> Found:
    """The pseudo-intents that have this support and lie within `among`, with their closures.

    With `max_premise`, it gives instead implications with that many attributes at most, from which all such follow.
    It stops unfinished at the deadline, after this much work, or when no more implications fit.
    """
    incidence = context.incidence
    count, width = len(incidence.columns), incidence.rows.shape[1]
    room = limits.THEOREMS * 64 // max(64, width)
    premises, closures = np.empty((2, room, width), np.uint64)
    rules = _Rules(
        premises,
        closures,
        np.empty(room, bool),
        np.full(count + 1, -1, np.int64),
        np.empty(room, np.int64),
        *context.background,
        as_words(~among & ((1 << count) - 1), width),
    )
    # Level 0 stands above the empty set, which it reaches by a last attribute that stands for no condition.
    depth = incidence.depth + 2
    generators, sizes, cursors = np.zeros((3, depth), np.int64)
    offers = np.empty((depth, count, 2), np.int32)
    offers[0, :, 0], offers[0, :, 1], sizes[0] = np.arange(count)[::-1], _CLOSED, count
    path = _Path(*incidence.extents(depth), np.zeros((depth, width), np.uint64), generators, offers, sizes, cursors)
    state, scratch = np.zeros(3, np.int64), np.zeros((2, width), np.uint64)
    longest = -1 if max_premise is None else min(max_premise, count)
    bar, deadline = incidence.bar(min_support), current_deadline()
    while True:
        _search(incidence.rows, incidence.columns, bar, longest, rules, path, scratch, state)
        found, finished = int(state[_FOUND]), not state[_DEPTH]
        if finished or found == room or state[_WORK] > work or deadline.expired:
            return Found(premises[:found], closures[:found], rules.impossible[:found], int(state[_WORK]), finished)
        progress(f"finding theorems with a support of {min_support:,} or more")


@inlined
def _add(addition: Words, own: Words, pending: Words, outside: Words, floor: int) -> int:
    """Add attributes to a set, unless one comes before `floor`: then another branch has the result."""
    for part in range(len(own)):
        new = addition[part] & ~own[part]
        if new:
            if new & outside[part]:
                return _HOPELESS
            if 64 * part + lowest_bit(new) < floor:
                return 64 * part + lowest_bit(new)
            own[part] |= new
            pending[part] |= new
    return _CLOSED


@step
def _close(rules: _Rules, own: Words, pending: Words, floor: int, state: Integers) -> int:
    """Close a set under the background and the implications, given the attributes that are new in it."""
    part = 0
    while part < len(own):
        if not pending[part]:
            part += 1
            continue
        attribute = 64 * part + lowest_bit(pending[part])
        pending[part] &= pending[part] - ONE
        for part in range(len(own)):
            if rules.excluded[attribute, part] & own[part]:
                return _HOPELESS
        outcome = _add(rules.implied[attribute], own, pending, rules.outside, floor)
        previous, rule = -1, rules.first_watcher[attribute]
        while rule >= 0 and outcome == _CLOSED:
            state[_WORK] += len(own) + 4
            following, lacking = rules.next_watcher[rule], first_lacking(rules.premises[rule], own)
            if lacking >= 0:
                if previous < 0:
                    rules.first_watcher[attribute] = following
                else:
                    rules.next_watcher[previous] = following
                rules.next_watcher[rule], rules.first_watcher[lacking] = rules.first_watcher[lacking], rule
            elif rules.impossible[rule]:
                outcome = _HOPELESS
            else:
                previous, outcome = rule, _add(rules.closures[rule], own, pending, rules.outside, floor)
            rule = following
        if outcome != _CLOSED:
            return outcome
        part = 0
    return _CLOSED


@step
def _visit(
    rows: Words, columns: Words, longest: int, rules: _Rules, path: _Path, depth: int, scratch: Words, state: Integers
) -> int:
    """Close the set at this depth, and record an implication if that falls short of its intent."""
    own, generator, length = path.sets[depth], path.generators[depth], path.lengths[depth]
    pending, intent = scratch[0], scratch[1]
    floor = generator if depth > 1 and longest < 0 else 0
    for part in range(len(own)):
        own[part], pending[part] = path.sets[depth - 1, part], NO_BITS
    if depth > 1:
        own[generator >> 6] |= bit(generator)
        pending[generator >> 6] = bit(generator)
    outcome = _close(rules, own, pending, floor, state)
    if outcome != _CLOSED:
        return outcome
    for part in range(len(own)):
        intent[part] = own[part]
    state[_WORK] += length + 8 * len(own)
    if complete_intent(rows, columns, path.at[depth], path.words[depth], length, intent):
        rule = state[_FOUND]
        state[_FOUND] += 1
        for part in range(len(own)):
            rules.premises[rule, part] = own[part] if longest < 0 else NO_BITS
            rules.closures[rule, part] = intent[part]
        for level in range(2, depth + 1):
            rules.premises[rule, path.generators[level] >> 6] |= bit(path.generators[level])
        rules.impossible[rule] = length == 0
        # The generator leaves the set as soon as any attribute of the premise does.
        rules.next_watcher[rule], rules.first_watcher[generator] = rules.first_watcher[generator], rule
        outcome = _add(intent, own, pending, rules.outside, floor)
        if outcome == _CLOSED and length:
            outcome = _close(rules, own, pending, floor, state)
    return outcome if length else _HOPELESS


@lean_kernel
def _search(
    rows: Words, columns: Words, bar: Bar, longest: int, rules: _Rules, path: _Path, scratch: Words, state: Integers
) -> None:
    at, words, lengths, offers, sizes, cursors = (
        path.at,
        path.words,
        path.lengths,
        path.offers,
        path.sizes,
        path.cursors,
    )
    depth, pause = state[_DEPTH], state[_WORK] + _WORK_PER_CALL
    if depth == 0:
        for i in range(lengths[0]):
            at[1, i], words[1, i] = at[0, i], words[0, i]
        lengths[1], path.generators[1] = lengths[0], len(columns)
        if reaches(bar, at[1], words[1], lengths[1]):
            depth = np.int64(_visit(rows, columns, longest, rules, path, depth + 1, scratch, state) == _CLOSED)

    while depth and state[_WORK] < pause and state[_FOUND] < len(rules.premises):
        # A set is offered what its parent has tried before it, which is all that comes after its generator.
        if cursors[depth] == sizes[depth - 1] or depth == longest + 1:
            depth -= 1
            continue
        offer = offers[depth - 1, cursors[depth]]
        attribute, outcome, own = offer[0], offer[1], path.sets[depth]
        cursors[depth] += 1
        state[_WORK] += 2
        if holds(own, attribute) or holds(rules.outside, attribute):
            continue
        child = depth + 1
        if outcome == _CLOSED or holds(own, outcome):  # closures only grow, so a blocker blocks until it joins the set
            state[_WORK] += 2 * lengths[depth] + 16
            lengths[child], _ = meet(
                at[depth], words[depth], lengths[depth], columns[attribute], at[child], words[child]
            )
            if not reaches(bar, at[child], words[child], lengths[child]):
                continue
            path.generators[child] = attribute
            outcome = _visit(rows, columns, longest, rules, path, child, scratch, state)
        if outcome == _CLOSED:
            depth, sizes[child], cursors[child] = child, 0, 0
        if outcome != _HOPELESS:
            offers[child - 1, sizes[child - 1], 0], offers[child - 1, sizes[child - 1], 1] = attribute, outcome
            sizes[child - 1] += 1
    state[_DEPTH] = depth
