"""One element that refutes a statement, with the values that show why."""

from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from symbolic_models.base.columns import Kind, Value
from symbolic_models.base.errors import InputError, Undecided
from symbolic_models.formula.fold import leaves
from symbolic_models.formula.nodes import Compare, Literal, Name, Node
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.universe.protocol import Dataset, Element

_MOST_CONDITIONS = 20  # more would explain nothing


@dataclass(frozen=True)
class Counterexample:
    element: Element
    dataset: Dataset  # of this element alone
    values: Mapping[str, Value | None]  # its dimensions, and the features that the statement reads; None is missing
    conditions: Mapping[Node, bool]  # whether it satisfies each model and comparison in the statement


def counterexample(kb: KnowledgeBase, statement: Node, failures: Dataset) -> Counterexample:
    """The simplest of the failures. A value that cannot be worked out is left out, as the verdict needs none."""
    element = failures.smallest()
    alone, _ = kb.universe.listing([element])
    parts = element if isinstance(element, tuple) else (element,)
    values: dict[str, Value | None] = dict(zip(kb.ground.dimensions or (), parts, strict=False))
    for name in dict.fromkeys((*kb.features_of(statement, measured=True), *kb.features_of(statement))):
        if name in kb.features and name not in values and kb.meaning.inliner.varies(Name(name)):
            with suppress(InputError, Undecided):
                values[name] = _value(kb, Name(name), alone)

    conditions = {}
    atoms = leaves(statement)
    for leaf in atoms if len(atoms) <= _MOST_CONDITIONS else ():
        with suppress(InputError, Undecided):
            conditions[leaf] = alone <= kb.extension(leaf)
    return Counterexample(element, alone, values, conditions)


def _value(kb: KnowledgeBase, feature: Name, alone: Dataset) -> Value | None:
    kind = kb.features[feature.name]
    if kb.universe.listed:
        return kb.values(feature, strict=False).cell(int(listed_universe(kb.universe, "a value").mask(alone).argmax()))
    if kind is Kind.BOOLEAN:
        return alone <= kb.extension(feature)
    if kind is not Kind.INTEGER:
        raise Undecided("a BDD gives only whole numbers")

    # An unlisted universe answers only yes or no, so the number is found by halving.
    def is_at_most(bound: int) -> bool:
        return alone <= kb.extension(Compare("<=", feature, Literal(bound)))

    for reach in (2**4, 2**8, 2**16, 2**32, 2**61):
        if is_at_most(reach) and not is_at_most(-reach):
            return bisect_left(range(-reach, reach), True, key=is_at_most) - reach
    raise Undecided("the value is missing or too large")
