"""Putting targets to the search, with thresholds scouted before it and refined after it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import Deadline, check_deadline, current_deadline, overtime, under
from symbolic_models.base.errors import Undecided
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.gather import gather, with_parting_cuts
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.refining import refined, slots_of
from symbolic_models.reasoning.explain.scoring import target_of
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.frontier import best_for_each, best_formulas
from symbolic_models.search.problem import Clash, Effort, Frontier, Target
from symbolic_models.universe.protocol import Dataset, Element

_SCOUTED_SIZE = 6
_SCOUTED_TARGETS = 8  # the thresholds of more would crowd the proof
_GRACE = 0.2  # of the time limit, for refining what was found as it ran out


@dataclass(frozen=True, eq=False)
class Study:
    """Targets that may use the same conditions over the same rows, and so share their preparation."""

    kb: KnowledgeBase
    choice: Choice
    targets: Sequence[Dataset]
    within: Dataset
    weights: NDArray[Any] | None
    thorough: bool = True  # whether the search also gets more thresholds than its proof can cover

    def conditions(self, max_size: int | None, training: Mask | None = None, spare: bool = False) -> Conditions:
        return gather(
            self.kb,
            self.choice,
            self.targets,
            within=self.within,
            weights=self.weights,
            training=training,
            max_size=max_size,
            spare=spare,
        )


@dataclass(frozen=True, eq=False)
class Found:
    """A frontier with the conditions that its slots stand for. The proof is over `searched` of them."""

    conditions: Conditions
    target: Target
    frontier: Frontier
    searched: int
    clash: Clash | None = None

    @property
    def thinned(self) -> tuple[str, ...]:
        """The columns of which the proof covers only some cuts."""
        spare = (each.column for each in self.conditions.items if self.frontier.core_only and each.spare)
        return tuple(filter(None, dict.fromkeys([*(axis.name for axis in self.conditions.thinned), *spare])))

    @property
    def passed_over(self) -> int:
        """How many of those columns the proof covers no condition on."""
        covered = {each.column for each in self.conditions.items if not (self.frontier.core_only and each.spare)}
        return sum(name not in covered for name in self.thinned)

    @property
    def twins(self) -> tuple[Element, Element] | None:
        """An element for each row of the clash."""
        if self.clash is None:
            return None
        rows = self.conditions.rows
        inside, outside = (np.arange(rows.count) == row for row in (self.clash.inside, self.clash.outside))
        return rows.dataset(inside).smallest(), rows.dataset(outside).smallest()


def nearest(study: Study, effort: Effort, max_size: int | None) -> Iterator[Found]:
    """The best formulas of each size for each target."""
    conditions, targets, seeds = _scouted(study, effort, max_size)
    frontiers: Iterable[Frontier]
    if len(targets) == 1:
        frontiers = [best_formulas(conditions.matrix, targets[0], effort, seeds[0])]
    else:
        frontiers = best_for_each(conditions.matrix, targets, effort)
    grace = current_deadline()
    for target, frontier in zip(targets, frontiers, strict=True):
        grace = grace_period() if grace is current_deadline() else grace
        with under(grace):
            grown, steps = refined(conditions, target, frontier.steps)
        # The bound is over the conditions searched. A threshold that has moved since may pass it.
        bound = max(frontier.upper_bound, steps[-1].score)
        yield replace(_found(conditions, target, replace(frontier, steps=steps, upper_bound=bound)), conditions=grown)


def exact(study: Study, effort: Effort, max_size: int | None) -> Iterator[Found]:
    """An exact formula for each target. Where two rows or `max_size` rule one out, the nearest formulas."""
    shared, targets, seeds = _scouted(study, effort, None)
    for target, scouted in zip(targets, seeds, strict=True):
        conditions, cuts = shared, 16
        outcome = shortest_exact(conditions.matrix, target, effort, scouted)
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
            yield _found(conditions, target, frontier)
        else:
            yield _found(conditions, target, outcome)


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
            with overtime():
                bare = replace(study, choice=replace(study.choice, models=(), features=()), targets=[dataset])
                found = _hasty(bare.conditions(None), 0, effort)
        yield found


def _hasty(conditions: Conditions, place: int, effort: Effort) -> Found:
    target = target_of(conditions.targets[place], conditions.rows.count)
    steps = best_formulas(conditions.matrix, target, replace(effort, prove=False, executor=None)).steps
    return Found(conditions, target, Frontier(steps, 0, Fraction(1), "deadline"), len(conditions))


def _scouted(study: Study, effort: Effort, max_size: int | None) -> tuple[Conditions, list[Target], list[list[Node]]]:
    """The conditions, of which the proof must cover those that a quick search chooses; and that search's formulas."""
    conditions = study.conditions(max_size, spare=study.thorough)
    targets = [target_of(inside, conditions.rows.count) for inside in conditions.targets]
    if conditions.matrix.core is None or len(targets) > _SCOUTED_TARGETS:
        return conditions, targets, [[] for _ in targets]
    quick = replace(effort, max_size=min(effort.max_size, _SCOUTED_SIZE), prove=False, executor=None)
    seeds = [[step.formula for step in best_formulas(conditions.matrix, target, quick).steps] for target in targets]
    return conditions.requiring(slots_of(chain(*seeds))), targets, seeds


def _found(conditions: Conditions, target: Target, frontier: Frontier) -> Found:
    return Found(
        conditions, target, frontier, sum(not (frontier.core_only and each.spare) for each in conditions.items)
    )


def _parts(axis: Axis, clash: Clash) -> bool:
    """Whether some cut of this column would tell the two rows apart."""
    return axis.column.cell(clash.inside) != axis.column.cell(clash.outside)


def grace_period() -> Deadline:
    """The deadline, or a little more where it is near."""
    deadline = current_deadline()
    if deadline.interrupted or deadline.remaining > _GRACE * deadline.seconds:
        return deadline
    return Deadline(_GRACE * deadline.seconds)
