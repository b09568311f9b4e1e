"""Texts that a formula looks for and no element has. They are often misspelt, and would quietly match nothing."""

from collections.abc import Iterator, Sequence

from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import nearest
from symbolic_models.formula.fold import walk
from symbolic_models.formula.nodes import At, Compare, Listing, Literal, Member, Name, Node, Self
from symbolic_models.formula.printing import literal_text, quote_name
from symbolic_models.knowledge.ground import HINT_CANDIDATES, Ground, elements_text
from symbolic_models.language.check.vocabulary import constant


def unseen_values(core: Node, ground: Ground) -> list[str]:
    notes = []
    noun = ground.universe.noun
    for subject, text in dict.fromkeys(_searches(core)):
        if isinstance(subject, Name) and (seen := _texts(subject.name, ground)) is not None and text not in seen:
            near = nearest(text, seen[:HINT_CANDIDATES])
            hint = f"; did you mean {literal_text(near)}?" if near else ""
            hint = hint if text else f"; for empty cells, write {quote_name(subject.name)} is missing"
            notes.append(f"no {noun} has {quote_name(subject.name)} {literal_text(text)}{hint}")
        elif isinstance(subject, Self) and (refusal := ground.refusal([text])):
            notes.append(str(refusal))
    return notes


def dropped_elements(listings: Sequence[Listing], ground: Ground) -> list[str]:
    """A note on the listed elements that a set family's universe lacks."""
    if ground.family is None:
        return []
    values = dict.fromkeys(constant(item) for listing in listings for item in listing.items)
    _, outside = ground.universe.listing(value for value in values if value is not None)
    return [f"left out, as the universe lacks them: {elements_text(outside)}"] if outside else []


def _searches(core: Node) -> Iterator[tuple[Node, str]]:
    for node in walk(core):
        if isinstance(node, Compare) and node.operator == "==":
            pairs = [(node.left, node.right), (node.right, node.left)]
        elif isinstance(node, Member) and isinstance(node.collection, Listing):
            pairs = [(node.item, value) for value in node.collection.items]
        else:
            continue
        for subject, value in pairs:
            if isinstance(value, Literal) and isinstance(value.value, str):
                yield subject.body if isinstance(subject, At) else subject, value.value


def _texts(feature: str, ground: Ground) -> Sequence[str] | None:
    if ground.universe.features.get(feature) is not Kind.TEXT:
        return None
    if ground.universe.table is not None:
        return ground.universe.table.columns[feature].labels
    return [str(value) for value in ground.dimensions[feature]] if ground.dimensions else None
