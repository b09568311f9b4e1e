"""Calling the two hooks: another way to match, and the choice of the headline."""

from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import cast

import numpy as np

from symbolic_models.base import hooks
from symbolic_models.base.bits import unpack
from symbolic_models.base.errors import InputError, did_you_mean
from symbolic_models.base.hooks import Counts, Evidence, Remarks, Trial
from symbolic_models.base.wording import listed
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.thresholds import Condition
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.reasoning.explain.request import Request
from symbolic_models.reasoning.explain.scoring import target_of
from symbolic_models.reasoning.explain.searching import Found, Study, held_out_counts
from symbolic_models.search.frontier import best_formulas
from symbolic_models.search.problem import Scored
from symbolic_models.universe.protocol import ListedUniverse, Rows

NEAR_ENOUGH = Fraction(1, 100)  # a longer formula must gain more than this to be the headline


def check_match(match: str) -> None:
    if match not in ("jaccard", "exact") and match not in hooks.match_hooks():
        known = ["jaccard", "exact", *hooks.match_hooks()]
        raise InputError(f"--match takes {listed(known, 'or')}, not `{match}`", hint=did_you_mean(str(match), known))


def matched(study: Study, request: Request) -> tuple[Found, Remarks]:
    """The search for a study's one target, on the matrix that the match hook makes."""
    kb, crisp = study.kb, study.conditions(request.max_size)
    table = kb.universe.table
    if table is not None:
        table = table.take(np.flatnonzero(cast("ListedUniverse", kb.universe).mask(study.within)))
    texts = tuple(to_text(each.formula) for each in crisp.items)
    given = Evidence(texts, crisp.bits, crisp.targets[0], crisp.rows.count, crisp.weights)
    made: Evidence = hooks.match_hooks()[request.match].load()(given, table, request.settings)

    items = tuple(Condition(kb.parse(text)) for text in made.conditions)
    rows = cast("Rows", SimpleNamespace(count=made.rows))  # they stand for no elements
    conditions = Conditions(items, made.bits, rows, made.target[None], made.weights, crisp.left_out)
    target = target_of(made.target, made.rows)
    frontier = best_formulas(conditions.matrix, target, request.effort)
    return Found(conditions, target, frontier, len(items)), made.remarks


def headline_of(study: Study, found: Found, request: Request) -> tuple[Scored, Remarks]:
    """The step of the frontier that is the answer for a study's one target."""
    steps = found.frontier.steps
    free = request.max_size is None and not steps[-1].exact
    usual = next(step for step in steps if step.score >= steps[-1].score - NEAR_ENOUGH) if free else steps[-1]
    for judge in () if request.exact else hooks.headline_hooks():
        sampled = request.match == "jaccard" and (study.kb.universe.table or study.kb.ground.family)
        trial = Trial(
            tuple(Counts(step.size, step.tp, step.fp, step.fn) for step in steps),
            usual.size,
            free,
            unpack(found.target.inside, found.conditions.rows.count),
            found.conditions.weights,
            partial(held_out_counts, study, request.effort) if sampled else None,
            request.settings,
        )
        if (judgement := judge(trial)) is not None:
            allowed = [step for step in steps if step.size <= max(0, judgement.size)]
            return allowed[-1] if free else usual, judgement.remarks
    return usual, Remarks()
