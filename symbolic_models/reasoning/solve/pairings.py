"""What follows from a solution: the unknowns' values, the inherited features, and the datasets that it explains."""

from fractions import Fraction

from symbolic_models.formula.fold import substitute
from symbolic_models.formula.nodes import Node, Or, Unknown, join
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.knowledge.pairing import named_datasets
from symbolic_models.reasoning.solve.answer import Answer, Solution
from symbolic_models.reasoning.solve.equation import System, unknowns_in
from symbolic_models.universe.protocol import Dataset


def values_of(solution: Solution) -> dict[Node, Node]:
    """A formula for each unknown set, and a constant for each unknown parameter."""
    values: dict[Node, Node] = {}
    for leaf, model in solution.models.items():
        pairs = [(leaf, model)] if isinstance(leaf, Unknown) else zip(leaf.children, model.children, strict=True)
        values.update((unknown, value) for unknown, value in pairs if isinstance(unknown, Unknown))
    return values


def inherited_features(kb: KnowledgeBase, solution: Solution) -> list[str]:
    return list(kb.features_of(join(Or, solution.models.values())))


def explained_by(kb: KnowledgeBase, dataset: Dataset) -> list[str]:
    """The datasets that rest on a listing and have just these elements."""
    named = named_datasets(kb)
    return [each.name for each in named if kb.meaning.listings(each) and kb.extension(each) == dataset]


def resulting_models(system: System, answer: Answer, sets: bool) -> dict[str, Node]:
    """By title, what a graph shows: one unknown's models, or the sides of the equations with the values put in."""
    sides = list(dict.fromkeys(side for each in system.statements for side in each.children if unknowns_in(side)))
    if len(system.sought) == 1:
        sides = list(system.sought)
    models: dict[str, Node] = {}
    for number, solution in enumerate(answer.solutions, 1):
        for side in sides:
            title = to_text(side, sets) if len(answer.solutions) == 1 else f"{number}: {to_text(side, sets)}"
            models[title] = substitute(side, solution.models)
            if solution.derived.get(side, models[title]) != models[title]:
                models[f"{title} as derived"] = solution.derived[side]
    if not models and answer.lower is not None and answer.upper is not None:
        return {"lower bound": answer.lower.formula, "upper bound": answer.upper.formula}
    return models


def score_of(kb: KnowledgeBase, system: System, models: dict[Node, Node]) -> Fraction | None:
    """That of the worst approximate equation, worked out afresh from the formulas."""
    scores = []
    for statement in system.approximate:
        left, right = (kb.extension(substitute(side, models)) for side in statement.children)
        scores.append(Fraction((left & right).count, union) if (union := (left | right).count) else Fraction(1))
    return min(scores, default=None)
