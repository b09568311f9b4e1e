"""The view of `select`."""

from collections.abc import Iterator

from symbolic_models.base.wording import counted
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.select import Selected
from symbolic_models.views.blocks import Block, Paragraph
from symbolic_models.views.elements import element_blocks


def selection_blocks(kb: KnowledgeBase, selected: Selected) -> Iterator[Block]:
    count, listed = selected.dataset.count, len(selected.members)
    noun = kb.ground.noun
    yield Paragraph(f"{count:,} of {counted(kb.scope.count, noun)}")
    yield from element_blocks(kb, selected.dataset, listed, kb.features_of(selected.formula))
    if 0 < listed < count:
        yield Paragraph(f"and {count - listed:,} more; --limit sets how many are listed")
