"""Sets of attributes as conjunctions: their supports, and the fewest of their attributes that select the same rows."""

import numpy as np

from symbolic_models.base.bits import Words, all_rows
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import NO_BITS, Integers, bit, holds, list_members, lowest_bit, popcount
from symbolic_models.base.kernels import kernel, step
from symbolic_models.reasoning.concepts.incidence import Incidence

_BATCH = 256  # sets between looks at the deadline
_SHORTENING_WORK = 1 << 19  # words, for one set


def supports_of(incidence: Incidence, sets: Words) -> list[int]:
    counts = np.zeros((len(sets), len(incidence.planes)), np.int64)
    _count_planes(incidence.columns, all_rows(len(incidence.rows)), incidence.planes, sets, counts)
    return incidence.weighed(counts)


def shortest_generators(incidence: Incidence, sets: Words) -> Words:
    """A subset of each set that has the same rows. None of it is needless, and within a fixed effort it is smallest.

    Put for a pseudo-intent, it keeps the basis equivalent: the other implications lead from it to the whole set,
    or else they would stop at a smaller pseudo-intent with the same closure.
    """
    shortest, everything = sets.copy(), all_rows(len(incidence.rows))
    for start in range(0, len(sets), _BATCH):
        effort = 0 if current_deadline().expired else _SHORTENING_WORK
        _shorten(incidence.rows, incidence.columns, everything, shortest[start : start + _BATCH], effort)
    return shortest


@step
def _extent(columns: Words, start: Words, attributes: Integers, skipped: int, extent: Words) -> bool:
    """The rows of `start` that have all these attributes but one. Gives whether there are any."""
    for i in range(len(extent)):
        extent[i] = start[i]
    for attribute in attributes:
        if attribute != skipped:
            column = columns[attribute]
            for i in range(len(extent)):
                extent[i] &= column[i]
    some = NO_BITS
    for word in extent:
        some |= word
    return some != NO_BITS


@kernel
def _count_planes(columns: Words, everything: Words, planes: Words, sets: Words, counts: Integers) -> None:
    attributes, extent = np.empty(len(columns), np.int64), np.empty(len(everything), np.uint64)
    for index in range(len(sets)):
        if _extent(columns, everything, attributes[: list_members(sets[index], attributes)], -1, extent):
            for b in range(len(planes)):
                for i in range(len(extent)):
                    counts[index, b] += popcount(extent[i] & planes[b, i])


@step
def _hit(rows: Words, columns: Words, attributes: Integers, size: int, left: Words, picks: Integers, work: int) -> int:
    """Look for `size` attributes that leave none of the rows `left[0]`. Gives the work that remains, negated if found.

    Some chosen attribute must be one that the first remaining row lacks, so only those are tried.
    """
    depth, picks[0] = 0, -1
    while depth >= 0 and work > 0:
        remaining, word = left[depth], 0
        while not remaining[word]:
            word += 1
        row, pick = rows[64 * word + lowest_bit(remaining[word])], picks[depth] + 1
        while pick < len(attributes) and holds(row, attributes[pick]):
            pick += 1
        if pick == len(attributes):
            depth -= 1
            continue
        picks[depth] = pick
        if not _extent(columns, remaining, attributes[pick : pick + 1], -1, left[depth + 1]):
            return -work
        work -= len(remaining) + 16
        if depth + 1 < size:
            depth += 1
            picks[depth] = -1
    return max(work, 0)


@kernel
def _shorten(rows: Words, columns: Words, everything: Words, sets: Words, effort: int) -> None:
    whole, rest = np.empty(len(columns), np.int64), np.empty(len(columns), np.int64)
    for line in sets:
        attributes = whole[: list_members(line, whole)]
        size = len(attributes)
        left, picks = np.empty((size + 2, len(everything)), np.uint64), np.empty(size + 1, np.int64)
        _extent(columns, everything, attributes, -1, left[0])
        for i in range(len(everything)):
            left[0, i] ^= everything[i]  # the rows that the premise must leave out
        for attribute in attributes:
            if not _extent(columns, left[0], rest[: list_members(line, rest)], attribute, left[1]):
                line[attribute >> 6] &= ~bit(attribute)
                size -= 1
        work = effort
        for fewer in range(1, size if size < len(attributes) else 0):
            work = _hit(rows, columns, attributes, fewer, left, picks, work)
            if work < 0:
                for part in range(len(line)):
                    line[part] = NO_BITS
                for pick in picks[:fewer]:
                    line[attributes[pick] >> 6] |= bit(attributes[pick])
                break
