"""The shortest formula with the same extension."""

from dataclasses import dataclass

from symbolic_models.base.bits import all_rows
from symbolic_models.formula.fold import leaves, size, walk
from symbolic_models.formula.nodes import Iff, Node, Xor
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.search.exact import shortest_exact
from symbolic_models.search.problem import Effort, Frontier, Target


@dataclass(frozen=True)
class Simplified:
    formula: Node
    size: int
    minimal: bool  # proved


def simplify(kb: KnowledgeBase, formula: Node, xor: bool | None = None, form: str | None = None) -> Simplified:
    """An equal formula that is no longer. With `xor=None`, `xor` is allowed where the formula has `xor` or `iff`."""
    if xor is None:
        xor = any(isinstance(node, Xor | Iff) for node in walk(formula))
    models = tuple(dict.fromkeys([*leaves(formula), *kb.instances()]))
    conditions = gather(kb, Choice(models, (), frozenset(), {}), [kb.extension(formula)])
    inside = conditions.targets[0]
    found = shortest_exact(conditions.matrix, Target(inside, inside ^ all_rows(conditions.rows.count)), Effort(xor=xor))
    assert isinstance(found, Frontier)
    best = min(conditions.written(found.steps[-1].formula), formula, key=size)
    return Simplified(best, size(best), found.proved_up_to >= size(best))
