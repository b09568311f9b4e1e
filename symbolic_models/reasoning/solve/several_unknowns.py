"""Unknowns that range over pairings, formulas or parameters: setting up the search, and ordering what it finds."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.base.deadline import current_deadline, overtime
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import And, Call, Iff, Node, Or, Unknown, join
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.refining import refined
from symbolic_models.reasoning.solve.answer import Answer, Request, Solution, Stop
from symbolic_models.reasoning.solve.constraints import Symmetry, possible, table_of
from symbolic_models.reasoning.solve.domains import Domain, extended, formula_values
from symbolic_models.reasoning.solve.enumeration import Chosen, solutions
from symbolic_models.reasoning.solve.equation import System, as_models
from symbolic_models.reasoning.solve.pairings import score_of
from symbolic_models.reasoning.solve.propagation import Problem, State, bounds_of
from symbolic_models.reasoning.solve.ranking import Ranking
from symbolic_models.reasoning.solve.unlisted import possible_values
from symbolic_models.reasoning.solve.variables import family_members, kinds_of, variables_of
from symbolic_models.reasoning.solve.vocabulary import Vocabulary, named_pairings, vocabulary_of
from symbolic_models.search.problem import Effort, Target

_Found = list[tuple[bool, tuple[int, ...]]]  # whether each solution is trivial, and its values


def solve_for_several(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    choice, families, candidates = _candidates(kb, system, request)
    parts = [*system.known, *dict.fromkeys(each for members in families.values() for each in members)]
    cut_size = min(2, len(system.sought)) * (request.max_size or 1)
    vocabulary = vocabulary_of(kb, choice, [kb.extension(each) for each in parts], cut_size)
    rows, known = vocabulary.conditions.rows, vocabulary.lines[: len(system.known)]

    def table(formula: Node) -> Words:
        return table_of(formula, system, known, rows.count)

    scoring = tuple((table(And(each.children)), table(Iff(*each.children))) for each in system.approximate)
    start = State({}, {}, table(join(And, system.exact)), scoring)
    if (hopeless := np.bitwise_or.reduce(possible(start.allowed, 0)) ^ all_rows(rows.count)).any():
        return Answer((), witness=rows.dataset(unpack(hopeless, rows.count)).smallest())

    sets, stopped = _set_values(vocabulary, system, request, start)
    variables = variables_of(kb, system, sets, families, dict(zip(parts, vocabulary.lines, strict=True)))
    tables = [start.allowed, *(each for pair in scoring for each in pair)]
    problem = Problem(
        variables, Symmetry(tables, kinds_of(system, variables)), rows.count, vocabulary.conditions.shares
    )
    start = replace(start, remaining={at: np.arange(len(each.domain)) for at, each in enumerate(variables)})

    room = math.inf if request.limit is None else request.limit + 1
    is_late = current_deadline().expired
    # Ranking one unknown is a single pass, which a search that ran to the deadline still deserves.
    with overtime(math.inf if system.has_one_set else 0):
        found, in_time = (_ranked if scoring else _enumerated)(problem, start, room)
    if is_late or not in_time:
        stopped = "deadline"
    elif len(found) == room and stopped != "work":
        stopped = "limit"
    with overtime():
        listed = [_solution(kb, system, problem, trivial, values) for trivial, values in found[: request.limit]]
    listed.sort(key=lambda each: -(each.score or 0))
    return Answer(tuple(listed), stopped, candidates=candidates or len(vocabulary.named) or None)


def _candidates(kb: KnowledgeBase, system: System, request: Request) -> tuple[Choice, dict[Call, list[Node]], int]:
    """What the unknown sets are made of, and the members of each family that has an unknown parameter.

    Where the choice is narrowed beforehand, the last is the number of pairings that it had, and otherwise 0.
    """
    families = {leaf: family_members(kb, leaf) for leaf in system.sought if isinstance(leaf, Call)}
    sets = [leaf for leaf in system.sought if leaf not in families]
    # Formulas built round the very set that they are to approach would fill the list.
    given = [side for each in system.approximate for side in each.children if side in system.known]
    target = join(Or, given) if given and request.max_size is not None else None
    choice = named_pairings(kb, request, target) if sets else Choice()
    if sets and not (choice.models or choice.features):
        raise InputError("there is no model for the unknowns to range over", hint="define some, or use --use")
    if kb.universe.listed:
        return choice, families, 0
    families = {leaf: possible_values(kb, system, [leaf], each, request.limit) for leaf, each in families.items()}
    if request.max_size is not None or choice.features:
        return choice, families, 0
    models = possible_values(kb, system, sets, choice.models, request.limit)
    return replace(choice, models=tuple(models)), families, len(set(map(kb.extension, choice.models)))


def _set_values(vocabulary: Vocabulary, system: System, request: Request, start: State) -> tuple[Domain, Stop]:
    named = vocabulary.named
    stopped: Stop = "thresholds" if vocabulary.conditions.thinned else "finished"
    axes = [axis for axis, leaf in enumerate(system.sought) if isinstance(leaf, Unknown)]
    if request.max_size is None or not axes:
        return named, stopped
    bounds = [bounds_of(start.allowed, axis, named.rows) for axis in axes]
    if not system.has_one_set:
        return formula_values(named, request.max_size, request.xor, bounds), stopped
    try:
        values = formula_values(named, request.max_size, request.xor, bounds)
    except LimitError:
        values, stopped = formula_values(named, 1, request.xor), "work"
    return values if stopped == "finished" else extended(values, _nearest(vocabulary, request, start)), stopped


def _nearest(vocabulary: Vocabulary, request: Request, start: State) -> list[tuple[Node, Words]]:
    """For one unknown with too many formulas to rank, those that the search finds nearest to its ideal set."""
    from symbolic_models.search.alternatives import diverse_formulas
    from symbolic_models.search.frontier import best_formulas

    (both, agree), conditions = start.scoring[0], vocabulary.conditions
    inside, outside = ((agree[side] & ~agree[1 - side]) | (both[side] & ~both[1 - side]) for side in (1, 0))
    target, effort = Target(inside, outside), Effort(request.max_size or 0, request.xor)
    steps = best_formulas(conditions.matrix, target, effort).steps
    others = diverse_formulas(conditions.matrix, target, steps[-1], effort, 5, 0.9)
    grown, steps = refined(conditions, target, steps)
    return [(grown.written(each.formula), grown.evaluate(each.formula)) for each in (*steps, *others)]


def _enumerated(problem: Problem, start: State, room: float) -> tuple[_Found, bool]:
    """The first solutions, the trivial ones last, and whether there was time to look for all that have room."""
    kept: dict[bool, set[tuple[int, ...]]] = {False: set(), True: set()}

    def wanted(chosen: Chosen) -> bool:
        return len(kept[False]) + len(kept[True]) < room or not problem.is_trivial(chosen)

    in_time = True
    try:
        for chosen in filter(wanted, solutions(problem, start, wanted)):
            kept[problem.is_trivial(chosen)].add(problem.symmetry.canonical([chosen[at] for at in sorted(chosen)]))
            if len(kept[False]) >= room:
                break
    except Undecided:
        in_time = False

    def order(values: tuple[int, ...]) -> tuple[int, ...]:
        pairs = zip(problem.variables, values, strict=True)
        return sum(size(each.domain.formulas[value]) for each, value in pairs), -len(set(values)), *values

    found = [(trivial, values) for trivial in (False, True) for values in sorted(kept[trivial], key=order)]
    return found[: int(min(room, len(found)))], in_time


def _ranked(problem: Problem, start: State, room: float) -> tuple[_Found, bool]:
    ranking, in_time = Ranking(problem, room), True
    try:
        ranking.explore(start)
    except Undecided:
        in_time = False
    return [(trivial, values) for trivial, _, values in ranking.best], in_time


def _solution(kb: KnowledgeBase, system: System, problem: Problem, trivial: bool, values: Sequence[int]) -> Solution:
    chosen = zip(system.sought, problem.variables, values, strict=True)
    models = {leaf: variable.domain.formulas[value] for leaf, variable, value in chosen}
    derived = {leaf: body for leaf, model in models.items() if (body := as_models(kb, model)) != model}
    return Solution(models, derived, score_of(kb, system, models), trivial)
