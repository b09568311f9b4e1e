"""Redescriptions: pairs of short formulas, over two vocabularies, that pick nearly the same elements."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from symbolic_models.base.deadline import current_deadline, overtime
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.formula.fold import substitute, walk
from symbolic_models.formula.nodes import Name, Node, Not, Or, Unknown, join
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.conditions.choice import Choice, choose
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.vocabulary import Conditions
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.simplify.offered import opposite_comparison
from symbolic_models.reasoning.solve.answer import Answer, Request, Solution
from symbolic_models.reasoning.solve.equation import System
from symbolic_models.reasoning.solve.mining import WORTH_A_LEAF, Miner
from symbolic_models.reasoning.solve.pairings import score_of
from symbolic_models.search.problem import Effort

_DEFAULT_SIZE = 3  # of each side
_ALIKE = 3  # pairs over the same features


def redescribe(kb: KnowledgeBase, system: System, request: Request) -> Answer:
    (statement, *others), sought = system.statements, system.sought
    two_sets = len(sought) == 2 and all(isinstance(each, Unknown) for each in statement.children)
    if others or statement.relation != "≈" or not two_sets:
        raise InputError("--left and --right are for the equation `?a ~= ?b`", hint="--use narrows any other")
    miner = Miner(_vocabularies(kb, request), Effort(request.max_size or _DEFAULT_SIZE, request.xor, prove=False))
    with suppress(Undecided):
        miner.mine()
    late = current_deadline().expired
    with overtime():
        found = [dict(zip(sought, (side.formula for side in pair.sides), strict=True)) for pair in miner.diverse()]
        solutions = [_tidied(kb, system, models) for models in _varied(kb, found)[: request.limit]]
    solutions.sort(key=lambda each: -(each.score or 0))
    return Answer(tuple(solutions), "deadline" if late else "work")


def _varied(kb: KnowledgeBase, found: list[dict[Node, Node]]) -> list[dict[Node, Node]]:
    """Two columns that say the same thing give many pairs. After the first few, those wait for the others."""
    seen: Counter[tuple[str, ...]] = Counter()

    def turn(models: dict[Node, Node]) -> int:
        seen[features := kb.features_of(join(Or, models.values()))] += 1
        return (seen[features] - 1) // _ALIKE

    return sorted(found, key=turn)


def _tidied(kb: KnowledgeBase, system: System, models: dict[Node, Node]) -> Solution:
    """`not (x > 3)` differs from `x <= 3` on missing cells. Where those hardly matter, the plainer one is given."""
    parts = (part for each in models.values() for part in walk(each))
    opposites: dict[Node, Node] = {
        part: opposite
        for part in parts
        if isinstance(part, Not) and (opposite := opposite_comparison(part.operand)) is not None
    }
    plainer = {unknown: substitute(each, opposites) for unknown, each in models.items()}
    found, tidy = (Solution(each, score=score_of(kb, system, each)) for each in (models, plainer))
    return tidy if (tidy.score or 0) >= (found.score or 0) - WORTH_A_LEAF else found


def _vocabularies(kb: KnowledgeBase, request: Request) -> list[Conditions]:
    """The conditions of each side, over the same rows. A side that is not given has all that the other has not."""
    sides = {"left": request.left, "right": request.right}
    choices = [
        choose(kb, names or request.use, request.ignore, option=side if names else "use")
        for side, names in sides.items()
    ]
    parts = [[*each.models, *map(Name, each.features)] for each in choices]
    for side, given in enumerate(sides.values()):
        if not given:
            taken = {*parts[1 - side]}
            columns = {name for each in taken for name in kb.features_of(each, measured=True) if kb.universe.table}
            parts[side] = [
                each for each in parts[side] if each not in taken and columns.isdisjoint(kb.features_of(each, True))
            ]
    if shared := list(filter(set(parts[1]).__contains__, parts[0])):
        raise InputError(f"`{to_text(shared[0])}` is in both --left and --right", hint="give it to one side")
    wanted = {*parts[0], *parts[1]}
    models = dict.fromkeys(each for choice in choices for each in choice.models if each in wanted)
    features = dict.fromkeys(name for choice in choices for name in choice.features if Name(name) in wanted)
    both = Choice(tuple(models), tuple(features), choices[0].insisted | choices[1].insisted)
    conditions = gather(kb, both, max_size=_DEFAULT_SIZE)

    vocabularies = []
    for option, own in zip(sides, map(set, parts), strict=True):
        sources = (each.formula if each.column is None else Name(each.column) for each in conditions.items)
        places = [at for at, source in enumerate(sources) if source in own]
        if not places:
            raise InputError(f"the {option} side has no model or column that gives a condition", hint=f"see --{option}")
        items = tuple(conditions[at] for at in places)
        thinned = tuple(axis for axis in conditions.thinned if Name(axis.name) in own)
        vocabularies.append(replace(conditions, items=items, lines=conditions.bits[places], thinned=thinned))
    return vocabularies
