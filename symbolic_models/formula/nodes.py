"""The nodes of formulas and terms: immutable data that never evaluate themselves.

A formula as written uses the nodes of the first two groups. `knowledge/` turns it into a *core* formula for
a universe to evaluate, with every definition inlined; the last group occurs only there.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NoReturn, dataclass_transform

from symbolic_models.base.positions import Span

if typing.TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from symbolic_models.base.columns import Column, Value

_T = typing.TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def _node(cls: type[_T]) -> type[_T]:
    return dataclass(frozen=True, eq=False)(cls)


@_node
class Node:
    """Nodes are equal when they have the same shape, wherever they were written."""

    span: Span | None = field(default=None, kw_only=True, repr=False)
    children: tuple[Node, ...] = field(init=False, repr=False)
    depth: int = field(init=False, repr=False)  # the levels below it
    _label: tuple[Any, ...] = field(init=False, repr=False)
    _hash: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        own = self.__dict__
        children: tuple[Node, ...] = ()
        label: tuple[Any, ...] = (type(self),)
        names: tuple[str, ...] = self.__match_args__
        for name in names:
            part = own[name]
            if isinstance(part, Node):
                children += (part,)
            elif isinstance(part, tuple):
                children += part
                label += (len(part),)
            else:
                label += type(part), part  # the type keeps 1, 1.0 and true apart
        # Working from the children's figures costs no recursion, however deep the formula.
        code, depth = hash(label), 0
        for child in children:
            code = hash((code, child._hash))
            if child.depth >= depth:
                depth = child.depth + 1
        own["children"], own["depth"], own["_label"], own["_hash"] = children, depth, label, code

    def written_at(self, span: Span) -> Node:
        """The same node, in another place of a text."""
        moved = object.__new__(type(self))
        moved.__dict__.update(self.__dict__, span=span)
        return moved

    def _parts(self) -> list[Any]:
        names: tuple[str, ...] = self.__match_args__
        return [getattr(self, name) for name in names]

    def with_children(self, children: Sequence[Node]) -> Node:
        """The same node over other children."""
        if all(new is old for new, old in zip(children, self.children, strict=True)):
            return self
        supply = iter(children)
        parts = self._parts()
        for place, part in enumerate(parts):
            if isinstance(part, Node):
                parts[place] = next(supply)
            elif isinstance(part, tuple):
                parts[place] = tuple(next(supply) for _ in part)
        return type(self)(*parts, span=self.span)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        if not self.children:
            return self._label == other._label
        pending, seen = [(self, other)], set()
        while pending:
            left, right = pending.pop()
            if left is right or (id(left), id(right)) in seen:
                continue
            if left._hash != right._hash or left._label != right._label:
                return False
            seen.add((id(left), id(right)))
            pending += zip(left.children, right.children, strict=True)
        return True

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # Hashes differ between processes, so a pickle holds the parts alone.
        return type(self), tuple(self._parts())

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value of its own; join formulas with &, | and ~")


# Terms


@_node
class Literal(Node):
    """A date is written as a string, which a comparison with a date reads as ISO 8601."""

    value: Value


@_node
class Name(Node):
    """A feature, model, dataset, parameter or bound variable. In a core formula, a feature of the universe."""

    name: str


@_node
class Unknown(Node):
    """`?name` in an equation. `name` has no question mark."""

    name: str


@_node
class Self(Node):
    """The element that is being tested."""


@_node
class Call(Node):
    """A built-in function, or (not in a core formula) a model, feature or relation with arguments."""

    name: str
    arguments: tuple[Node, ...]


@_node
class Index(Node):
    """`g[c]` or `g[row, col]`."""

    base: Node
    indices: tuple[Node, ...]


@_node
class Attribute(Node):
    """`p.height`. In a core formula only `.row` and `.col` of a cell."""

    base: Node
    name: str


@_node
class Tuple(Node):
    """A cell, or an element of a product."""

    items: tuple[Node, ...]


@_node
class Range(Node):
    """The integers from `low` to `high`, both included."""

    low: Node
    high: Node


@_node
class Listing(Node):
    """`{a, b}`: values after `in`, and elsewhere the dataset of those elements."""

    items: tuple[Node, ...]


@_node
class Negative(Node):
    operand: Node


@_node
class Arithmetic(Node):
    operator: str  # + - * / // % **
    left: Node
    right: Node


@dataclass(frozen=True, eq=False)
class References:
    """Reference rows: the scaled coordinates of each, and the value that each gives."""

    points: NDArray[np.float64]
    values: Column


@_node
class Nearest(Node):
    """The `column` of the nearest row in the table of `feature`, whose whole body this is.

    It is missing where a coordinate is, or no row is `within` the distance. Only a core formula has `references`.
    """

    feature: str
    column: str
    coordinates: tuple[Node, ...]
    within: float | None = None
    references: References | None = None


# Conditions


@_node
class Compare(Node):
    """False where a side is missing. `a != b` is `not a == b`; `a < x < b` is two comparisons."""

    operator: str  # == < <= > >=
    left: Node
    right: Node


@_node
class Member(Node):
    """`item in collection`: a listing, a range, or (not in a core formula) a model or dataset."""

    item: Node
    collection: Node


@_node
class Missing(Node):
    operand: Node


@_node
class Not(Node):
    operand: Node


@_node
class Junction(Node):
    """Two or more operands under one associative connective."""

    operands: tuple[Node, ...]
    word: ClassVar[str]


@_node
class And(Junction):
    """`a except b` is `a and not b`."""

    word = "and"


@_node
class Or(Junction):
    word = "or"


@_node
class Xor(Junction):
    word = "xor"


@_node
class Implies(Node):
    premise: Node
    conclusion: Node


@_node
class Iff(Node):
    left: Node
    right: Node


@_node
class Quantifier(Node):
    """`kind(body for variable in domain if condition)`. Several `for` clauses nest, a `count` inside a `sum`."""

    kind: str  # all any count sum
    variable: str
    domain: Node
    condition: Node  # `true` where there is no `if`
    body: Node


@_node
class Reachable(Node):
    """A path of one step or more. `via` is a relation's `Name`, and in a core formula a `Step`."""

    start: Node
    end: Node
    via: Node


@_node
class Statement(Node):
    """A theorem or an equation between two sets. It stands only at the top."""

    relation: str  # ≡ ⊆ ≈
    left: Node
    right: Node


@_node
class Slot(Node):
    """Condition number `index` of a bit matrix: the leaf of the formulas that the search returns."""

    index: int


# Core formulas only


@_node
class Variable(Node):
    """A use of the variable of an enclosing `Quantifier` or `Step`."""

    name: str


@_node
class Every(Node):
    """A domain or collection: all of the `universe`, or all the `cells` of its grid."""

    of: str


@_node
class At(Node):
    """The value of `body` for another element. Outside the universe a condition is false, a term missing.

    `body` has no free variable, so it can be worked out once for the whole universe.
    """

    element: Node
    body: Node


@dataclass(frozen=True, eq=False)
class Pairs:
    """A relation read from a table, as positions of elements in a listed universe. No pair occurs twice."""

    name: str
    left: NDArray[np.intp]
    right: NDArray[np.intp]


@_node
class Related(Node):
    pairs: Pairs
    left: Node
    right: Node


@_node
class Step(Node):
    """A relation on `domain`: `body` says whether there is a step from variable `source` to `target`."""

    source: str
    target: str
    domain: Node
    body: Node


TRUE = Literal(True)
FALSE = Literal(False)
CONNECTIVES = (Not, Junction, Implies, Iff)
FUNCTIONS = ("abs", "min", "max", "sqrt", "exp", "log")


def negate(formula: Node) -> Node:
    """`not formula`, without a double negation."""
    if isinstance(formula, Not):
        return formula.operand
    if isinstance(formula, Literal) and isinstance(formula.value, bool):
        return Literal(not formula.value)
    return Not(formula)


def join(connective: type[Junction], operands: Iterable[Node]) -> Node:
    """One flat junction. A lone operand stands for itself, and none for the neutral constant."""
    flat = [part for each in operands for part in (each.children if type(each) is connective else (each,))]
    if len(flat) > 1:
        return connective(tuple(flat))
    return flat[0] if flat else Literal(connective is And)
