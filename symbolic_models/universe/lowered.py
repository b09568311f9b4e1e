"""The small language that both engines evaluate, and what they ask about its formulas.

Lowering leaves `Literal`, `Name`, `Arithmetic`, `Call`, `Compare`, `Missing`, `Not`, `And`, `Or`, `Xor`, `At`,
`Related`, `Nearest`, `Reachable` over the universe, and the nodes below. A `Quantifier` is `any` (of its condition)
or `sum`, over a range or the universe. An element is `Self`, a `Variable`, or a `Tuple` of the parts to look it up by.
"""

from dataclasses import dataclass

from symbolic_models.base import limits
from symbolic_models.base.columns import Value
from symbolic_models.base.errors import LimitError
from symbolic_models.formula.fold import fold
from symbolic_models.formula.nodes import (
    And,
    At,
    Name,
    Nearest,
    Node,
    Not,
    Or,
    Quantifier,
    Self,
    Step,
    Variable,
    negate,
)

SELF = ""
"""The element under test, among the variables on which a node depends."""


@dataclass(frozen=True, eq=False)
class When(Node):
    """One term of a sum: `term` where the condition holds, and zero elsewhere."""

    condition: Node
    term: Node


@dataclass(frozen=True, eq=False)
class OneOf(Node):
    """A term is one of many constants, or an element is at one of many positions."""

    term: Node
    options: frozenset[Value]


@dataclass(frozen=True, eq=False)
class Constraints(Node):
    """All that a whole formula asks of an element, however its models group it."""

    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Edge(Node):
    source: int
    target: int
    condition: Node


@dataclass(frozen=True, eq=False)
class Graph(Node):
    """A relation on a few numbered vertices, whose edges come and go with the element."""

    vertices: int
    edges: tuple[Edge, ...]


@dataclass(frozen=True, eq=False)
class Path(Node):
    graph: Graph
    start: int
    end: int


class Scopes:
    """The free variables of each node of a formula, and how many binders deep it goes."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Node, frozenset[str], int]] = {}  # holding the node keeps its id its own

    def free(self, node: Node) -> frozenset[str]:
        return (self._known.get(id(node)) or self._survey(node))[1]

    def depth(self, node: Node) -> int:
        return (self._known.get(id(node)) or self._survey(node))[2]

    def _survey(self, root: Node) -> tuple[Node, frozenset[str], int]:
        fold(root, self._note, lambda node: () if id(node) in self._known else node.children)
        return self._known[id(root)]

    def _note(self, node: Node, _: list[None]) -> None:
        if id(node) in self._known:
            return
        below = [self._known[id(child)] for child in node.children]
        free = [entry[1] for entry in below]
        depth = max((entry[2] for entry in below), default=0) + isinstance(node, (Quantifier, Step, At))
        match node:
            case Variable(name):
                free = [frozenset([name])]
            case Name() | Self() | Nearest():
                free = [frozenset([SELF])]
            case Quantifier(variable=variable):
                free[1:] = [names - {variable} for names in free[1:]]
            case Step(source, target):
                free[1] -= {source, target}
            case At():
                free[1] -= {SELF}
        if depth > limits.QUANTIFIER_NESTING:
            raise LimitError(f"quantifiers nest more than {limits.QUANTIFIER_NESTING} deep", node.span)
        self._known[id(node)] = node, free[0] if len(free) == 1 else frozenset().union(*free), depth


def conjuncts(condition: Node) -> list[Node]:
    """The conditions that must all hold for this one to."""
    found: dict[Node, None] = {}
    seen, pending = set(), [condition]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        match node:
            case And(operands):
                pending += reversed(operands)
            case Not(Or(operands)):
                pending += map(negate, reversed(operands))
            case _:
                found[node] = None
    return list(found)


def disjuncts(condition: Node) -> list[Node]:
    return [negate(part) for part in conjuncts(negate(condition))]
