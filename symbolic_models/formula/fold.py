"""The one walk over a formula, and the measures that come straight from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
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


all_children: Callable[[Node], Sequence[Node]] = attrgetter("children")
_JOINING = (*CONNECTIVES, Statement)


def operands(node: Node) -> Sequence[Node]:
    """The children of a connective or statement. Anything else is a leaf, and has none."""
    return node.children if isinstance(node, _JOINING) else ()


def fold(
    root: Node,
    combine: Callable[[Node, list[T]], T],
    children: Callable[[Node], Sequence[Node]] = all_children,
) -> T:
    """Work out `combine(node, results of its children)` from the leaves up, left to right, without recursion.

    A node that is shared is combined once, and a result is dropped after its last use.
    """
    nodes, counts, reuses = _post_order(root, children)
    results: list[T] = []
    kept: dict[int, T] = {}
    for node, count in zip(nodes, counts, strict=True):
        if count is None:
            key = id(node)
            reuses[key] -= 1
            results.append(kept[key] if reuses[key] else kept.pop(key))
            continue
        if count:
            results[-count:] = (combine(node, results[-count:]),)
        else:
            results.append(combine(node, []))
        if reuses and id(node) in reuses:
            kept[id(node)] = results[-1]
    return results[0]


def _post_order(
    root: Node, children: Callable[[Node], Sequence[Node]]
) -> tuple[list[Node], list[int | None], dict[int, int]]:
    """Each use of a node, its number of children (None after the first use), and how often shared ones recur."""
    nodes: list[Node] = []
    counts: list[int | None] = []
    reuses: dict[int, int] = {}
    seen = set()
    below = children(root)
    pending = [(root, len(below), iter(below))]
    while pending:
        for child in pending[-1][2]:
            key = id(child)
            if key in seen:
                reuses[key] = reuses.get(key, 0) + 1
                counts.append(None)
            else:
                seen.add(key)
                if below := children(child):
                    pending.append((child, len(below), iter(below)))
                    break
                counts.append(0)
            nodes.append(child)
        else:
            node, count, _ = pending.pop()
            nodes.append(node)
            counts.append(count)
    return nodes, counts, reuses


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
