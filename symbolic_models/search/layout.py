"""One target over one matrix, laid out for the kernels, with the way back to conditions and exact counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symbolic_models.base.bits import Mask, WholeNumbers, Words, pack, unpack
from symbolic_models.base.kernel_bits import Integers
from symbolic_models.base.threads import each_of
from symbolic_models.search.distinct import TILE, DistinctRows, distinct_rows
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.packing import (
    SORTED_BY,
    count_members,
    deal_lines,
    keep_columns,
    pack_words,
    sample_conditions,
    sort_lines,
)
from symbolic_models.search.problem import Matrix, Target
from symbolic_models.search.regions import Rows, aligned, lane_count

_EXACT_BELOW = 1 << 26  # a product of two such weights is a whole number in a float
_KEPT_BITS = 16  # of each weight beyond that
_STRETCH = 2048  # words that one thread packs at a time
_NO_SHIFTS = np.empty((2, 0), np.int64)

Signed = tuple[int, bool]  # a condition of the matrix, and whether it is negated


@dataclass(frozen=True, eq=False)
class Layout:
    """A column stands for all the conditions that equal it or its opposite on the rows that count.

    A row whose weight is no power of two is in several words, one for each of its binary digits. Where weights
    are `rounded`, their low digits are left out, so that the words understate every loss.
    """

    rows: Rows
    core: int  # this many columns come first and are those of the matrix's core
    exponents: Integers  # each row of a word weighs 2 to this power
    rounded: bool
    spellings: Sequence[Sequence[Signed]]  # the conditions that equal each column
    always_true: frozenset[int]  # conditions; the others with no column are always false
    ranks: Integers  # for each literal: whether its best spelling needs a `not`, and that spelling's condition
    distinct: DistinctRows
    inside: WholeNumbers  # of each distinct row
    outside: WholeNumbers
    positives: int
    negatives: int
    plain_negation: Mask

    def spellings_of(self, literal: int) -> list[Signed]:
        """The ways to write a literal, the preferred one first."""
        ways = [(condition, negated != bool(literal & 1)) for condition, negated in self.spellings[literal >> 1]]
        return sorted(ways, key=lambda way: (way[1] and not self.plain_negation[way[0]], way[0]))

    def holds(self, literal: int) -> Words:
        block, lane = divmod(literal >> 1, WIDTH)
        column = _by_block(self.rows)[block, :, lane]
        return column ^ self.rows.present if literal & 1 else column


def lay_out(matrix: Matrix, target: Target) -> Layout:
    distinct = distinct_rows(matrix)
    sides = _weigh_groups(matrix, distinct, target)
    positives, negatives = map(int, sides.sum(axis=1))
    rounded = positives + negatives >= _EXACT_BELOW
    digits, shifts = _leading_digits(sides) if rounded else (sides.astype(np.int64, copy=False), _NO_SHIFTS)
    order = _most_telling_first(distinct, digits, shifts)
    if matrix.core is not None:
        order = order[np.argsort(~matrix.core[order], kind="stable")]
    rows, exponents, digests = _pack(distinct, order, digits, shifts)
    rows, (constants, *spellings) = _drop_repeats(rows, order, digests)
    always_true = frozenset(condition for condition, value in constants if value)
    plain = np.zeros(distinct.conditions, bool) if matrix.plain_negation is None else matrix.plain_negation
    core = rows.columns if matrix.core is None else int(matrix.core[[ways[0][0] for ways in spellings]].sum())
    return Layout(
        rows, core, exponents, rounded, spellings, always_true, _ranks(spellings, plain), distinct,
        sides[0], sides[1], positives, negatives, plain,
    )  # fmt: skip


def _ranks(spellings: Sequence[Sequence[Signed]], plain: Mask) -> Integers:
    ranks = np.zeros((len(spellings), 2, 2), np.int64)
    ranks[:, :, 1] = np.array([ways[0][0] for ways in spellings], np.int64)[:, None]
    ranks[:, 1, 0] = ~plain[ranks[:, 1, 1]]
    for column, ways in enumerate(spellings):
        if len(ways) > 1:
            ranks[column] = [min((n != flip and not plain[c], c) for c, n in ways) for flip in (False, True)]
    return ranks.reshape(-1, 2)


def _weigh_groups(matrix: Matrix, distinct: DistinctRows, target: Target) -> WholeNumbers:
    totals: WholeNumbers = np.zeros((2, len(distinct.keys)), np.int64)
    if matrix.weights is None:
        for side, members in enumerate((target.inside, target.outside)):
            count_members(distinct.group, np.require(members, np.uint64, ["C", "W"]), totals[side])
        return totals
    weights = matrix.weights
    if int(weights.max(initial=0)) * len(weights) >= 2**63:
        totals = totals.astype(object)
    for side, members in enumerate((target.inside, target.outside)):
        chosen = unpack(members, matrix.rows)
        np.add.at(totals[side], distinct.group[chosen], weights[chosen].astype(totals.dtype))
    return totals


def _leading_digits(weights: WholeNumbers) -> tuple[Integers, Integers]:
    shifts = np.array([[max(0, each.bit_length() - _KEPT_BITS) for each in side] for side in weights.tolist()])
    return (weights >> shifts.astype(weights.dtype)).astype(np.int64), shifts


def _most_telling_first(distinct: DistinctRows, digits: Integers, shifts: Integers) -> Integers:
    """The conditions, by the share of pairs of a row inside and a row outside that each tells apart."""
    inside, outside = shares = np.zeros((2, distinct.conditions))
    sample_conditions(distinct.keys, digits, shifts, shares)
    return np.argsort(-np.round(inside + outside - 2 * inside * outside, 9), kind="stable")


def _slots(distinct: DistinctRows, order: Integers, digits: Integers, shifts: Integers) -> tuple[Integers, Integers]:
    """The line in each bit of each word, and how many words each side has for each binary digit."""
    lines = np.empty((2, len(distinct.keys)), np.int64)
    sort_lines(distinct.keys, order[:SORTED_BY], lines, np.empty(257, np.int64))
    counts = np.zeros((2, _EXACT_BELOW.bit_length() + int(shifts.max(initial=0))), np.int64)
    deal_lines(lines[0], digits, shifts, counts, lines[1, :0])
    words = (counts + 63) // 64
    slots = np.full(64 * words.sum(), -1)
    deal_lines(lines[0], digits, shifts, 64 * (words.cumsum().reshape(2, -1) - words), slots)
    return slots, words


def _pack(distinct: DistinctRows, order: Integers, digits: Integers, shifts: Integers) -> tuple[Rows, Integers, Words]:
    slots, words = _slots(distinct, order, digits, shifts)
    exponents, inside = np.repeat(np.arange(words.size) % words.shape[1], words.ravel()), int(words[0].sum())
    # These are the true weights unless they are rounded. Then only the climb uses them, and they are kept in range.
    heaviest = int(exponents[:inside].max(initial=0))
    weight = np.exp2(np.clip(exponents, heaviest - 30, heaviest + 30) - max(0, heaviest - 30))
    bits = aligned(len(exponents) * lane_count(len(order)), np.uint64)
    rows, column_of = Rows(bits, pack(slots >= 0), weight, len(exponents), inside, len(order)), np.argsort(order)
    _by_block(rows)[-1:] = 0

    def pack_from(start: int) -> Words:
        digests, end = np.zeros(len(order), np.uint64), min(start + _STRETCH, rows.words)
        pack_words(distinct.keys, slots, column_of, rows, start, end, aligned(64 * TILE, np.uint64), digests)
        return digests

    stretches = each_of(pack_from, range(0, rows.words, _STRETCH), len(slots))
    return rows, exponents, sum(stretches, np.zeros(len(order), np.uint64))


def _by_block(rows: Rows) -> Words:
    return rows.bits.reshape(lane_count(rows.columns) // WIDTH, rows.words, WIDTH)


def _drop_repeats(rows: Rows, order: Integers, digests: Words) -> tuple[Rows, list[list[Signed]]]:
    """Leave one column of each kind, and list the spellings of false and of each. Digests say which to compare."""
    blocks = _by_block(rows)
    alike: dict[int, list[int]] = {0: [-1]}  # -1 is the constant
    spellings: dict[int, list[Signed]] = {-1: []}
    for column, (condition, digest) in enumerate(zip(order.tolist(), digests.tolist(), strict=True)):
        for earlier in alike.setdefault(digest, []):
            difference = blocks[column // WIDTH, :, column % WIDTH]
            if earlier >= 0:
                difference = difference ^ blocks[earlier // WIDTH, :, earlier % WIDTH]
            differs = bool(difference.any())
            if not differs or np.array_equal(difference, rows.present):
                spellings[earlier].append((condition, differs))
                break
        else:
            alike[digest].append(column)
            spellings[column] = [(condition, False)]
    kept = np.array(list(spellings)[1:], np.int64)
    keep_columns(rows, kept)
    bits = rows.bits[: lane_count(len(kept)) * rows.words]
    return rows._replace(bits=bits, columns=len(kept)), list(spellings.values())
