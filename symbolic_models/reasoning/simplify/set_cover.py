"""The fewest sets that cover some rows, and of those the lightest. A set of rows is the bits of a number."""

import heapq
from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import and_, or_
from typing import Any

import numpy as np

from symbolic_models.base.bits import members
from symbolic_models.base.deadline import check_deadline, current_deadline
from symbolic_models.base.errors import Undecided
from symbolic_models.base.threads import in_time

_BRANCHES = 200  # of our own search, which spares small problems the import of a solver
_FEW_SETS = 100
_SOLVER_NODES = 500
_SOLVER_ENTRIES = 60_000  # beyond this its first node alone takes too long
_SOLVER_SHARE = 0.4  # of the time that is left, for each of its two runs

_Sets = dict[int, int]  # the rows of each set that is still in play


class _Spent(Exception):
    pass


def minimum_cover(sets: Sequence[int], weights: Sequence[int]) -> tuple[list[int], bool]:
    """The places of sets that cover all that any set does, and whether no choice is proved better."""
    chosen, rest = _reduced(dict(enumerate(sets)), weights)
    if not rest:
        return chosen, True
    with suppress(_Spent):
        if len(rest) <= _FEW_SETS:
            return chosen + _branched(rest, weights, _greedy(rest, weights), [], [_BRANCHES]), True
    best, proved = _solved(rest, weights)
    return chosen + best, proved


def _holders(sets: _Sets) -> dict[int, int]:
    """For each row, the sets that hold it."""
    holders: dict[int, int] = {}
    for place, rows in sets.items():
        for row in members(rows):
            holders[row] = holders.get(row, 0) | 1 << place
    return holders


def _without(sets: _Sets, rows: int) -> _Sets:
    return {place: left for place, own in sets.items() if (left := own & ~rows)}


def _reduced(sets: _Sets, weights: Sequence[int]) -> tuple[list[int], _Sets]:
    """The sets that are forced, and the core that is left once dominated rows and sets are gone."""
    chosen: list[int] = []
    before, sets = None, _without(sets, 0)
    while sets != before:
        check_deadline()
        before, once, twice = sets, 0, 0
        for rows in sets.values():
            once, twice = once | rows, twice | once & rows
        if forced := [place for place, rows in sets.items() if rows & ~twice]:
            chosen += forced
            sets = _without(sets, reduce(or_, (sets[place] for place in forced)))
            continue
        # A set can go if another that is no heavier holds all its rows.
        sets, holders = dict(sets), _holders(sets)
        for place in sorted(before, reverse=True):
            rivals = reduce(and_, (holders[row] for row in members(sets[place])))
            if any(other != place and other in sets and weights[other] <= weights[place] for other in members(rivals)):
                del sets[place]
        # A row can go if every set that holds some other row holds it too.
        implied = 0
        for row, own in _holders(sets).items():
            if not implied >> row & 1:
                implied |= reduce(and_, (sets[place] for place in members(own))) & ~(1 << row)
        sets = _without(sets, implied)
    return chosen, sets


def _cost(chosen: Sequence[int], weights: Sequence[int]) -> tuple[int, int]:
    return len(chosen), sum(weights[place] for place in chosen)


def _least_cost(holders: dict[int, int], weights: Sequence[int]) -> tuple[int, int]:
    """Rows of which no set holds two need a set each."""
    used = count = weight = 0
    for own in sorted(holders.values(), key=int.bit_count):
        if not own & used:
            used, count, weight = used | own, count + 1, weight + min(weights[place] for place in members(own))
    return count, weight


def _branched(
    sets: _Sets, weights: Sequence[int], best: list[int], taken: list[int], allowance: list[int]
) -> list[int]:
    """`best`, or a better cover that starts with `taken`. The allowance of branches also bounds the depth."""
    holders = _holders(sets)
    (count, weight), (more, heavier) = _cost(taken, weights), _least_cost(holders, weights)
    least = count + more, weight + heavier
    if not sets:
        return taken if least < _cost(best, weights) else best
    for place in members(min(holders.values(), key=int.bit_count)):
        if least >= _cost(best, weights):
            break
        allowance[0] -= 1
        if allowance[0] < 0:
            raise _Spent
        forced, rest = _reduced(_without(sets, sets[place]), weights)
        best = _branched(rest, weights, best, [*taken, place, *forced], allowance)
        # Every cover with this set has been tried. No row is left bare, as none has fewer holders than this one.
        sets = {other: rows for other, rows in sets.items() if other != place}
    return best


def _greedy(sets: _Sets, weights: Sequence[int]) -> list[int]:
    left, chosen = reduce(or_, sets.values()), []
    offers = sorted((-rows.bit_count(), weights[place], place) for place, rows in sets.items())
    while left:
        claimed, weight, place = heapq.heappop(offers)
        if (gain := (sets[place] & left).bit_count()) == -claimed:
            chosen.append(place)
            left &= ~sets[place]
        elif gain:
            heapq.heappush(offers, (-gain, weight, place))
    earlier = [0]
    for place in chosen:
        earlier.append(earlier[-1] | sets[place])
    kept, later = [], 0
    for place, before in zip(reversed(chosen), reversed(earlier[:-1]), strict=True):
        if sets[place] & ~(before | later):
            kept.append(place)
            later |= sets[place]
    return kept


def _solved(sets: _Sets, weights: Sequence[int]) -> tuple[list[int], bool]:
    """By integer programming: first the number of sets, then their weight."""
    best = _greedy(sets, weights)
    if sum(rows.bit_count() for rows in sets.values()) > _SOLVER_ENTRIES:
        return best, False
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csr_array

    places = list(sets)
    rows, columns = np.array([(row, at) for at, place in enumerate(places) for row in members(sets[place])]).T
    rows = np.unique(rows, return_inverse=True)[1]
    ones, own = np.ones(len(places)), np.array([weights[place] for place in places], float)
    constraints: list[Any] = [LinearConstraint(csr_array((np.ones(len(rows)), (rows, columns))), lb=1)]
    proved = True
    for objective in [ones] if own.min() == own.max() else [ones, own]:
        if not proved or current_deadline().expired:
            return best, False
        seconds = _SOLVER_SHARE * current_deadline().remaining
        options = {"time_limit": seconds, "node_limit": _SOLVER_NODES, "mip_rel_gap": 0}
        run = partial(milp, objective, constraints=constraints, integrality=ones, bounds=(0, 1), options=options)
        try:
            result = in_time(run)  # the solver is deaf to Ctrl-C; one that is given up ends at its own limits
        except Undecided:
            return best, False
        if result.x is not None:
            found = [places[at] for at in np.flatnonzero(result.x > 0.5)]
            best = min(best, found, key=lambda cover: _cost(cover, weights))
        proved = result.status == 0
        constraints.append(LinearConstraint(ones, len(best), len(best)))
    return best, proved
