"""One target over one matrix, laid out for the kernels, with the way back to conditions and exact counts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, pack, unpack
from symbolic_models.search.distinct import TILE, DistinctRows, distinct_rows
from symbolic_models.search.lanes import WIDTH
from symbolic_models.search.packing import count_members, pack_words, read_sort_keys, weigh_conditions
from symbolic_models.search.problem import Matrix, Target
from symbolic_models.search.regions import Integers, Reals, Rows, aligned, lane_count

_EXACT_BELOW = 1 << 26  # a product of two such weights is a whole number in a float
_KEPT_BITS = 16  # of each weight beyond that
_SAMPLE = 2048  # lines that settle the order of the columns
_SORTED_BY = 32  # conditions that settle the order of the rows

Weights = NDArray[Any]  # of int64, or of Python integers where that is too small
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
    inside: Weights  # of each distinct row
    outside: Weights
    positives: int
    negatives: int
    plain_negation: Sequence[bool]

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
    sides = [_weigh_groups(matrix, distinct, side) for side in (target.inside, target.outside)]
    positives, negatives = (int(side.sum()) for side in sides)
    rounded = positives + negatives >= _EXACT_BELOW
    order = _most_telling_first(distinct, *sides)
    if matrix.core is not None:
        order = order[np.argsort(~matrix.core[order], kind="stable")]
    sort_keys = np.empty(len(distinct.keys), np.int64)
    read_sort_keys(distinct.keys, order[:_SORTED_BY], sort_keys)
    # With its line in its low bits each key is unique, so the order is the same under any sorting method.
    by_key = np.sort(sort_keys << 31 | np.arange(len(sort_keys))) & (2**31 - 1)
    planes = [_planes(side, by_key, rounded) for side in sides]
    rows, exponents, digests = _pack(distinct, order, planes)
    rows, (constants, *spellings) = _drop_repeats(rows, order, digests)
    always_true = frozenset(condition for condition, value in constants if value)
    plain = [False] * distinct.conditions if matrix.plain_negation is None else matrix.plain_negation.tolist()
    ranks = [
        min((negated != opposite and not plain[condition], condition) for condition, negated in ways)
        for ways in spellings
        for opposite in (False, True)
    ]
    core = rows.columns if matrix.core is None else int(matrix.core[[ways[0][0] for ways in spellings]].sum())
    return Layout(
        rows, core, exponents, rounded, spellings, always_true, np.array(ranks, np.int64).reshape(-1, 2), distinct,
        sides[0], sides[1], positives, negatives, plain,
    )  # fmt: skip


def _weigh_groups(matrix: Matrix, distinct: DistinctRows, members: Words) -> Weights:
    totals = np.zeros(len(distinct.keys), np.int64)
    if matrix.weights is None:
        count_members(distinct.group, np.require(members, np.uint64, ["C", "W"]), totals)
        return totals
    chosen = unpack(members, matrix.rows)
    given = matrix.weights
    weights = (given if isinstance(given, np.ndarray) else np.array(given, object))[chosen]
    if int(weights.max(initial=0)) * len(weights) >= 2**63:
        totals = totals.astype(object)
    np.add.at(totals, distinct.group[chosen], weights.astype(totals.dtype))
    return totals


def as_shares(weights: Weights) -> Reals:
    """Weights of any size as shares of their sum."""
    return (weights / (weights.sum() or 1)).astype(np.float64)


def _most_telling_first(distinct: DistinctRows, inside: Weights, outside: Weights) -> Integers:
    """The conditions, by the share of pairs of a row inside and a row outside that each tells apart."""
    shares = np.zeros((2, distinct.conditions))
    for side, totals in zip((inside, outside), shares, strict=True):
        lines = np.flatnonzero(side)
        lines = lines[:: max(1, len(lines) // _SAMPLE)].copy()
        weigh_conditions(distinct.keys, lines, as_shares(side[lines]), totals)
    return np.argsort(-np.round(shares[0] + shares[1] - 2 * shares[0] * shares[1], 9), kind="stable")


def _planes(weights: Weights, by_key: Integers, rounded: bool) -> list[tuple[int, Integers]]:
    """For each binary digit, the lines whose weight has it."""
    lines = by_key[weights[by_key] > 0]
    rest, planes, exponent = weights[lines], [], 0
    while len(lines):
        has_digit = (rest & 1).astype(np.bool_)
        if rounded:
            has_digit &= rest < 1 << _KEPT_BITS
        if has_digit.any():
            planes.append((exponent, lines[has_digit]))
        more = rest > 1
        lines, rest, exponent = lines[more], rest[more] >> 1, exponent + 1
    return planes


def _pack(
    distinct: DistinctRows, order: Integers, planes: list[list[tuple[int, Integers]]]
) -> tuple[Rows, Integers, Words]:
    lengths = [[math.ceil(len(lines) / 64) for _, lines in side] for side in planes]
    both, words = planes[0] + planes[1], lengths[0] + lengths[1]
    exponents = np.repeat(np.array([exponent for exponent, _ in both], np.int64), words)
    slots = np.full(len(exponents) * 64, -1)
    for (_, lines), start in zip(both, np.cumsum([0, *words]) * 64, strict=False):
        slots[start : start + len(lines)] = lines
    bits = aligned(len(exponents) * lane_count(len(order)), np.uint64)
    # These are the true weights unless they are rounded. Then only the climb uses them, and they are kept in range.
    heaviest = int(exponents[: sum(lengths[0])].max(initial=0))
    weight = np.exp2(np.clip(exponents, heaviest - 30, heaviest + 30) - max(0, heaviest - 30))
    rows = Rows(bits, pack(slots >= 0), weight, len(exponents), sum(lengths[0]), len(order))
    _by_block(rows)[-1:] = 0
    digests = np.zeros(len(order), np.uint64)
    pack_words(distinct.keys, slots, np.argsort(order), rows, aligned(64 * TILE, np.uint64), digests)
    return rows, exponents, digests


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
    for block in range(lane_count(len(kept)) // WIDTH):
        sources = kept[block * WIDTH : (block + 1) * WIDTH]
        if sources[-1] != block * WIDTH + len(sources) - 1:
            blocks[block, :, : len(sources)] = blocks[sources // WIDTH, :, sources % WIDTH].T
    bits = rows.bits[: lane_count(len(kept)) * rows.words]
    return rows._replace(bits=bits, columns=len(kept)), list(spellings.values())
