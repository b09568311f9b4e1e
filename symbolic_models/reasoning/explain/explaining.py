"""From goals to explanations: what each may use, the search, the headline, the alternatives and the check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from symbolic_models.base.deadline import Deadline, current_deadline, overtime
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.base.hooks import Remarks
from symbolic_models.base.wording import listed
from symbolic_models.knowledge.conditions.choice import Choice, choose
from symbolic_models.knowledge.conditions.gather import NAMES_ROWS
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain import checking, combinations, judging, matching, searching
from symbolic_models.reasoning.explain.arrays import Weights, weights_of
from symbolic_models.reasoning.explain.explanation import Explanation
from symbolic_models.reasoning.explain.goals import Goal
from symbolic_models.reasoning.explain.request import Request
from symbolic_models.reasoning.explain.scoring import target_of, weigh
from symbolic_models.reasoning.explain.searching import Found, Study
from symbolic_models.search.alternatives import diverse_formulas, tied_formulas
from symbolic_models.search.problem import Scored


def explain_goals(kb: KnowledgeBase, goals: Sequence[Goal], request: Request) -> list[Explanation]:
    """An explanation for each goal, in order. Goals that may use the same conditions share their preparation."""
    matching.check_match(request.match)
    weights = None if request.weights is None else weights_of(kb, request.weights)
    if weights is not None:
        goals = [replace(g, dataset=g.dataset & weights.counting, within=g.within & weights.counting) for g in goals]
    explained: dict[int, Explanation] = {}
    grace: Deadline | None = None
    for choice, places in _alike(kb, goals, request, weights):
        within = goals[places[0]].within
        if within.is_empty:
            raise InputError(f"no {kb.universe.noun} has both a class and a weight, so there is nothing to explain")
        row_weights = None if weights is None else weights.whole[listed_universe(kb.universe).mask(within)]
        study = Study(kb, choice, [goals[place].dataset for place in places], within, row_weights)
        try:
            if grace is None:
                searched = _search(study, [goals[place] for place in places], request)
                for place, (found, remarks) in zip(places, searched, strict=True):
                    _check_answerable(study, found)
                    explained[place] = _explanation(study, goals[place], found, remarks, request, weights)
        except Undecided:
            if len(goals) == 1 or not current_deadline().expired:
                raise
            grace = searching.grace_period()
        if grace is not None:
            rest = [place for place in places if place not in explained]
            late = replace(study, targets=[goals[place].dataset for place in rest])
            # Only a match hook could make its matrix, so its targets get the constant.
            founds = searching.overdue(late, request.effort, grace if request.crisp else Deadline(0))
            for place, found in zip(rest, founds, strict=True):
                explained[place] = _explanation(late, goals[place], found, Remarks(), request, weights)
    return [explained[place] for place in range(len(goals))]


def _alike(
    kb: KnowledgeBase, goals: Sequence[Goal], request: Request, weights: Weights | None
) -> list[tuple[Choice, list[int]]]:
    """The places of the goals that have the same rows and the same choice of conditions."""
    reserved = dict.fromkeys(weights.columns if weights else (), "the weights")
    choice_for = cache(lambda formula: choose(kb, request.use, request.ignore, formula, reserved))
    groups: dict[object, tuple[Choice, list[int]]] = {}
    for place, goal in enumerate(goals):
        choice = choice_for(goal.formula)
        key = (choice.models, choice.features, goal.within) if len(goals) > 1 else None
        groups.setdefault(key, (choice, []))[1].append(place)
    return list(groups.values())


def _search(study: Study, goals: Sequence[Goal], request: Request) -> Iterator[tuple[Found, Remarks]]:
    founds: Iterator[Found]
    if not request.unseen:
        conditions = study.conditions(1)
        targets = (target_of(inside, conditions.rows.count) for inside in conditions.targets)
        founds = (combinations.conservative(conditions, target, request.effort) for target in targets)
    elif request.match == "exact":
        founds = searching.exact(study, request.effort, request.max_size)
    elif request.match == "jaccard":
        founds = searching.nearest(study, request.effort, request.max_size)
    else:
        return (matching.matched(replace(study, targets=[goal.dataset]), goal, request) for goal in goals)
    return ((found, Remarks()) for found in founds)


def _explanation(
    study: Study, goal: Goal, found: Found, remarks: Remarks, request: Request, weights: Weights | None
) -> Explanation:
    kb, conditions, frontier = study.kb, found.conditions, found.frontier
    headline, verdict = judging.headline_of(replace(study, targets=[goal.dataset]), found, request, remarks)
    ties, top = _alternatives(found, headline, request)
    crisp = request.crisp
    with overtime():
        check = cache(checking.on_elements(kb, goal, found, weights) if crisp else checking.on_matrix(kb, found))
        steps, ties_checked, top_checked = (tuple(map(check, each)) for each in (frontier.steps, ties, top))
        total = weigh(found.target.inside | found.target.outside, conditions.weights)
        observed = crisp and headline.exact and bool(kb.universe.table or kb.ground.family)
        return Explanation(
            kb,
            goal,
            request,
            check(headline),
            steps,
            ties_checked,
            top_checked,
            total=checking.in_user_units(total, weights if crisp else None),
            conditions=found.searched,
            columns=study.choice.features,
            thinned=found.thinned,
            passed_over=found.passed_over,
            left_out=conditions.left_out,
            proved_up_to=frontier.proved_up_to,
            upper_bound=frontier.upper_bound,
            stopped=frontier.stopped,
            clash=found.twins,
            remarks=verdict.plus(remarks),
            countable=(conditions, headline.formula) if observed and combinations.countable(conditions) else None,
        )


def _check_answerable(study: Study, found: Found) -> None:
    left_out = found.conditions.left_out
    if not (found.searched or set(study.choice.features) - set(left_out) or found.frontier.steps[-1].exact):
        reasons = [f"{name} {why}" if why == NAMES_ROWS else f"{name} is {why}" for name, why in left_out.items()]
        hint = listed(reasons, most=3) or "define models, or name features with --use"
        raise InputError("there is no model or column to explain the target with", hint=hint)


def _alternatives(found: Found, headline: Scored, request: Request) -> tuple[list[Scored], list[Scored]]:
    if not found.searched:
        return [], []
    matrix, target = found.conditions.matrix, found.target
    effort = replace(request.effort, max_size=request.max_size or max(1, headline.size))
    ties = tied_formulas(matrix, target, headline, effort, request.ties) if request.ties else []
    top = diverse_formulas(matrix, target, headline, effort, request.top, request.max_overlap) if request.top else []
    return ties, top
