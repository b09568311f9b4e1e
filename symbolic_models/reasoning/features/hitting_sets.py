"""The sets of a given size that meet every clause, by a depth-first search that may learn clauses as it goes."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from symbolic_models.base.bits import Mask, Words, all_rows, pack, word_count
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.base.kernel_bits import bit, lowest_bit, popcount
from symbolic_models.base.kernels import lean_kernel, step

_DONE, _FOUND, _PAUSED = 0, 1, 2
_DEPTH, _ARRIVED, _WORK = 0, 1, 2  # the places in the kernel's state
_SLICE = 20_000_000  # words that the kernel reads between two looks at the clock


class Clauses:
    """Sets of features, from each of which an answer must take one. `work` is how many more words may be read."""

    def __init__(self, features: int, work: float) -> None:
        self.features, self.work = features, work
        self._words: Words = np.zeros((0, word_count(features)), np.uint64)

    def learn(self, clauses: Mask) -> None:
        words = np.concatenate([self._words, np.unique(pack(clauses), axis=0)])
        # Short clauses come first, since they branch least and end an intersection soonest.
        self._words = words[np.argsort(np.bitwise_count(words).sum(axis=1), kind="stable")]

    def are_met_by(self, chosen: Iterable[int]) -> bool:
        mask = np.zeros(self.features, bool)
        mask[list(chosen)] = True
        return bool((self._words & pack(mask)).any(axis=1).all())

    def spend(self, work: int) -> None:
        check_deadline()
        self.work -= work
        if self.work < 0:
            raise Undecided("the work that was allowed is spent")

    def hitting_sets(self, size: int) -> Iterator[tuple[int, ...]]:
        """Each set of at most `size` that meets the clauses, and no superset of one that still meets them.

        A clause that is learnt between two sets counts from then on, and the search goes on below the last set.
        """
        width = self._words.shape[1]
        chosen, packed = np.zeros((2, width), np.uint64)
        allowed, branches = np.zeros((2, size + 1, width), np.uint64)
        allowed[0] = all_rows(self.features)
        path, state = np.zeros(size + 1, np.int64), np.array([0, 1, 0], np.int64)
        while True:
            status = _advance(self._words, chosen, allowed, branches, packed, path, state)
            if status == _DONE:
                return
            self.spend(int(state[_WORK]))
            if status == _FOUND:
                known = len(self._words)
                yield _sorted(path[: state[_DEPTH]])
                state[_ARRIVED] = len(self._words) > known


def _sorted(features: Iterable[Any]) -> tuple[int, ...]:
    return tuple(sorted(map(int, features)))


@lean_kernel
def _advance(
    clauses: Words, chosen: Words, allowed: Words, branches: Words, packed: Words, path: Any, state: Any
) -> int:
    """Go on until a set meets all clauses. A feature that has had its turn is barred from its later siblings."""
    state[_WORK] = 0
    while state[_WORK] < _SLICE:
        depth = state[_DEPTH]
        if state[_ARRIVED]:
            state[_ARRIVED] = 0
            if _branch(clauses, chosen, allowed[depth], len(path) - 1 - depth, branches[depth], packed, state):
                return _FOUND
        feature = _take(branches[depth])
        if feature >= 0:
            _flip(allowed[depth], feature)
            for word in range(len(chosen)):
                allowed[depth + 1, word] = allowed[depth, word]
            path[depth] = feature
            _flip(chosen, feature)
            state[_DEPTH], state[_ARRIVED] = depth + 1, 1
        elif depth == 0:
            return _DONE
        else:
            _flip(chosen, path[depth - 1])
            state[_DEPTH] = depth - 1
    return _PAUSED


@step
def _branch(
    clauses: Words, chosen: Words, allowed: Words, room: int, branches: Words, packed: Words, state: Any
) -> bool:
    """Whether all clauses are met. If not, `branches` gets the features of which any completion must have one."""
    width = len(chosen)
    fewest, disjoint = 1 << 62, 0
    for word in range(width):
        branches[word], packed[word] = allowed[word], 0
    for clause in range(len(clauses)):
        state[_WORK] += width
        if _meet(clauses[clause], chosen):
            continue
        options = 0
        if room == 1:  # the last feature must lie in every clause that is left
            disjoint = 1
            for word in range(width):
                branches[word] &= clauses[clause, word]
                options += popcount(branches[word])
        else:
            for word in range(width):
                options += popcount(clauses[clause, word] & allowed[word])
            if options < fewest:
                fewest = options
                for word in range(width):
                    branches[word] = clauses[clause, word] & allowed[word]
            if not _meet(clauses[clause], packed):  # clauses that share no allowed feature need one each
                disjoint += 1
                for word in range(width):
                    packed[word] |= clauses[clause, word] & allowed[word]
        if options == 0 or disjoint > room:
            _clear(branches)
            return False
    if disjoint == 0:
        _clear(branches)
    return disjoint == 0


@step
def _meet(first: Words, second: Words) -> bool:
    common = np.uint64(0)
    for word in range(len(first)):
        common |= first[word] & second[word]
    return bool(common)


@step
def _take(words: Words) -> int:
    """Remove and give the lowest member, or -1."""
    for word in range(len(words)):
        if words[word]:
            member = 64 * word + lowest_bit(words[word])
            _flip(words, member)
            return member
    return -1


@step
def _flip(words: Words, member: int) -> None:
    words[member >> 6] ^= bit(member)


@step
def _clear(words: Words) -> None:
    for word in range(len(words)):
        words[word] = 0
