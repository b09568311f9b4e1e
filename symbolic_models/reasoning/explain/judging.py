"""Putting an answer to the headline hooks, with the means to test it."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from symbolic_models.base import hooks
from symbolic_models.base.bits import Mask, count, pack, unpack
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.hooks import Counts, Remarks, Singles, Trial
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.reasoning.explain.refining import refined
from symbolic_models.reasoning.explain.request import Request
from symbolic_models.reasoning.explain.scoring import scored, target_of, weigh
from symbolic_models.reasoning.explain.searching import Found, Study
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import NEAR_ENOUGH, Effort, Scored


def headline_of(study: Study, found: Found, request: Request, matched: Remarks) -> tuple[Scored, Remarks]:
    """The step of the frontier that is the answer for a study's one target."""
    steps, conditions = found.frontier.steps, found.conditions
    free = request.max_size is None and not steps[-1].exact
    enough = max(steps[-1].score - NEAR_ENOUGH, steps[-1].score / 2)  # or a rare target would get the constant
    usual = next(step for step in steps if step.score >= enough) if free else steps[-1]
    if not found.searched and found.frontier.stopped == "deadline":
        return usual, Remarks({"verdict": None, "held_out": None})
    sampled = request.crisp and (study.kb.universe.table or study.kb.ground.family)
    quick = replace(request.effort, max_size=min(steps[-1].size, Effort.max_size), prove=False, executor=None)
    trial = Trial(
        tuple(map(_counts, steps)),
        usual.size,
        free and not request.exact,
        unpack(found.target.inside, conditions.rows.count),
        conditions.weights,
        partial(_rerun, study, found, quick) if sampled else None,
        request.settings,
        tried=len(conditions) + len(conditions.thinned) * conditions.rows.count,
        xor=request.xor,
        bounded=request.max_size is not None or request.exact,
        singles=cache(partial(_singles, found)),
        matched=None if request.crisp else matched,
    )
    for judge in hooks.headline_hooks():
        if (judgement := judge(trial)) is not None:
            allowed = [step for step in steps if step.size <= max(0, judgement.size)]
            return allowed[-1] if trial.free else usual, judgement.remarks
    return usual, Remarks()


def _counts(step: Scored) -> Counts:
    return Counts(step.size, step.tp, step.fp, step.fn)


def _rerun(study: Study, found: Found, effort: Effort, training: Mask, held_out: Mask) -> list[Counts]:
    check_deadline()
    conditions, inside = found.conditions, found.target.inside
    if any(each.threshold is not None for each in conditions.items):  # nothing else depends on the rows
        if not (used := training | held_out).all():
            study, training, held_out = _narrowed(study, used), training[used], held_out[used]
        conditions = study.conditions(None, training)
        inside = conditions.targets[0]
    seen, unseen = (target_of(inside, len(training), pack(rows)) for rows in (training, held_out))
    conditions, steps = refined(conditions, seen, best_formulas(conditions.matrix, seen, effort).steps)
    check_deadline()  # a search that was cut short would make the formulas look worse than they are
    return [
        _counts(scored(each.formula, conditions.evaluate(each.formula), unseen, conditions.weights)) for each in steps
    ]


def _narrowed(study: Study, rows: Mask) -> Study:
    universe = listed_universe(study.kb.universe)
    kept = universe.mask(study.within).copy()
    kept[np.flatnonzero(kept)[~rows]] = False
    return replace(study, within=universe.dataset(kept), weights=None if study.weights is None else study.weights[rows])


def _singles(found: Found) -> Singles:
    conditions, weights, sides = found.conditions, found.conditions.weights, (found.target.inside, found.target.outside)
    if weights is None and not isinstance(conditions.lines, np.ndarray):  # the sets of a family stay sparse
        inside = unpack(sides[0], conditions.rows.count)
        tp = [int(np.count_nonzero(inside[members])) for members in conditions.lines]
        fp = [len(members) - hits for members, hits in zip(conditions.lines, tp, strict=True)]
    else:
        tally = count if weights is None else partial(weigh, weights=weights)
        tp, fp = ([tally(conditions.line(index) & side) for index in range(len(conditions))] for side in sides)
    formulas = [each.formula for each in conditions.items]
    positives, negatives = (weigh(side, weights) for side in sides)
    for index, each in enumerate(conditions.items):
        if each.opposite is not None:
            formulas.append(each.opposite)
            tp.append(positives - tp[index])
            fp.append(negatives - fp[index])
    return Singles(tp, fp, lambda index: to_text(formulas[index]))
