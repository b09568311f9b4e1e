"""Proves that no formula of one size passes a bar, or finds those that do.

Filling shapes from all the columns is quick where few errors are allowed. Screening sets of columns first is quick
where many are. The work of both is estimated, and the cheaper is cut into shares. Results are taken in the order of
the shares, whoever ran them, so neither the answer nor the work depends on the number of workers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import Reals
from symbolic_models.base.progress import progress
from symbolic_models.base.wording import counted
from symbolic_models.search.cells import MOST_COLUMNS
from symbolic_models.search.findings import Bar
from symbolic_models.search.jobs import Job, Outcome, run_job
from symbolic_models.search.problem import Effort
from symbolic_models.search.programs import Program
from symbolic_models.search.regions import Rows, lane_count
from symbolic_models.search.walks import STRETCH, new_meter
from symbolic_models.search.workers import Workers

_SMALL = 2e6  # work that is not worth sharing out
_SHARE = 2e7  # the work of a share, where there are neither very few nor very many
_MOST_SHARES = 4096


@dataclass(frozen=True)
class Question:
    """`bar` gives the present bar and costs. `take` is given what passes, and says whether the bar has risen."""

    size: int
    bar: Callable[[], tuple[Bar, Reals]]
    take: Callable[[list[Program]], bool]
    answered: Callable[[], bool] = lambda: False  # whether the rest of the branches no longer matter


@dataclass(frozen=True)
class Plan:
    columns: int
    screened: bool
    work: float
    by_depth: Reals
    done: bool = False  # the estimate happened to take every branch


class Prover:
    def __init__(self, rows: Rows, effort: Effort) -> None:
        self.spent = 0.0
        self._rows = rows
        self._xor = effort.xor
        self._workers = Workers(rows, effort)

    def plans(self, question: Question, columns: int, allowed: float) -> list[Plan]:
        """The ways to settle a question, the cheapest first. Estimates are refined while that costs little."""
        if not columns:
            return [Plan(columns, False, 0.0, np.zeros(1), done=True)]
        routes = [True, False] if 2 < question.size <= MOST_COLUMNS else [False]
        if question.size == 2 and columns > 64:
            routes.insert(0, True)
        plans = {screened: Plan(columns, screened, math.inf, np.zeros(1)) for screened in routes}
        start, fan = self.spent, 2
        one_pass = (self._rows.words + 30) * lane_count(columns) / 8
        # A small size that promises to be quick is simply tried.
        trifling = max(self.spent, one_pass) * (columns if question.size > 1 else 1) < 4 * _SMALL and question.size < 4
        while not current_deadline().expired and not question.answered():
            for screened in routes:
                job = self._job(question, plans[screened], max(STRETCH, one_pass * 2 ** (question.size + 1)))
                outcome = run_job(self._rows, replace(job, fan=0 if trifling else fan))
                self.spent += outcome.spent
                if question.take(outcome.programs):
                    break
                if outcome.finished:
                    work = float(outcome.work.sum())
                    plans[screened] = Plan(columns, screened, work, outcome.work, done=work == outcome.spent)
                    if plans[screened].done or (screened and work < max(_SMALL / 4, 4 * outcome.spent)):
                        return [plans[screened]]
            else:
                cheapest = min(plan.work for plan in plans.values())
                next_round = (self.spent - start) * 1.5 ** (question.size - 1)
                if next_round > min(cheapest / 25, allowed / 50, STRETCH) or cheapest > 1000 * allowed:
                    break
                fan, trifling = fan + (fan + 1) // 2, False
        return sorted(plans.values(), key=lambda plan: plan.work)

    def settle(self, question: Question, plans: list[Plan], allowed: float) -> bool:
        """Whether the question was settled within this much work and the deadline."""
        end = self.spent + allowed
        while not plans[0].done and not question.answered():
            best, others = plans[0], plans[1:]
            if best.work > 2 * (end - self.spent) or current_deadline().expired:
                return False
            # An estimate can be far too low, so a plan is given up once another looks much the better.
            bound = min([end - self.spent, *(max(_SMALL, 4 * other.work) for other in others)])
            work = self._follow(question, best, bound if best.work > _SMALL else min(bound, 8 * _SMALL))
            if work is None:
                return True
            plans = sorted([replace(best, work=work), *others], key=lambda plan: plan.work)
        return True

    def _follow(self, question: Question, plan: Plan, allowed: float) -> float | None:
        """Run the shares. Where they would take more than is allowed, stop and give a new estimate."""
        shares, split = _cut_up(plan, question.size)
        label = f"proving formulas of {counted(question.size, 'leaf', 'leaves')}"
        share, spent, room = 0, 0.0, Job.room
        while share < shares and not current_deadline().expired:
            job = self._job(question, plan, allowed)
            jobs = (
                replace(job, meter=new_meter(allowed), share=each, shares=shares, split=split, room=room)
                for each in range(share, shares)
            )
            with closing(self._outcomes(jobs, alone=shares == 1)) as outcomes:
                for outcome in outcomes:
                    self.spent += outcome.spent
                    risen = question.take(outcome.programs)
                    if question.answered():
                        return None
                    if risen:
                        share, spent = 0, 0.0  # another bar has other branches, and shares them out otherwise
                        break
                    if outcome.crowded and not outcome.finished:
                        room *= 8
                        break
                    share, spent = share + 1, spent + outcome.spent
                    projected = spent * shares / share
                    if not outcome.finished or (share < shares and projected > allowed * (1 + 8 / share)):
                        return max(projected, 2 * allowed + 1)
                    progress(label, share / shares)
        return None if share == shares else math.inf

    def _outcomes(self, jobs: Generator[Job, None, None], alone: bool) -> Generator[Outcome, None, None]:
        if alone:
            return (run_job(self._rows, job) for job in jobs)
        return self._workers.results(run_job, jobs, Job.halt)

    def _job(self, question: Question, plan: Plan, allowed: float) -> Job:
        return Job(question.size, plan.columns, self._xor, *question.bar(), plan.screened, new_meter(allowed))


def _cut_up(plan: Plan, size: int) -> tuple[int, int]:
    """How many shares, and the depth whose branches they divide. Every share repeats the work down to there."""
    if plan.work <= _SMALL:
        return 1, -1
    repeated = np.cumsum(plan.by_depth)[: max(1, size - 1)]
    shares = min(plan.work / _SMALL * 2, 8 + plan.work / _SHARE, plan.work / (20 * repeated[0] + 1), _MOST_SHARES)
    shares = 2 * max(1, math.ceil(shares / 2))
    return shares, max(0, int(np.count_nonzero(repeated * shares <= plan.work / 20)) - 1)
