"""The search for one target: climb to good formulas, then prove size by size that none is better."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.progress import progress
from symbolic_models.search.bars import bar_of_exactness, bar_to_beat
from symbolic_models.search.climber import Climber
from symbolic_models.search.layout import Layout
from symbolic_models.search.problem import Effort, Stop
from symbolic_models.search.programs import Program
from symbolic_models.search.proof import Prover, Question
from symbolic_models.search.record import Entry, Record
from symbolic_models.search.tidying import tidied
from symbolic_models.search.walks import PER_SECOND, STRETCH
from symbolic_models.search.workers import thread_count

WORK_UNIT = 8e8  # what `Effort.work` counts
_CLIMBING_PART = 0.04  # of a proof's work, and of the allowance
_WORK_BEYOND_CORE = 1e8  # for each size
_REMOTE_WORKERS = 256  # what an executor may have, for all that we can tell


def deepest_proof(xor: bool) -> int:
    """Beyond this many leaves there are too many shapes to list."""
    return 8 if xor else 10


class Pursuit:
    def __init__(self, layout: Layout, effort: Effort, longest: int, seeds: Iterable[Program] = ()) -> None:
        self.layout, self.effort = layout, effort
        self.record = Record(layout)
        self.climber = Climber(layout, longest, effort.xor)
        self._prover = Prover(layout.rows, effort)
        self._columns = layout.rows.columns  # that proofs are over: all while that is cheap, then the core
        self._sorted = 0  # up to this size, ties among all the columns are settled
        self._allowance = math.inf if effort.work is None else effort.work * WORK_UNIT
        seeds = list(seeds)
        self.record.add(seeds)
        self.climber.settle(seeds)
        self.record.add(self.climber.best())

    @property
    def core_only(self) -> bool:
        return self._columns < self.layout.rows.columns

    @property
    def work(self) -> float:
        return (self.climber.work + self._prover.spent) / WORK_UNIT

    def widen(self, work: float) -> None:
        self.climber.widen(work)
        self.record.add(self.climber.best())

    def start_from(self, program: Program) -> None:
        self.record.add([program])
        self.climber.settle([program], STRETCH)
        self.record.add(self.climber.best())

    def prove(self, size: int, only_exact: bool = False, allowed: float = math.inf) -> Stop | None:
        """Settle one size, given that the smaller ones are settled. Say what stopped that, if anything did."""
        if size > deepest_proof(self.effort.xor):
            return "too deep to prove"
        bar = partial(bar_of_exactness if only_exact else bar_to_beat, self.record, size)
        take = partial(self._take, size)
        if self.settle(Question(size, bar, take, lambda: only_exact and self.record.within(size).score == 1), allowed):
            if not only_exact and not self.core_only:
                self._sorted = size
            return None
        return "deadline" if self.effort.work is None or current_deadline().expired else "work"

    def settle(self, question: Question, allowed: float = math.inf) -> bool:
        if self._columns > self.layout.core:
            if self._settle(question, min(allowed, _WORK_BEYOND_CORE)):
                return True
            columns, self._columns = self._columns, self.layout.core
            if not self._settle(question, allowed):
                self._columns = columns  # what has been proved so far was over all of them
                return False
            return True
        return self._settle(question, allowed)

    def settle_ties(self, size: int) -> None:
        """Choose among the formulas that tie with one that nothing can beat, if that takes little work."""
        columns = self._columns
        self.prove(size, allowed=max(STRETCH, self._prover.spent))
        self._columns = columns

    def keep_climbing(self) -> None:
        """Spend what is left on formulas that cannot be proved."""
        if self.effort.work is not None:
            self.widen(_CLIMBING_PART * self._allowance)
            return
        deadline = current_deadline()
        while not self.climber.exhausted and not deadline.expired:
            share = 1 - deadline.remaining / deadline.seconds if deadline.seconds < math.inf else None
            progress("looking for better formulas", share)
            self.widen(self.climber.work + 4 * STRETCH)

    def steps(self) -> list[Entry]:
        """The frontier, with no needless negation where ties are not settled."""
        self.record.add(
            tidied(self.layout, entry).program for entry in self.record.steps() if entry.size > self._sorted
        )
        return self.record.steps()

    def _settle(self, question: Question, allowed: float) -> bool:
        plans = self._prover.plans(question, self._columns, self._allowed(allowed))
        if not plans[0].done and plans[0].work <= 4 * self._allowed(allowed):
            # The better the formula in hand, the cheaper the proof.
            before = self.record.within(question.size).score
            time_left = math.inf if self.effort.work is not None else current_deadline().remaining
            self.widen(min(_CLIMBING_PART * plans[0].work, time_left * PER_SECOND / 4))
            if self.record.within(question.size).score > before:
                plans = self._prover.plans(question, self._columns, self._allowed(allowed))
        return self._prover.settle(question, plans, self._allowed(allowed))

    def _allowed(self, most: float) -> float:
        """The work that a proof may still take. With no allowance, more than the time left could hold."""
        if self.effort.work is not None:
            return min(most, self._allowance - self._prover.spent)
        workers = _REMOTE_WORKERS if self.effort.executor else thread_count(self.effort)
        return min(most, 2 * current_deadline().remaining * PER_SECOND * workers)

    def _take(self, size: int, programs: list[Program]) -> bool:
        if not programs:
            return False
        before = self.record.within(size).score
        self.record.add(programs)
        if self.record.within(size).score == before:
            return False
        self.start_from(self.record.within(size).program)
        return True
