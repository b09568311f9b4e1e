"""The kinds of element that some BDDs tell apart, found by walking them together, a level at a time.

A BDD is an automaton that reads an element's bits. The product of several ends in one state for each kind, and the
paths to that state are its elements. Products are taken two at a time, the smallest first, so a state is one pair.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import NDArray
from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.universe.encoding import Encoding

States = NDArray[Any]
Moves = States | None
"""`moves[bit, state]` is the state at the next level. None where no state reads the bit, and each stays as it is."""

_ADVICE = "choose fewer with --use or --ignore, or narrow the universe with --where"


@dataclass(frozen=True, eq=False)
class Partition:
    encoding: Encoding
    levels: list[Moves]
    holds: Mask  # `holds[i, kind]`: whether function i is true of that kind

    def sizes(self) -> list[int]:
        """How many codes each kind has."""
        paths: States = np.ones(1, np.uint64)
        read = [moves for moves in self.levels if moves is not None]
        for depth, moves in enumerate(read):
            check_deadline()
            paths = paths.astype(object) if depth == 63 else paths
            before, paths = paths, np.zeros(moves.max() + 1, paths.dtype)
            for targets in moves:
                np.add.at(paths, targets, before)
        return [count << len(self.levels) - len(read) for count in paths.tolist()]

    def first_codes(self) -> States:
        """The least code of each kind."""
        numbers = self.encoding.numbers
        weights = {number: 1 << place for place, number in enumerate(reversed(numbers))}
        least: States = np.zeros(1, np.uint64 if len(numbers) <= 64 else object)
        for number, moves in zip(sorted(numbers), self.levels, strict=True):
            if moves is not None:
                check_deadline()
                before, least = least, np.full(moves.max() + 1, (1 << len(numbers)) - 1, least.dtype)
                np.minimum.at(least, moves[0], before)
                np.minimum.at(least, moves[1], before + weights[number])
        return least

    def function(self, kinds: Mask) -> Bdd:
        """The codes of these kinds."""
        functions, which = [self.encoding.false, self.encoding.true], kinds.astype(np.intp)
        for number, moves in zip(sorted(self.encoding.numbers, reverse=True), reversed(self.levels), strict=True):
            if moves is not None:
                check_deadline()
                lows, highs, which = _pairs(which[moves[0]], which[moves[1]])
                variable, halves = self.encoding.manager.var(number), zip(lows.tolist(), highs.tolist(), strict=True)
                functions = [variable.ite(functions[high], functions[low]) for low, high in halves]
        return functions[which[0]]


def partition(encoding: Encoding, functions: Sequence[Bdd]) -> Partition:
    """Of one function or more. The codes that satisfy none are a kind too, which the limit does not count."""
    pending = [(_moves_in(alone), [place], alone) for place, alone in enumerate(_automata(encoding, functions))]
    heapify(pending)
    while len(pending) > 1:
        (_, mine, one), (_, theirs, other) = heappop(pending), heappop(pending)
        both = _product(one, other)
        heappush(pending, (_moves_in(both), mine + theirs, both))
    _, places, whole = pending[0]
    return replace(whole, holds=whole.holds[np.argsort(places)])


def _moves_in(automaton: Partition) -> int:
    return sum(moves.size for moves in automaton.levels if moves is not None)


def _automata(encoding: Encoding, functions: Sequence[Bdd]) -> Iterator[Partition]:
    for function in functions:
        variables, children, true = _nodes(function)
        states, levels = np.zeros(1, np.intp), list[Moves]()
        for number in sorted(encoding.numbers):
            if (reads := variables[states] == number).any():
                states, moves = np.unique(np.where(reads, children[:, states], states), return_inverse=True)
                levels.append(moves.reshape(2, -1).astype(np.int32))
            else:
                levels.append(None)
        yield Partition(encoding, levels, (states == true)[None])


def _nodes(root: Bdd) -> tuple[States, States, int]:
    """The variable of each node, its low and high children, and which node is true. The root is node 0."""
    places, nodes, variables, children, true = {root: 0}, [root], [], [], -1
    for place, node in enumerate(nodes):  # the list grows as it is read
        if place % 4096 == 0:
            check_deadline()
        halves = node.cofactors()
        variables.append(node.node_var() if halves else -1)
        if halves is None and node.satisfiable():
            true = place
        for half in halves or (node, node):
            children.append(found := places.setdefault(half, len(nodes)))
            if found == len(nodes):
                nodes.append(half)
    return np.array(variables), np.array(children).reshape(-1, 2).T[::-1], true


def _product(one: Partition, other: Partition) -> Partition:
    left = right = np.zeros(1, np.intp)
    levels: list[Moves] = []
    steps = list(zip(one.levels, other.levels, strict=True))
    states, tried = 0, limits.DISTINCT_ROWS
    for depth, (mine, theirs) in enumerate(steps, 1):
        if mine is None and theirs is None:
            levels.append(None)
            continue
        check_deadline()
        left, right, moves = _pairs(_after(mine, left), _after(theirs, right))
        levels.append(moves.reshape(2, -1))
        states += len(left)
        if len(left) > tried:
            _refuse_many(one.encoding, _some_ends(steps[depth:], left, right))
            tried = 2 * len(left)
        if states > limits.BDD_NODES:
            raise LimitError(f"together the models make a diagram of over {limits.BDD_NODES:,} nodes", hint=_ADVICE)
    _refuse_many(one.encoding, len(left))
    if (len(one.holds) + len(other.holds)) * len(left) > limits.MATRIX_BYTES:
        raise LimitError(f"the models are too many for the {len(left):,} kinds that they tell apart", hint=_ADVICE)
    return Partition(one.encoding, levels, np.vstack([one.holds[:, left], other.holds[:, right]]))


def _after(moves: Moves, states: States) -> States:
    """Where each state goes on a 0, then where each goes on a 1."""
    return np.tile(states, 2) if moves is None else moves.take(states, axis=1).ravel()


def _pairs(left: States, right: States) -> tuple[States, States, States]:
    """The two sides of the distinct pairs, and which of them each given pair is."""
    width = int(right.max()) + 1
    keys = left.astype(np.int64) * width + right
    room, spare = (int(left.max()) + 1) * width, len(keys).bit_length()
    which: States
    if room <= 4 * len(keys):  # few enough to flag, which needs no sort
        seen = np.zeros(room, bool)
        seen[keys] = True
        distinct, which = np.flatnonzero(seen), np.cumsum(seen, dtype=np.int32)[keys] - 1
    elif room.bit_length() + spare < 64:  # each key carries its place, as `sort` is far faster than `argsort`
        keys = keys << spare | np.arange(len(keys))
        keys.sort()
        places, keys = keys & (1 << spare) - 1, keys >> spare
        is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
        distinct, which = keys[is_new], np.empty(len(keys), np.int32)
        which[places] = np.cumsum(is_new, dtype=np.int32) - 1
    else:
        distinct, which = np.unique(keys, return_inverse=True)
    return *np.divmod(distinct, width), which.astype(np.int32, copy=False)


def _some_ends(steps: Sequence[tuple[Moves, Moves]], left: States, right: States) -> int:
    """A lower bound on the kinds: those that are reached by one arbitrary path on from each state."""
    draw = np.random.default_rng(0)
    for mine, theirs in steps:
        if mine is not None or theirs is not None:
            check_deadline()
            bits = draw.integers(2, size=len(left), dtype=np.int8)
            left = left if mine is None else mine[bits, left]
            right = right if theirs is None else theirs[bits, right]
    return len(_pairs(left, right)[0])


def _refuse_many(encoding: Encoding, kinds: int) -> None:
    if kinds - 1 > limits.DISTINCT_ROWS:
        message = f"the models tell over {limits.DISTINCT_ROWS:,} kinds of {encoding.space.noun} apart"
        raise LimitError(message, hint=_ADVICE)
