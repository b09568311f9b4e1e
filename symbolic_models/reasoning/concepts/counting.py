"""Counts the concepts of a context without storing them, by Andrews's In-Close with inherited failures."""

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import ONE, Integers, bit, holds, lowest_bit
from symbolic_models.base.kernels import inlined, lean_kernel
from symbolic_models.base.progress import progress
from symbolic_models.reasoning.concepts.incidence import (
    Bar,
    Incidence,
    Positions,
    incidence_of,
    meet,
    reaches,
    suspects,
    within,
)
from symbolic_models.search.problem import Matrix

_WORK_PER_CALL = 1 << 22
_CANONICAL = -1
_DEPTH, _COUNT = range(2)  # the state between calls


def count_concepts(incidence: Incidence, min_support: int = 0) -> tuple[int, bool]:
    """How many concepts have this support, and whether that is all: at the deadline it is a lower bound."""
    if not min_support and 0 < 4 * len(incidence.rows) < len(incidence.columns):
        # The transposed context has as many concepts, and each costs less with fewer attributes to try.
        incidence, _ = incidence_of(Matrix(incidence.rows, len(incidence.columns)))
    attributes, width = len(incidence.columns), incidence.rows.shape[1]
    some_row_has_all = (np.bitwise_count(incidence.rows).sum(axis=1) == attributes).any()
    empty_bottom = int(min_support == 0 and not some_row_has_all)
    if incidence.total < max(1, min_support):
        return empty_bottom, True

    # Level 0 stands above the top concept, and offers it every attribute.
    depth = incidence.depth + 1
    at, words, lengths = incidence.extents(depth)
    at[1], words[1], lengths[1] = at[0], words[0], lengths[0]
    intents = np.zeros((depth, width), np.uint64)
    offers = np.empty((depth, attributes, 2), np.int32)
    offers[0, :, 0], offers[0, :, 1] = np.arange(attributes), _CANONICAL
    sizes, cursors = np.zeros((2, depth), np.int64)
    sizes[0], sizes[1] = attributes, -1
    state = np.array([1, 0], np.int64)
    bar, deadline = incidence.bar(max(1, min_support)), current_deadline()
    while True:
        _count(incidence.rows, incidence.columns, bar, at, words, lengths, intents, offers, sizes, cursors, state)
        if not state[_DEPTH] or deadline.expired:
            return int(state[_COUNT]) + empty_bottom, not state[_DEPTH]
        progress(f"counting concepts: {state[_COUNT]:,}")


@inlined
def _blocker(rows: Words, columns: Words, at: Positions, words: Words, length: int, intent: Words, new: int) -> int:
    """An attribute before `new` that the extent has and the intent lacks: then another branch has this concept."""
    for part in range((new >> 6) + 1):
        untested = suspects(rows, at, words, length, part) & ~intent[part]
        if part == new >> 6:
            untested &= bit(new) - ONE
        while untested:
            attribute = 64 * part + lowest_bit(untested)
            if within(at, words, length, columns[attribute]):
                return attribute
            untested &= untested - ONE
    return _CANONICAL


@lean_kernel
def _count(
    rows: Words,
    columns: Words,
    bar: Bar,
    at: Positions,
    words: Words,
    lengths: Integers,
    intents: Words,
    offers: NDArray[np.int32],
    sizes: Integers,
    cursors: Integers,
    state: Integers,
) -> None:
    """`offers[d]` lists the attributes that may still extend the concept at depth d, each with its blocker.

    A size of -1 marks a concept that has just been reached.
    """
    depth, work = state[_DEPTH], 0
    while depth and work < _WORK_PER_CALL:
        own_at, own_words, length, intent = at[depth], words[depth], lengths[depth], intents[depth]
        next_at, next_words = at[depth + 1], words[depth + 1]
        if sizes[depth] < 0:
            state[_COUNT] += 1
            start, size = cursors[depth - 1], 0
            generator = offers[depth - 1, start - 1, 0] if start else -1
            work += (sizes[depth - 1] - start + 1) * (length + len(intent) + 4)
            for offer in range(start, sizes[depth - 1]):
                attribute, blocker = offers[depth - 1, offer, 0], offers[depth - 1, offer, 1]
                # Extents only shrink, so a blocker blocks until it joins the intent.
                if blocker == _CANONICAL or holds(intent, blocker):
                    kept, shrank = meet(own_at, own_words, length, columns[attribute], next_at, next_words)
                    if not shrank:
                        intent[attribute >> 6] |= bit(attribute)
                        continue
                    if not reaches(bar, next_at, next_words, kept):
                        continue
                    blocker = _blocker(rows, columns, next_at, next_words, kept, intent, attribute)
                if blocker == _CANONICAL or blocker > generator:  # an earlier one never joins in this branch
                    offers[depth, size, 0], offers[depth, size, 1] = attribute, blocker
                    size += 1
            sizes[depth], cursors[depth] = size, 0

        cursor = cursors[depth]
        while cursor < sizes[depth] and offers[depth, cursor, 1] != _CANONICAL:
            cursor += 1
        if cursor == sizes[depth]:
            depth -= 1
            continue
        cursors[depth], attribute = cursor + 1, offers[depth, cursor, 0]
        lengths[depth + 1], _ = meet(own_at, own_words, length, columns[attribute], next_at, next_words)
        depth += 1
        for part in range(len(intent)):
            intents[depth, part] = intent[part]
        intents[depth, attribute >> 6] |= bit(attribute)
        sizes[depth] = -1
    state[_DEPTH] = depth
