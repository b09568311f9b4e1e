"""A knowledge base as a formal context: its elements against a list of conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.bits import Words, all_rows, members
from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.folding import against_constant, fold_conditions
from symbolic_models.formula.nodes import And, Compare, Literal, Missing, Name, Node, Not, join
from symbolic_models.knowledge.conditions.choice import Choice
from symbolic_models.knowledge.conditions.gather import gather
from symbolic_models.knowledge.conditions.vocabulary import Conditions, allocate
from symbolic_models.knowledge.ground import listed_universe
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.concepts.incidence import Incidence, incidence_of
from symbolic_models.reasoning.concepts.scaling import Place, background, ordered_conditions
from symbolic_models.search.problem import Matrix

CUTS = 3
_NUMBERS = (Kind.INTEGER, Kind.REAL)


@dataclass(frozen=True, eq=False)
class Context:
    """A set of attributes is an integer whose bit i stands for `attributes[i]`. The rarest come first."""

    attributes: tuple[Node, ...]
    rank: tuple[int, ...]  # of each attribute in the order of declaration
    places: tuple[Place | None, ...]
    incidence: Incidence
    left_out: Mapping[str, str]

    @cached_property
    def background(self) -> tuple[Words, Words]:
        """What each attribute implies by construction, and what it excludes."""
        return background(self.places)

    def declared(self, attributes: int) -> list[int]:
        """The attributes in the order of declaration."""
        return sorted(members(attributes), key=self.rank.__getitem__)

    def implied(self, attributes: int) -> int:
        """What these attributes imply by construction, each apart from itself."""
        return self._union(self.background[0], attributes)

    def excluded(self, attributes: int) -> int:
        return self._union(self.background[1], attributes)

    def _union(self, lines: Words, attributes: int) -> int:
        placed = [index for index in members(attributes) if self.places[index]]
        return int.from_bytes(np.bitwise_or.reduce(lines[placed]).tobytes(), "little") if placed else 0

    def conditions(self, attributes: int) -> list[Node]:
        """The conditions of a set, without `x > 3` beside `x > 5`."""
        needed = attributes
        for index in members(attributes):
            if needed >> index & 1 and self.places[index]:
                needed &= ~self.implied(1 << index)
        return [self.attributes[index] for index in self.declared(needed)]

    def conjunction(self, attributes: int) -> Node:
        """The formula of a set, with two bounds on one column written as a chain."""
        formula = join(And, self.conditions(attributes))
        columns = [place.column for index in members(attributes) if (place := self.places[index])]
        return formula if len(set(columns)) == len(columns) else fold_conditions(formula)


def context_of(
    kb: KnowledgeBase, choice: Choice, cuts: int = CUTS, negations: bool = False, extra: Sequence[Node] = ()
) -> Context:
    """The chosen models, each Boolean column, each value of a category, and a few cuts of each other column.

    `negations` adds the opposite of each model and Boolean column, and `extra` any other conditions.
    """
    check_width(len(choice.models))
    scaled = _scaled(kb, choice.features, cuts)
    places: dict[Node, Place] = {}
    for name, nodes in scaled.items():
        places |= {node: _place(node, name) for node in nodes}
    plain = tuple(name for name in choice.features if name not in scaled)
    models = (*choice.models, *places, *extra)
    conditions = gather(kb, replace(choice, models=models, features=plain))
    places = {node: place for node in extra if (place := _numeric_place(kb, node))} | places

    lines: dict[Node, tuple[int, bool]] = {}  # each attribute's condition, and whether it is its opposite
    for index, each in enumerate(conditions.items):
        if each.column is not None or each.formula not in lines:
            lines[each.formula] = index, False
        if each.column is not None and not isinstance(each.formula, Name):
            places[each.formula] = _place(each.formula, each.column)
        if each.opposite is not None:
            lines[each.opposite] = index, True
            places[each.opposite] = _place(each.opposite, each.column)
    gapped = {place.column for place in places.values()}
    for node, (index, _) in list(lines.items()):
        if isinstance(node, Name) and node.name in gapped:  # a Boolean column with missing cells has its false side
            places[node] = Place(node.name, "==", True)
        elif negations and node not in places:
            lines[Not(node)] = index, True
            places[node], places[Not(node)] = Place(node, "==", True), Place(node, "==", False)

    check_width(len(lines))
    column_order = {name: position for position, name in enumerate(choice.features)}
    column_of = {node: each.column for node, each in places.items() if isinstance(each.column, str)}

    def position(node: Node) -> tuple[int, int]:
        index = lines[node][0]
        return column_order.get(column_of.get(node) or conditions[index].column or "", -1), index

    declared = sorted(lines, key=position)
    incidence, order = incidence_of(_matrix(conditions, [lines[node] for node in declared]))
    attributes = tuple(declared[index] for index in order)
    return Context(attributes, tuple(order), tuple(map(places.get, attributes)), incidence, conditions.left_out)


def check_width(conditions: int) -> None:
    if conditions > limits.ORDERED_CONDITIONS:
        message = f"{conditions:,} conditions are past the limit of {limits.ORDERED_CONDITIONS:,}"
        raise LimitError(message, hint="choose fewer with --use or --ignore")


def _scaled(kb: KnowledgeBase, features: Sequence[str], cuts: int) -> dict[str, list[Node]]:
    """The conditions on each feature that has an order."""
    ordered = [name for name in features if kb.features[name] in (*_NUMBERS, Kind.DATE)]
    if not ordered or not kb.universe.listed:
        return {}
    kept = listed_universe(kb.universe, "cuts").mask(kb.scope)
    scaled, count = {}, 0
    for name in ordered:
        column = kb.values(Name(name)).take(kept)
        gap = [] if column.missing is None else [Missing(Name(name))]
        scaled[name] = [*ordered_conditions(name, column, cuts), *gap]
        count += len(scaled[name])
        if count > limits.ORDERED_CONDITIONS:
            message = f"{len(ordered):,} columns give more than the limit of {limits.ORDERED_CONDITIONS:,} conditions"
            raise LimitError(message, hint="choose fewer with --use or --ignore")
    return scaled


def _place(node: Node, column: str | None) -> Place:
    if isinstance(node, Compare) and isinstance(node.right, Literal):
        return Place(column, node.operator, node.right.value)
    return Place(column, "==", None)


def _numeric_place(kb: KnowledgeBase, node: Node) -> Place | None:
    match against_constant(node):
        case (Name(name), operator, Literal(int() | float() as value)) if kb.features.get(name) in _NUMBERS:
            return Place(name, operator, value)
    return None


def _matrix(conditions: Conditions, lines: Sequence[tuple[int, bool]]) -> Matrix:
    rows = conditions.rows.count
    if all(line == (index, False) for index, line in enumerate(lines)) and len(lines) == len(conditions):
        return conditions.matrix
    bits, everything = allocate(len(lines), rows), all_rows(rows)
    for target, (index, opposite) in zip(bits, lines, strict=True):
        target[:] = conditions.line(index) ^ everything if opposite else conditions.line(index)
    return Matrix(bits, rows, conditions.weights)
