"""Unknowns that range over pairings, formulas or parameters: setting up the search, and ordering what it finds."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.base.deadline import Deadline, under
from symbolic_models.base.errors import InputError, LimitError, Undecided
from symbolic_models.formula.fold import leaves, size, substitute
from symbolic_models.formula.nodes import And, Call, Iff, Literal, Name, Node, Unknown, join
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.gather import as_floats
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.check_vocabulary import constant
from symbolic_models.reasoning.explain.refining import refined
from symbolic_models.reasoning.solve.answer import Answer, Request, Solution, Stop
from symbolic_models.reasoning.solve.constraints import Symmetry, possible, table_of
from symbolic_models.reasoning.solve.domains import Domain, extended, fingerprints, formula_values
from symbolic_models.reasoning.solve.enumeration import Chosen, solutions
from symbolic_models.reasoning.solve.equation import System, as_models, unknowns_in
from symbolic_models.reasoning.solve.propagation import Problem, State, Variable, bounds_of
from symbolic_models.reasoning.solve.ranking import Ranking
from symbolic_models.reasoning.solve.vocabulary import Vocabulary, vocabulary_of, with_defined_datasets
from symbolic_models.search.problem import Effort, Target

_Found = list[tuple[bool, tuple[int, ...]]]  # whether each solution is trivial, and its values
_NOTHING = Choice((), (), frozenset(), {})


def solve_for_several(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    families = {leaf: _instances(kb, leaf) for leaf in system.sought if isinstance(leaf, Call)}
    instances = list(dict.fromkeys(each for members in families.values() for each in members))
    seeks_sets = len(families) < len(system.sought)
    choice = with_defined_datasets(kb, request) if seeks_sets else _NOTHING
    if seeks_sets and not (choice.models or choice.features):
        raise InputError("there is no model for the unknowns to range over", hint="define some, or use --use")
    datasets = [kb.extension(each) for each in (*system.known, *instances)]
    vocabulary = vocabulary_of(kb, choice, datasets, min(2, len(system.sought)) * (request.max_size or 1))
    rows, (known, members) = vocabulary.conditions.rows, np.split(vocabulary.lines, [len(system.known)])

    def table(formula: Node) -> Words:
        return table_of(formula, system, known, rows.count)

    scoring = tuple((table(And(each.children)), table(Iff(*each.children))) for each in system.approximate)
    start = State({}, {}, table(join(And, system.exact)), scoring)
    if (hopeless := np.bitwise_or.reduce(possible(start.allowed, 0)) ^ all_rows(rows.count)).any():
        return Answer((), witness=rows.dataset(unpack(hopeless, rows.count)).smallest())

    sets, stopped = _set_values(vocabulary, system, request, start) if seeks_sets else (None, "finished")
    line_of = dict(zip(instances, members, strict=True))
    variables = _variables(kb, system, sets, known, families, line_of, rows.count)
    tables = [start.allowed, *(each for pair in scoring for each in pair)]
    weights = None if rows.weights is None else as_floats(np.array(rows.weights, object))
    problem = Problem(variables, Symmetry(tables, _kinds(system, variables)), rows.count, weights)
    start = replace(start, remaining={at: np.arange(len(each.domain)) for at, each in enumerate(variables)})

    room = math.inf if request.limit is None else request.limit + 1
    found, in_time = (_ranked if scoring else _enumerated)(problem, start, room)
    if not in_time or (len(found) == room and not (scoring and stopped == "work")):
        stopped = "limit" if in_time else "deadline"
    with under(Deadline()):
        listed = [_solution(kb, system, problem, trivial, values) for trivial, values in found[: request.limit]]
    listed.sort(key=lambda each: -(each.score or 0))
    return Answer(tuple(listed), stopped, candidates=None if sets is None else len(sets))


def _instances(kb: KnowledgeBase, leaf: Call) -> list[Node]:
    """The members of a family that fit the arguments that are given, and those that are given twice."""
    wanted = [each if isinstance(each, Unknown) else constant(kb.inline(each)) for each in leaf.arguments]
    for argument, value in zip(leaf.arguments, wanted, strict=True):
        if value is None:
            raise InputError("beside an unknown parameter, the other arguments must be constants", argument.span)

    def fits(member: Node) -> bool:
        bound: dict[Node, object] = {}
        pairs = zip(wanted, map(constant, member.children), strict=True)
        return all((bound.setdefault(w, value) if isinstance(w, Unknown) else w) == value for w, value in pairs)

    return list(filter(fits, kb.members(leaf.name)))


def _set_values(vocabulary: Vocabulary, system: System, request: Request, start: State) -> tuple[Domain, Stop]:
    named, stopped = vocabulary.named, "thresholds" if vocabulary.conditions.thinned else "finished"
    if request.max_size is None:
        return named, stopped
    axes = [axis for axis, leaf in enumerate(system.sought) if isinstance(leaf, Unknown)]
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


def _variables(
    kb: KnowledgeBase,
    system: System,
    sets: Domain | None,
    known: Words,
    families: dict[Call, list[Node]],
    line_of: dict[Node, Words],
    rows: int,
) -> list[Variable]:
    named = {leaf for part in system.known for each in (part, as_models(kb, part)) for leaf in leaves(each)}
    columns = {name for each in named for name in kb.features_of(each, measured=True)} if kb.universe.table else set()

    def repeats(formula: Node) -> bool:
        if isinstance(formula, Name | Call) and not columns:
            return formula in named
        parts = leaves(formula)
        return isinstance(formula, Literal) or any(each in named or reads_a_column(each) for each in parts)

    def reads_a_column(leaf: Node) -> bool:
        if leaf not in reading:
            reading[leaf] = bool(columns) and not columns.isdisjoint(kb.features_of(leaf, measured=True))
        return reading[leaf]

    reading: dict[Node, bool] = {}
    codes: dict[object, int] = {}
    domains: dict[tuple[Node, ...], Domain] = {}

    def variable(leaf: Node) -> Variable:
        assert isinstance(leaf, Call)
        members = tuple(families[leaf])
        lines = np.array([line_of[each] for each in members], np.uint64).reshape(len(members), known.shape[1])
        parameters = {
            argument: np.array([codes.setdefault(constant(each.children[at]), len(codes)) for each in members], np.intp)
            for at, argument in enumerate(leaf.arguments)
            if isinstance(argument, Unknown)
        }
        domain = domains.setdefault(members, Domain(members, lines, rows))
        return Variable(domain, np.array([each in named for each in members], bool), dict(parameters.items()))

    if sets is None:
        return list(map(variable, system.sought))
    # A pairing has several names, so a name from the equation may be repeated under another.
    is_name = np.array([isinstance(each, Name | Call) and not kb.meaning.listings(each) for each in system.known], bool)
    renamed = np.isin(sets.prints, fingerprints(known[is_name]))
    a_set = Variable(sets, renamed | np.array([repeats(each) for each in sets.formulas], bool), {})
    return [a_set if isinstance(leaf, Unknown) else variable(leaf) for leaf in system.sought]


def _kinds(system: System, variables: Sequence[Variable]) -> list[Hashable]:
    """Variables may trade values where they have one domain, and share no parameter with another."""
    uses = [each for leaf in system.sought for each in unknowns_in(leaf)]
    return [
        at if any(uses.count(each) > 1 for each in variable.parameters) else variable.domain  # type: ignore[arg-type]
        for at, variable in enumerate(variables)
    ]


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


def score_of(kb: KnowledgeBase, system: System, models: dict[Node, Node]) -> Fraction | None:
    """That of the worst approximate equation, worked out afresh from the formulas."""
    scores = []
    for statement in system.approximate:
        left, right = (kb.extension(substitute(side, models)) for side in statement.children)
        scores.append(Fraction((left & right).count, union) if (union := (left | right).count) else Fraction(1))
    return min(scores, default=None)
