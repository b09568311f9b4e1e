"""What the checker is told about a knowledge base: its names, and the sorts of their values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from symbolic_models.base.columns import Kind
from symbolic_models.base.errors import InputError
from symbolic_models.formula.nodes import Listing, Literal, Name, Negative, Node, Range, Tuple
from symbolic_models.language.declarations import (
    DatasetDefinition,
    Definition,
    ModelDefinition,
    TableRelation,
)

CELL_PARTS = ("row", "col")


class Sort(StrEnum):
    """What an expression gives, in the words of a message."""

    BOOLEAN = "a condition"
    INTEGER = "a whole number"
    REAL = "a number"
    DATE = "a date"
    TEXT = "text"
    TUPLE = "a tuple"
    ANY = "anything"  # not known, or part of a mistake that has been reported


SORT_OF_KIND = {kind: Sort[kind.name] for kind in Kind}
NUMBERS = (Sort.INTEGER, Sort.REAL, Sort.BOOLEAN, Sort.ANY)  # a condition counts as 0 or 1


def sort_of(value: object) -> Sort:
    sorts = {bool: Sort.BOOLEAN, int: Sort.INTEGER, float: Sort.REAL, str: Sort.TEXT, tuple: Sort.TUPLE}
    return next((sort for kind, sort in sorts.items() if isinstance(value, kind)), Sort.DATE)


def fit(left: Sort, right: Sort) -> bool:
    """Whether values of these sorts can be compared."""
    return left is right or Sort.ANY in (left, right) or (left in NUMBERS and right in NUMBERS)


@dataclass
class Findings:
    sort: Sort = Sort.ANY
    errors: list[InputError] = field(default_factory=list)
    inherited: list[InputError] = field(default_factory=list)  # those of the first faulty definition that it uses
    parameters: list[Sort] = field(default_factory=list)

    @property
    def faults(self) -> list[InputError]:
        return self.errors or self.inherited


def constant(node: Node) -> Any:
    """The value or tuple of values that a node spells out, or None where it would have to be worked out."""
    if isinstance(node, Tuple):
        items = tuple(None if isinstance(item, Tuple) else constant(item) for item in node.items)
        return None if None in items else items
    if isinstance(node, Negative) and isinstance(node.operand, Literal) and isinstance(node.operand.value, int | float):
        return -node.operand.value
    return node.value if isinstance(node, Literal) else None


def is_outside(node: Node, domain: Node | None) -> bool:
    """Whether a value that is spelled out is plainly not in a domain that is."""
    value = constant(node)
    parts = [constant(part) for part in domain.children] if isinstance(domain, Range | Listing) else [None]
    if value is None or None in parts:
        return False
    if isinstance(domain, Listing):
        return value not in parts
    is_number = all(isinstance(each, int | float) for each in (value, *parts))
    return is_number and not (parts[0] <= value <= parts[1] and value == int(value))


def spelled(value: Any) -> Node:
    """The node that spells out a value or a tuple of values."""
    return Tuple(tuple(map(Literal, value))) if isinstance(value, tuple) else Literal(value)


@dataclass(frozen=True)
class Vocabulary:
    features: Mapping[str, Kind]  # the universe's own
    definitions: Mapping[str, Definition | TableRelation]
    element: Sort  # of `self`
    refusal: Callable[[Sequence[Any]], InputError | None]  # why these cannot be listed as elements, if so
    grid: tuple[str, int, int] | None = None
    feature_noun: str = "feature"  # or column, set or variable
    broken: frozenset[str] = frozenset()  # declared with a mistake that has been reported
    looked_up: Mapping[str, Kind] = field(default_factory=dict)  # what each `nearest` feature gives

    def is_grid(self, name: str) -> bool:
        return self.grid is not None and self.grid[0] == name

    def knows(self, name: str) -> bool:
        return name in self.features or name in self.definitions or name in self.broken or self.is_grid(name)

    def names(self) -> Iterator[str]:
        yield from self.features
        yield from self.definitions
        yield from self.grid[:1] if self.grid else ()

    @property
    def cell_parts(self) -> tuple[str, ...]:
        """What may follow a dot without naming a feature."""
        return CELL_PARTS if self.grid else ()

    @property
    def domains(self) -> tuple[str, ...]:
        """The names that stand for a domain."""
        return ("universe", "bool", "cells") if self.grid else ("universe", "bool")

    def domain_name(self, node: Node) -> str | None:
        return node.name if isinstance(node, Name) and node.name in self.domains else None

    def is_set(self, name: str) -> bool:
        """Whether a name stands for a set of elements, as opposed to a Boolean measurement of one."""
        declared = isinstance(self.definitions.get(name), ModelDefinition | DatasetDefinition)
        return declared or (self.feature_noun == "set" and name in self.features)
