"""Putting targets to the search, with thresholds scouted before it and refined after it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import Deadline, check_deadline, current_deadline, under
from symbolic_models.base.errors import Undecided
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.cuts import affordable
from symbolic_models.knowledge.conditions.gather import gather, with_parting_cuts
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.refining import adopt, refined
from symbolic_models.reasoning.explain.scoring import target_of
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.frontier import best_for_each, best_formulas
from symbolic_models.search.problem import Clash, Effort, Frontier, Scored, Target
from symbolic_models.universe.protocol import Dataset

_SCOUTED_SIZE = 3  # what a search can afford over the finest cuts
_SCOUTING_WORK = 0.5
_SCOUTED_TARGETS = 8  # the thresholds of more would crowd the proof
_SCOUTED_ROWS = 2_000_000
_GRACE = 0.2  # of the time limit, for refining what was found as it ran out


@dataclass(frozen=True, eq=False)
class Study:
    """Targets that may use the same conditions over the same rows, and so share their preparation."""

    kb: KnowledgeBase
    choice: Choice
    targets: Sequence[Dataset]
    within: Dataset
    weights: NDArray[Any] | None

    def conditions(self, max_size: int | None, training: Mask | None = None) -> Conditions:
        return gather(
            self.kb,
            self.choice,
            self.targets,
            within=self.within,
            weights=self.weights,
            training=training,
            max_size=max_size,
        )


@dataclass(frozen=True, eq=False)
class Found:
    """A frontier with the conditions that its slots stand for. The proof is over the first `searched` of them."""

    conditions: Conditions
    target: Target
    frontier: Frontier
    searched: int
    clash: Clash | None = None


def nearest(study: Study, effort: Effort, max_size: int | None) -> Iterator[Found]:
    """The best formulas of each size for each target."""
    conditions, targets, seeds = _scouted(study, effort, max_size)
    if len(targets) == 1:
        frontiers = [best_formulas(conditions.matrix, targets[0], effort, [seed.formula for seed in seeds[0]])]
    else:
        frontiers = best_for_each(conditions.matrix, targets, effort)
    grace = grace_period()
    for target, frontier, scouted in zip(targets, frontiers, seeds, strict=True):
        with under(grace):
            grown, steps = refined(conditions, target, [*frontier.steps, *scouted])
        # The bound is over the conditions searched. A threshold that has moved since may pass it.
        bound = max(frontier.upper_bound, steps[-1].score)
        yield Found(grown, target, replace(frontier, steps=steps, upper_bound=bound), len(conditions))


def exact(study: Study, effort: Effort, max_size: int | None) -> Iterator[Found]:
    """An exact formula for each target. Where two rows or `max_size` rule one out, the nearest formulas."""
    shared, targets, seeds = _scouted(study, effort, None)
    for target, scouted in zip(targets, seeds, strict=True):
        conditions, cuts = shared, 16
        outcome = shortest_exact(conditions.matrix, target, effort, [seed.formula for seed in scouted])
        while isinstance(outcome, Clash) and any(_parts(axis, outcome) for axis in conditions.thinned):
            check_deadline()
            cuts *= 4
            conditions = with_parting_cuts(conditions, target.inside, cuts)
            outcome = shortest_exact(conditions.matrix, target, effort)
        if isinstance(outcome, Clash):
            frontier = best_formulas(shared.matrix, target, replace(effort, prove=False))
            yield Found(shared, target, frontier, len(shared), outcome)
        elif max_size is not None and outcome.steps[-1].size > max_size:
            frontier = best_formulas(conditions.matrix, target, replace(effort, work=None))
            yield Found(conditions, target, frontier, len(conditions))
        else:
            yield Found(conditions, target, outcome, len(conditions))


def overdue(study: Study, effort: Effort, grace: Deadline) -> Iterator[Found]:
    """For targets that the deadline left unsearched: the quick search while the grace lasts, and then a constant."""
    conditions = None
    for place, dataset in enumerate(study.targets):
        found = None
        with suppress(Undecided), under(grace):
            check_deadline()
            conditions = study.conditions(None) if conditions is None else conditions
            found = _hasty(conditions, place, effort)
        if found is None:
            with under(Deadline()):
                bare = replace(study, choice=replace(study.choice, models=(), features=()), targets=[dataset])
                found = _hasty(bare.conditions(None), 0, effort)
        yield found


def _hasty(conditions: Conditions, place: int, effort: Effort) -> Found:
    target = target_of(conditions.targets[place], conditions.rows.count)
    steps = best_formulas(conditions.matrix, target, replace(effort, prove=False, executor=None)).steps
    return Found(conditions, target, Frontier(steps, 0, Fraction(1), "deadline"), len(conditions))


def _scouted(study: Study, effort: Effort, max_size: int | None) -> tuple[Conditions, list[Target], list[list[Scored]]]:
    """The conditions for a deep search, with the thresholds and formulas that a short one finds over finer cuts."""
    conditions = study.conditions(max_size)
    rows = conditions.rows.count
    targets = [target_of(inside, rows) for inside in conditions.targets]
    seeds: list[list[Scored]] = [[] for _ in targets]
    deep = effort.max_size > _SCOUTED_SIZE
    if conditions.thinned and deep and len(targets) <= _SCOUTED_TARGETS and rows <= _SCOUTED_ROWS:
        finer = affordable(_SCOUTED_SIZE, rows) > affordable(max_size, rows)
        fine = study.conditions(_SCOUTED_SIZE) if finer else conditions
        quick = replace(effort, max_size=_SCOUTED_SIZE, work=_SCOUTING_WORK, prove=finer, executor=None)
        for place, target in enumerate(targets):
            scouted = refined(fine, target, best_formulas(fine.matrix, target, quick).steps)
            conditions, seeds[place] = adopt(conditions, *scouted)
    return conditions, targets, seeds


def _parts(axis: Axis, clash: Clash) -> bool:
    """Whether some cut of this column would tell the two rows apart."""
    return axis.column.cell(clash.inside) != axis.column.cell(clash.outside)


def grace_period() -> Deadline:
    """The deadline, or a little more where it is near."""
    deadline = current_deadline()
    if deadline.interrupted or deadline.remaining > _GRACE * deadline.seconds:
        return deadline
    return Deadline(_GRACE * deadline.seconds)
