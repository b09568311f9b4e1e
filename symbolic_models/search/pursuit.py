"""The search for one target: climb to good formulas, then prove size by size that none is better."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.progress import progress
from symbolic_models.search.bars import bar_of_exactness, bar_to_beat
from symbolic_models.search.climber import Climber
from symbolic_models.search.findings import Bar
from symbolic_models.search.layout import Layout
from symbolic_models.search.problem import Effort, Stop
from symbolic_models.search.programs import Program
from symbolic_models.search.proof import Prover, Question
from symbolic_models.search.record import Record
from symbolic_models.search.regions import Reals
from symbolic_models.search.walks import PER_SECOND, STRETCH
from symbolic_models.search.workers import thread_count

WORK_UNIT = 1.5e9  # what `Effort.work` counts
_CLIMBING_PART = 0.06  # of the work
_REMOTE_WORKERS = 256  # what an executor may have, for all that we can tell


def deepest_proof(xor: bool) -> int:
    """Beyond this many leaves there are too many shapes to list."""
    return 8 if xor else 10


class Pursuit:
    def __init__(self, layout: Layout, effort: Effort, longest: int, seeds: Iterable[Program] = ()) -> None:
        self.layout, self.effort = layout, effort
        self.record = Record(layout)
        self.climber = Climber(layout, longest, effort.xor)
        self.prover = Prover(layout.rows, effort)
        self._allowance = math.inf if effort.work is None else effort.work * WORK_UNIT
        seeds = list(seeds)
        self.record.add(seeds)
        self.climber.settle(seeds)
        self._note_climb()

    @property
    def allowed(self) -> float:
        """The work that a proof may still take. With no allowance, several times what the time could hold."""
        if self._allowance < math.inf:
            return self._allowance - self.prover.spent
        workers = _REMOTE_WORKERS if self.effort.executor else thread_count(self.effort)
        return 3 * current_deadline().remaining * PER_SECOND * workers

    def widen(self, work: float) -> None:
        self.climber.widen(work)
        self._note_climb()

    def start_from(self, program: Program) -> None:
        self.record.add([program])
        self.climber.settle([program], STRETCH)
        self._note_climb()

    def prove(self, size: int, only_exact: bool = False, allowed: float = math.inf) -> Stop | None:
        """Settle one size, given that the smaller ones are settled. Say what stopped that, if anything did."""
        if size > deepest_proof(self.effort.xor):
            return "too deep to prove"
        bar: Callable[[], tuple[Bar, Reals]] = partial(
            bar_of_exactness if only_exact else bar_to_beat, self.record, size
        )
        question = Question(
            size, bar, partial(self._take, size), lambda: only_exact and self.record.within(size).score == 1
        )
        plans = self.prover.plans(question, min(allowed, self.allowed))
        if not plans[0].done:  # the better the formula in hand, the cheaper the proof
            before, work = self.record.within(size).score, _CLIMBING_PART * min(plans[0].work, allowed, self.allowed)
            self.widen(work)
            if self.record.within(size).score > before:
                plans = self.prover.plans(question, min(allowed, self.allowed))
        if self.prover.settle(question, plans, min(allowed, self.allowed)):
            return None
        return "deadline" if self.effort.work is None or current_deadline().expired else "work"

    def settle_ties(self, size: int) -> None:
        """Choose among the formulas that tie with one that nothing can beat, if that takes little work."""
        if size and self.prover.spent < self._allowance:
            self.prove(size, allowed=max(2 * STRETCH, self.prover.spent))

    def keep_climbing(self) -> None:
        """Spend what is left on formulas that cannot be proved."""
        if self.effort.work is not None:
            self.widen(_CLIMBING_PART * self._allowance)
            return
        deadline = current_deadline()
        while not self.climber.exhausted and not deadline.expired:
            progress(
                "looking for better formulas",
                1 - deadline.remaining / deadline.seconds if deadline.seconds < math.inf else None,
            )
            self.widen(self.climber.work + 4 * STRETCH)

    def _take(self, size: int, programs: list[Program]) -> bool:
        if not programs:
            return False
        before = self.record.within(size).score
        self.record.add(programs)
        if self.record.within(size).score == before:
            return False
        self.start_from(self.record.within(size).program)
        return True

    def _note_climb(self) -> None:
        self.record.add(self.climber.best())
