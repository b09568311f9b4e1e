"""Keeping the rows few in an unlisted universe, where each further model can double them.

What can be settled on the datasets themselves is, before any rows are made.
"""

from collections.abc import Sequence

from symbolic_models.base.bits import unpack
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import FALSE, TRUE, And, Node, join, negate
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.solve.constraints import table_of
from symbolic_models.reasoning.solve.equation import System, as_models
from symbolic_models.reasoning.solve.pairings import score_of
from symbolic_models.reasoning.solve.propagation import bounds_of
from symbolic_models.universe.protocol import Dataset


def singles_between(kb: KnowledgeBase, models: Sequence[Node], lower: Dataset, upper: Dataset) -> list[Node]:
    """The constants, models and negated models that lie between two bounds."""
    singles = (FALSE, TRUE, *models, *map(negate, models))
    return [each for each in singles if lower <= kb.extension(each) <= upper]


def possible_values(
    kb: KnowledgeBase, system: System, leaves_sought: Sequence[Node], values: Sequence[Node], limit: int | None
) -> list[Node]:
    """The values within the bounds of one of these leaves. Of a lone leaf's, only those that score well enough."""
    rows = kb.universe.rows([kb.extension(each) for each in system.known], kb.scope)
    allowed = table_of(join(And, system.exact), system, rows.bits, rows.count)
    bounds = [
        [rows.dataset(unpack(each, rows.count)) for each in bounds_of(allowed, system.sought.index(leaf), rows.count)]
        for leaf in leaves_sought
    ]
    kept = [each for each in values if any(lower <= kb.extension(each) <= upper for lower, upper in bounds)]
    if len(system.sought) > 1 or not system.approximate or limit is None:
        return kept
    # Each name in the equation may make one value trivial, and one more shows whether the list is whole.
    room = limit + 1 + sum(1 + len(leaves(each)) + len(leaves(as_models(kb, each))) for each in system.known)
    ranked = sorted(kept, key=lambda each: -(score_of(kb, system, {system.sought[0]: each}) or 0))
    best = set(list(dict.fromkeys(map(kb.extension, ranked)))[:room])
    return [each for each in kept if kb.extension(each) in best]
