"""Shortening with what a universe rules out, and with its other conditions."""

from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter

from symbolic_models.base.bits import all_rows
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError, Undecided
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import Node, Not, Slot
from symbolic_models.knowledge.conditions.choice import Choice, affordable_models
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.simplify.by_logic import Shortened, shortest_by_logic
from symbolic_models.reasoning.simplify.diagram import Bdd, Diagram
from symbolic_models.reasoning.simplify.normal import normal, variables_of
from symbolic_models.reasoning.simplify.pruning import Pruner
from symbolic_models.reasoning.simplify.table import VARIABLES
from symbolic_models.search.problem import Target
from symbolic_models.universe.protocol import Dataset

_TRIED_ALONE = 300  # conditions that are compared with the formula one by one, which often spares the search
_SEARCHED_SIZE = 400
_KINDS = 1 << 13  # of element that the conditions of an unlisted universe may tell apart


def pruner_in(kb: KnowledgeBase, own: Sequence[Node], xor: bool, rewrite: bool = True) -> Pruner:
    extensions: dict[Node, Dataset] = {Slot(index): kb.extension(each) for index, each in enumerate(own)}
    return Pruner(extensions, attrgetter("is_empty"), xor, rewrite)


def shortest_in_universe(
    kb: KnowledgeBase, formula: Node, target: Dataset, conditions: Sequence[Node], own: int, xor: bool
) -> Shortened:
    """`formula` is over the slots of the first `own` conditions. The others are used only where they save a leaf."""
    best, least = formula, 0
    with suppress(Undecided, LimitError):
        pruner = pruner_in(kb, conditions[:own], xor)
        best = normal(pruner.pruned(best, kb.scope))
        check_deadline()  # the bounds below hold only if that ran to its end
        if size(best):
            least = 1
            best = normal(pruner.pruned(shortest_by_logic(best, xor, search=False).formula, kb.scope))
        if size(best) > least:
            if (alone := _one_leaf(kb, target, conditions[:_TRIED_ALONE], own)) is not None:
                return Shortened(alone, 1)
            least = 2 if len(conditions) <= _TRIED_ALONE else 1
        settled = len(variables_of(formula)) == own <= VARIABLES  # among its own conditions, by the table
        if settled and own == len(conditions):
            least = size(best)
        widths = [*([] if settled else [own]), *([len(conditions)] if len(conditions) > own else [])]
        for width in widths:
            if least < size(best) <= _SEARCHED_SIZE:
                usable = affordable_models(kb, conditions[:width], _KINDS)
                if usable > variables_of(best)[-1]:
                    found, proved = _searched(kb, target, conditions[:usable], best, xor)
                    best = found if size(found) < size(best) else best
                    least = max(least, proved) if usable == len(conditions) else least
    return Shortened(best, least)


def _one_leaf(kb: KnowledgeBase, target: Dataset, conditions: Sequence[Node], own: int) -> Node | None:
    """One of its own if possible, and otherwise one with no `not`."""
    rest, negative = kb.scope - target, None
    for index, condition in enumerate(conditions):
        check_deadline()
        if index == own and negative is not None:
            break
        extension = kb.extension(condition)
        if extension == target:
            return Slot(index)
        if extension == rest and negative is None:
            negative = Not(Slot(index))
    return negative


def _searched(
    kb: KnowledgeBase, target: Dataset, conditions: Sequence[Node], seed: Node, xor: bool
) -> tuple[Node, int]:
    from symbolic_models.reasoning.simplify.proposals import searched

    gathered = gather(kb, Choice(tuple(conditions)), [target])
    inside = gathered.targets[0]
    return searched(gathered.matrix, Target(inside, inside ^ all_rows(gathered.rows.count)), seed, xor)


def possible(kb: KnowledgeBase, own: Sequence[Node], diagram: Diagram) -> Bdd | None:
    """The values of the diagram's variables that some element has, or None where they are too many to list."""
    conditions = [own[index] for index in diagram.order]
    if affordable_models(kb, conditions, _KINDS) < len(conditions):
        return None
    rows = kb.universe.rows([kb.extension(each) for each in conditions], kb.scope)
    # Split the rows by each variable in turn, so that no row is visited by itself.
    found, pending = diagram.false, [(diagram.true, 0, all_rows(rows.count))] if rows.count else []
    for _ in range(_KINDS * 4):
        if not pending:
            return found
        check_deadline()
        term, depth, having = pending.pop()
        if depth == len(conditions):
            found |= term
            continue
        variable, line = diagram.variables[diagram.order[depth]], rows.bits[depth]
        halves = (term & variable, having & line), (term & ~variable, having & ~line)
        pending += [(longer, depth + 1, half) for longer, half in halves if half.any()]
    return None
