"""The extension of a formula: how many elements satisfy it, and which."""

from dataclasses import dataclass

from symbolic_models.base import limits
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset, Element


@dataclass(frozen=True)
class Selected:
    formula: Node
    dataset: Dataset
    members: list[Element]  # the first few, in the universe's order


def select_elements(kb: KnowledgeBase, formula: Node, limit: int | None) -> Selected:
    dataset = kb.extension(formula)
    return Selected(formula, dataset, list_members(dataset, limit))


def list_members(dataset: Dataset, limit: int | None = None) -> list[Element]:
    """The first members, or all. A dataset can have far more than any memory holds."""
    wanted = dataset.count if limit is None else min(limit, dataset.count)
    if wanted > limits.MEMBERS:
        raise LimitError(
            f"{wanted:,} elements are too many to list, as the limit is {limits.MEMBERS:,}",
            hint="narrow the formula",
        )
    return dataset.members(wanted)
