"""The shortest formula that holds on every row inside the target and on none outside it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from symbolic_models.base.bits import unpack
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.nodes import Node
from symbolic_models.search.cover import Cover
from symbolic_models.search.factoring import factored
from symbolic_models.search.layout import Layout, lay_out
from symbolic_models.search.problem import Clash, Effort, Frontier, Matrix, Stop, Target
from symbolic_models.search.programs import Program, negated, size_of
from symbolic_models.search.pursuit import WORK_UNIT, Pursuit
from symbolic_models.search.record import Entry, entry_of, scored
from symbolic_models.search.spelling import to_programs
from symbolic_models.search.walks import STRETCH

_LONGEST_CLIMB = 40
_COVERING_WORK = WORK_UNIT / 2


def shortest_exact(matrix: Matrix, target: Target, effort: Effort, seeds: Sequence[Node] = ()) -> Frontier | Clash:
    """The last step is exact, whatever its length, and no shorter exact formula has up to `proved_up_to` leaves.

    The steps before it are the best of their sizes, as far as that took little work to prove.
    `effort.max_size` and `effort.prove` play no part.
    """
    layout = lay_out(matrix, target)
    if clash := _clash(matrix, target, layout):
        return clash
    if not layout.positives or not layout.negatives:
        constant = entry_of(layout, ())
        return Frontier((scored(layout, constant),), 0, constant.score, "finished")
    programs = [*to_programs(layout, seeds), _covering(layout, 1)[0]]
    shortest = min(size_of(program) for program in programs if entry_of(layout, program).score == 1)
    pursuit = Pursuit(layout, effort, min(shortest, _LONGEST_CLIMB), programs)

    best_up_to = 0
    while best_up_to + 1 < _exact(pursuit).size and not pursuit.prove(best_up_to + 1, allowed=STRETCH / 2):
        best_up_to += 1
    if best_up_to + 1 < _exact(pursuit).size:
        _cover_more_widely(pursuit, _COVERING_WORK * min(4, effort.work or 4))
    proved = best_up_to
    stopped: Stop | None = None
    while not stopped and proved + 1 < _exact(pursuit).size:
        stopped = pursuit.prove(proved + 1, only_exact=True)
        proved += not stopped
    if stopped:
        pursuit.keep_climbing()
    if proved + 1 >= _exact(pursuit).size:
        pursuit.settle_ties(_exact(pursuit).size)
        proved, stopped = _exact(pursuit).size, None
    steps = (entry for entry in pursuit.steps() if entry.size <= best_up_to or entry.score == 1)
    formulas = tuple(scored(layout, entry) for entry in steps)
    return Frontier(formulas, proved, Fraction(1), stopped or "finished", pursuit.core_only)


def _exact(pursuit: Pursuit) -> Entry:
    return pursuit.record.within(math.inf)


def _clash(matrix: Matrix, target: Target, layout: Layout) -> Clash | None:
    mixed = (layout.inside > 0) & (layout.outside > 0)
    if not mixed.any():
        return None
    group, counts = layout.distinct.group, True if matrix.weights is None else matrix.weights > 0
    inside = int(np.argmax(mixed[group] & unpack(target.inside, matrix.rows) & counts))
    return Clash(inside, int(np.argmax((group == group[inside]) & unpack(target.outside, matrix.rows) & counts)))


def _covering(layout: Layout, width: int) -> tuple[Program, float]:
    """The shorter of a cover of the target and a cover of the rest, factored; and the work that they took."""
    inside, outside = Cover(layout, outside=False), Cover(layout, outside=True)
    terms = inside.terms(width)
    assert terms
    programs = [factored(terms)]
    with suppress(Undecided):
        if others := outside.terms(width, most_literals=2 * sum(map(len, terms))):
            programs.append(negated(factored(others)))
    return min(programs, key=len), inside.work + outside.work


def _cover_more_widely(pursuit: Pursuit, allowed: float) -> None:
    spent = 0.0
    with suppress(Undecided):
        for width in 3, 12, 48:
            program, work = _covering(pursuit.layout, width)
            pursuit.start_from(program)
            spent += work
            if spent + 4 * work > allowed:
                return
