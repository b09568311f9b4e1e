"""The check before any formula is returned: its printed text is parsed and evaluated apart from the search."""

from collections.abc import Callable
from fractions import Fraction

from symbolic_models.formula.fold import substitute
from symbolic_models.formula.folding import fold_conditions
from symbolic_models.formula.nodes import Node, Slot
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.explain.arrays import Weights
from symbolic_models.reasoning.explain.explanation import Amount, Step
from symbolic_models.reasoning.explain.goals import Goal
from symbolic_models.reasoning.explain.scoring import scored
from symbolic_models.reasoning.explain.searching import Found
from symbolic_models.search.problem import Scored
from symbolic_models.universe.protocol import Dataset

Checker = Callable[[Scored], Step]


def on_elements(kb: KnowledgeBase, goal: Goal, found: Found, weights: Weights | None) -> Checker:
    """The text is evaluated by the universe, as `select` would, without the bits that the search saw."""
    wanted = weight_of(kb, goal.dataset, weights)

    def check(claim: Scored) -> Step:
        formula = fold_conditions(found.conditions.written(claim.formula))
        covered = kb.extension(kb.parse(to_text(formula))) & goal.within
        tp = weight_of(kb, covered & goal.dataset, weights)
        return _confirmed(formula, claim, (tp, weight_of(kb, covered, weights) - tp, wanted - tp), weights)

    return check


def on_matrix(kb: KnowledgeBase, found: Found) -> Checker:
    """For the rows of a match hook, which the universe does not know."""
    conditions = found.conditions
    slots: dict[Node, Node] = {each.formula: Slot(index) for index, each in enumerate(conditions.items)}

    def check(claim: Scored) -> Step:
        formula = conditions.written(claim.formula)
        again = substitute(kb.parse(to_text(formula)), slots)
        counted = scored(again, conditions.evaluate(again), found.target, conditions.weights)
        return _confirmed(formula, claim, (counted.tp, counted.fp, counted.fn), None)

    return check


def weight_of(kb: KnowledgeBase, dataset: Dataset, weights: Weights | None) -> int:
    if weights is None:
        return dataset.count
    return int(weights.whole[listed_universe(kb.universe).mask(dataset)].sum())


def in_user_units(whole: int, weights: Weights | None) -> Amount:
    unit = Fraction(1) if weights is None else weights.unit
    return whole if unit == 1 else float(whole * unit)


def _confirmed(formula: Node, claim: Scored, counts: tuple[int, int, int], weights: Weights | None) -> Step:
    if counts != (claimed := (claim.tp, claim.fp, claim.fn)):
        raise RuntimeError(f"a bug in symbolic-models: {to_text(formula)} was found as {claimed} but gives {counts}")
    return Step(formula, claim.size, claim.score, *(in_user_units(each, weights) for each in counts))
