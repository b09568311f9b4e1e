"""Every shape that a formula of k leaves can have, as a tree of choices from its first leaf to its last.

A row reads the leaves from left to right and skips those that can no longer matter, as Python's `and` and `or`
do. So each leaf is reached by a region of rows, and sends each row on to a later leaf or decides it. Under `xor`
a row also carries parities, and a leaf has one region for each. Small operands come first, which decides rows
early. Shapes that begin alike share the start of their path.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from symbolic_models.base.kernel_bits import Integers
from symbolic_models.search.programs import AND, OR, XOR, tangle


class Shape(NamedTuple):
    size: int
    connective: int  # 0 for a leaf
    operands: tuple[Shape, ...]


class Role(NamedTuple):
    """What one leaf does in its shape."""

    size_if_false: int  # the leaves that would be left if this one were a constant
    size_if_true: int
    under_xor: int
    twin: int  # the first leaf of an earlier operand of the same shape, whose literal comes first; or -1
    twin_is_leaf: int
    closing: int  # the leaves left in the formula's last `or`, or less those in its last `and`; or 0
    closing_goes_on: int  # whether the leaf before is one of those
    true_accepts: int  # a bit for each region whose rows are decided so
    true_rejects: int
    false_accepts: int
    false_rejects: int


SIZE_IF_FALSE, SIZE_IF_TRUE, UNDER_XOR, TWIN, TWIN_IS_LEAF, CLOSING, CLOSING_GOES_ON = range(7)
TRUE_ACCEPTS, TRUE_REJECTS, FALSE_ACCEPTS, FALSE_REJECTS, NEXT = range(7, 12)


class Shapes(NamedTuple):
    """The tree, in flat arrays. Node 0 is the first leaf. Along a path, regions are numbered from 0."""

    nodes: Integers  # the range of its regions, the number of the first on its path, and the range of its roles
    regions: Integers  # the range of its feeds
    feeds: Integers  # an earlier region by its number, that region's leaf, and 1 for the rows where the leaf is false
    roles: Integers  # a `Role`, and the next node or, after the last leaf, the template
    templates: Integers  # programs whose leaves are numbered in order
    tangles: Integers  # of each template
    size: int
    xor: bool
    most_regions: int  # on one path
    most_roles: int  # of one node


_LEAF = Shape(1, 0, ())
_Place = tuple[int, int]  # a leaf and the parities that rows bring to it; the leaf -1 is the end, with the value
_Ancestry = tuple[tuple[Shape, int, int], ...]  # from the root down: a junction, its first leaf, which operand


@cache
def _shapes(size: int, xor: bool) -> list[Shape]:
    if size == 1:
        return [_LEAF]
    found = []
    for connective in (OR, AND, XOR) if xor else (OR, AND):
        parts = [shape for less in range(1, size) for shape in _shapes(less, xor) if shape.connective != connective]
        found += [Shape(size, connective, operands) for operands in _multisets(parts, 0, size)]
    return found


def _multisets(parts: list[Shape], start: int, size: int) -> Iterator[tuple[Shape, ...]]:
    if not size:
        yield ()
    for place in range(start, len(parts)):
        if parts[place].size > size:
            break
        for rest in _multisets(parts, place, size - parts[place].size):
            yield parts[place], *rest


def _ancestries(shape: Shape, first: int = 0, above: _Ancestry = ()) -> Iterator[_Ancestry]:
    if shape is _LEAF:
        yield above
    leaf = first
    for place, operand in enumerate(shape.operands):
        yield from _ancestries(operand, leaf, (*above, (shape, first, place)))
        leaf += operand.size


def _template(shape: Shape, first: int = 0) -> list[int]:
    program = [first] if shape is _LEAF else []
    for place, operand in enumerate(shape.operands):
        program += _template(operand, first) + [shape.connective] * (place > 0)
        first += operand.size
    return program


def _onward(ancestry: _Ancestry, parities: int, value: bool) -> _Place:
    """Where rows go once a leaf has this value."""
    for level, (junction, first, place) in reversed(list(enumerate(ancestry))):
        last = place == len(junction.operands) - 1
        if junction.connective == XOR:
            value ^= bool(parities >> level & 1)
            parities = parities & ~(1 << level) | (value and not last) << level
        if not last and (junction.connective == XOR or value == (junction.connective == AND)):
            return first + sum(operand.size for operand in junction.operands[: place + 1]), parities
    return -1, value


def _size_without(ancestry: _Ancestry, size: int, value: bool) -> int:
    decided = ancestry and ancestry[-1][0].connective == (OR if value else AND)
    return size - (ancestry[-1][0].size if decided else 1)


def _role(ancestry: _Ancestry, leaf: int, size: int, onward: list[tuple[_Place, _Place]]) -> Role:
    under_xor = any(junction.connective == XOR for junction, _, _ in ancestry)
    twin, twin_is_leaf, closing, goes_on = -1, False, 0, False
    if ancestry:
        parent, first, place = ancestry[-1]
        if not under_xor and first + parent.size == size and parent.operands[-1] is _LEAF:
            closing, goes_on = (size - leaf) * (1 if parent.connective == OR else -1), place > 0
    for junction, _, place in reversed(ancestry):
        if place:
            operand = junction.operands[place]
            if operand == junction.operands[place - 1] and not goes_on:
                twin, twin_is_leaf = leaf - operand.size, operand is _LEAF
            break
    decisions = [
        sum((ends[side] == (-1, value)) << region for region, ends in enumerate(onward))
        for side in (0, 1)
        for value in (True, False)
    ]
    sizes = _size_without(ancestry, size, False), _size_without(ancestry, size, True)
    return Role(*sizes, under_xor, twin, twin_is_leaf, closing, goes_on, *decisions)


@cache
def shapes_of(size: int, xor: bool) -> Shapes:
    nodes: list[list[int]] = []
    regions: list[tuple[int, int]] = []
    feeds: list[tuple[int, int, int]] = []
    choices: list[dict[tuple[Role, tuple[tuple[_Place, _Place], ...]], int]] = []
    shapes = _shapes(size, xor)
    for number, shape in enumerate(shapes):
        waiting: dict[_Place, list[tuple[int, int, int]]] = {(0, 0): []}
        node = on_path = 0
        for leaf, ancestry in enumerate(_ancestries(shape)):
            here = [place for place in waiting if place[0] == leaf]
            if node == len(nodes):
                nodes.append([len(regions), len(regions) + len(here), on_path])
                choices.append({})
                for place in here:
                    regions.append((len(feeds), len(feeds) + len(waiting[place])))
                    feeds += waiting[place]
            onward = [(_onward(ancestry, bits, True), _onward(ancestry, bits, False)) for _, bits in here]
            for region, ends in enumerate(onward, on_path):
                for side, end in enumerate(ends):
                    waiting.setdefault(end, []).append((region, leaf, side))
            on_path += len(here)
            choice = _role(ancestry, leaf, size, onward), tuple(onward)
            node = choices[node].setdefault(choice, len(nodes) if leaf < size - 1 else number)
    roles: list[tuple[int, ...]] = []
    for fields, options in zip(nodes, choices, strict=True):
        fields += len(roles), len(roles) + len(options)
        roles += [(*role, following) for (role, _), following in options.items()]
    templates = [tuple(_template(shape)) for shape in shapes]
    tables = nodes, regions, feeds or [(0, 0, 0)], roles, templates, [tangle(each) for each in templates]
    most_regions = max(first + end - start for start, end, first, _, _ in nodes)
    return Shapes(*(np.array(table, np.int64) for table in tables), size, xor, most_regions, max(map(len, choices)))  # type: ignore[call-arg, arg-type]
