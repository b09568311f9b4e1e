"""The one walk over a formula, and the measures that come straight from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from symbolic_models.formula.nodes import (
    CONNECTIVES,
    Listing,
    Literal,
    Member,
    Node,
    Statement,
)

T = TypeVar("T")


def all_children(node: Node) -> Sequence[Node]:
    return node.children


def operands(node: Node) -> Sequence[Node]:
    """The children of a connective or statement. Anything else is a leaf, and has none."""
    return node.children if isinstance(node, (*CONNECTIVES, Statement)) else ()


def fold(
    root: Node,
    combine: Callable[[Node, list[T]], T],
    children: Callable[[Node], Sequence[Node]] = all_children,
) -> T:
    """Work out `combine(node, results of its children)` from the leaves up, left to right, without recursion.

    A node that is shared is combined once, and a result is dropped after its last use.
    """
    order: list[tuple[Node, Sequence[Node]]] = []
    uses: dict[int, int] = {}
    pending: list[tuple[Node, Sequence[Node] | None]] = [(root, None)]
    while pending:
        node, below = pending.pop()
        if below is not None:
            order.append((node, below))
        elif id(node) in uses:
            uses[id(node)] += 1
        else:
            uses[id(node)] = 1
            below = children(node)
            pending.append((node, below))
            pending += [(child, None) for child in reversed(below)]

    results: dict[int, T] = {}
    for node, below in order:
        results[id(node)] = combine(node, [results[id(child)] for child in below])
        for child in below:
            uses[id(child)] -= 1
            if not uses[id(child)]:
                del results[id(child)]
    return results[id(root)]


def walk(root: Node, children: Callable[[Node], Sequence[Node]] = all_children) -> Iterator[Node]:
    """Every distinct node, children first."""
    found: dict[Node, None] = {}
    fold(root, lambda node, _: found.setdefault(node), children)
    return iter(found)


def leaves(formula: Node) -> list[Node]:
    """The distinct conditions that the connectives join, left to right, constants left out."""
    return [node for node in walk(formula, operands) if not operands(node) and not isinstance(node, Literal)]


def size(formula: Node) -> int:
    """The number of uses of a condition. `x in {a, b}` is two, and a constant none."""

    def leaves_under(node: Node, below: list[int]) -> int:
        if isinstance(node, Member) and isinstance(node.collection, Listing):
            return len(node.collection.items)
        return sum(below) if below else int(not isinstance(node, Literal))

    return fold(formula, leaves_under, operands)


def substitute(root: Node, replacements: Mapping[Node, Node]) -> Node:
    """Replace whole sub-formulas. It knows nothing of bound variables."""
    return fold(
        root,
        lambda node, below: replacements[node] if node in replacements else node.with_children(below),
        lambda node: () if node in replacements else node.children,
    )
