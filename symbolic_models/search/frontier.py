"""The best formula at each size, for one target or many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbolic_models.base.deadline import Deadline, current_deadline, under
from symbolic_models.base.progress import listening, progress
from symbolic_models.formula.nodes import Node
from symbolic_models.search.ceilings import ceiling_of_rows, ceiling_of_size
from symbolic_models.search.layout import lay_out
from symbolic_models.search.problem import Effort, Frontier, Matrix, Stop, Target
from symbolic_models.search.programs import size_of
from symbolic_models.search.pursuit import Pursuit
from symbolic_models.search.record import entry_of, scored
from symbolic_models.search.spelling import to_programs
from symbolic_models.search.workers import Workers, thread_count

_QUICK_WORK = 2e6
_WORTH_A_THREAD = 0.003  # with less work for each target, threads only queue for the interpreter


def best_formulas(matrix: Matrix, target: Target, effort: Effort, seeds: Sequence[Node] = ()) -> Frontier:
    """`seeds` are formulas to start from, beside the search's own."""
    layout = lay_out(matrix, target)
    longest, constant = effort.max_size, entry_of(layout, ())
    if constant.score == 1 or not layout.rows.columns or not longest:
        return Frontier((scored(layout, constant),), longest, constant.score, "finished")
    programs = [program for program in to_programs(layout, seeds) if size_of(program) <= longest]
    pursuit, ceiling = Pursuit(layout, effort, longest, programs), ceiling_of_rows(layout)
    proved = 0
    stopped: Stop | None = None if effort.prove else "work"
    while not stopped and proved < longest:
        best = pursuit.record.within(proved + 1)
        if best.score == ceiling:
            if best.size > proved:
                pursuit.settle_ties(best.size)
            proved = longest
        else:
            stopped = pursuit.prove(proved + 1)
            proved += not stopped
    if not effort.prove:
        pursuit.widen(_QUICK_WORK)
    elif stopped:
        pursuit.keep_climbing()
    steps = pursuit.steps() if effort.prove else pursuit.record.steps()
    bound = min(ceiling, ceiling_of_size(layout, longest)) if stopped else steps[-1].score
    formulas = tuple(scored(layout, entry) for entry in steps)
    return Frontier(formulas, proved, bound, stopped or "finished", pursuit.core_only, pursuit.work)


@dataclass(frozen=True)
class _Errand:
    target: Target
    effort: Effort
    deadline: Deadline

    def halt(self) -> None:
        self.deadline.interrupt()


def best_for_each(matrix: Matrix, targets: Sequence[Target], effort: Effort) -> Iterator[Frontier]:
    """Each worker takes whole targets. Threads do so only where there are enough, and each is worth a thread."""
    done, threads, work = 0, thread_count(effort), 0.0
    while done < len(targets):
        left = len(targets) - done
        if left > 1 if effort.executor else 1 < threads <= left // 2 and work > _WORTH_A_THREAD * done:
            break
        frontier = best_formulas(matrix, targets[done], effort)
        done, work = done + 1, work + frontier.work
        yield frontier
    alone, deadline = replace(effort, threads=1, executor=None), current_deadline()
    errands = (_Errand(target, alone, Deadline(deadline.remaining)) for target in targets[done:])
    for frontier in Workers(matrix, effort).results(_run_errand, errands, _Errand.halt):
        done += 1
        progress("explaining the targets", done / len(targets))
        yield frontier
    for target in targets[done:]:  # past the deadline, these get the quickest of searches
        yield best_formulas(matrix, target, effort)


def _run_errand(matrix: Matrix, errand: _Errand) -> Frontier:
    with under(errand.deadline), listening(None):
        return best_formulas(matrix, errand.target, errand.effort)
