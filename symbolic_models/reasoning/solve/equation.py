"""A system of equations, checked and taken apart into what is known and what is sought."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbolic_models.base import limits
from symbolic_models.base.errors import InputError, LimitError
from symbolic_models.formula.fold import fold, leaves, operands, substitute, walk
from symbolic_models.formula.nodes import (
    Call,
    Iff,
    Implies,
    Junction,
    Literal,
    Name,
    Node,
    Not,
    Or,
    Statement,
    Unknown,
    Xor,
    join,
    negate,
)
from symbolic_models.formula.printing import to_text
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.language.parser import parse_system


@dataclass(frozen=True, eq=False)
class System:
    """A `sought` leaf is an unknown set, or a model with unknown arguments such as `multiple_of(?k)`."""

    statements: tuple[Statement, ...]
    unknowns: tuple[Unknown, ...]
    sought: tuple[Node, ...]
    known: tuple[Node, ...]  # the largest parts with no unknown in them

    @property
    def exact(self) -> list[Statement]:
        return [each for each in self.statements if each.relation != "≈"]

    @property
    def approximate(self) -> list[Statement]:
        return [each for each in self.statements if each.relation == "≈"]

    @property
    def has_one_set(self) -> bool:
        return len(self.sought) == 1 and isinstance(self.sought[0], Unknown)


def read_system(kb: KnowledgeBase, text: str) -> System:
    statements = tuple(_statement(kb, each) for each in parse_system(text))
    sought: dict[Node, None] = {}
    known: dict[Node, None] = {}

    def is_open(node: Node, below: list[bool]) -> bool:
        if not below and unknowns_in(node):
            sought[node] = None
            return True
        if any(below) or isinstance(node, Statement):
            known.update((part, None) for part, has in zip(node.children, below, strict=True) if not has)
        return any(below)

    for each in statements:
        fold(each, is_open, operands)
    if not sought:
        raise InputError("the equation has no unknown", hint="mark one as in `?x`, or check it with `prove`")
    if len(sought) > limits.UNKNOWNS:
        raise LimitError(f"{len(sought):,} unknowns are past the limit of {limits.UNKNOWNS}")
    for leaf in sought:
        if not isinstance(leaf, Unknown):
            _check_parameters(kb, leaf, sought)
    unknowns = dict.fromkeys(each for leaf in sought for each in unknowns_in(leaf))
    return System(statements, tuple(unknowns), tuple(sought), tuple(known))


def unknowns_in(node: Node) -> list[Unknown]:
    return [each for each in walk(node) if isinstance(each, Unknown)]


def _statement(kb: KnowledgeBase, node: Node) -> Statement:
    kb.check(node, unknowns=True)
    if not isinstance(node, Statement):
        raise InputError("this is no equation", node.span, "join two sides with `===`, `subset of` or `~=`")
    return node


def _check_parameters(kb: KnowledgeBase, leaf: Node, sought: Mapping[Node, None]) -> None:
    first = unknowns_in(leaf)[0]
    if not isinstance(leaf, Call) or leaf.name not in kb.models:
        hint = "an unknown stands under set operators only, or is the argument of a model, as in `multiple_of(?k)`"
        raise InputError(f"`{to_text(first)}` is inside a comparison, a quantifier or a function", first.span, hint)
    for argument in leaf.arguments:
        if argument in sought:
            raise InputError(f"`{to_text(argument)}` is both a set and a parameter", argument.span, "rename one")
        if not isinstance(argument, Unknown) and unknowns_in(argument):
            raise InputError("an unknown parameter must be a whole argument", argument.span, "write it as `?k` alone")
    if any(each.domain is None for each in kb.models[leaf.name].parameters):
        hint = "give each of its parameters a domain, as in `for k in 1..9`"
        raise InputError(f"`{leaf.name}` has no values for `{to_text(first)}` to range over", leaf.span, hint)


def plain(formula: Node) -> Node:
    """The same condition with no implication or equivalence, and with its constants worked out."""

    def rewrite(node: Node, below: list[Node]) -> Node:
        match node:
            case Not():
                return negate(below[0])
            case Implies() | Statement("⊆"):
                return _joined(Or, [negate(below[0]), below[1]])
            case Iff() | Statement():
                return negate(_joined(Xor, below))
            case Junction():
                return _joined(type(node), below)
        return node

    return fold(formula, rewrite, operands)


def _joined(connective: type[Junction], parts: Sequence[Node]) -> Node:
    constants = [bool(each.value) for each in parts if isinstance(each, Literal)]
    rest = join(connective, (each for each in parts if not isinstance(each, Literal)))
    if connective is Xor:
        return negate(rest) if sum(constants) % 2 else rest
    return Literal(connective is Or) if (connective is Or) in constants else rest


def as_models(kb: KnowledgeBase, formula: Node) -> Node:
    """The paired algebra: each dataset that a formula defines gives way to that formula."""
    while True:
        named = (each for each in leaves(formula) if isinstance(each, Name | Call) and each.name in kb.datasets)
        defined = (each for each in named if not kb.meaning.listings(each))
        bodies: dict[Node, Node] = {each: body for each in defined if (body := kb.definition(each)) is not None}
        if not bodies:
            return formula
        formula = substitute(formula, bodies)
