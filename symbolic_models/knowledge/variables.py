"""The universe of formulas that have no source: every way to make their names true or false."""

from collections.abc import Container, Sequence
from dataclasses import replace

from symbolic_models.base.errors import InputError
from symbolic_models.formula.fold import fold, walk
from symbolic_models.formula.nodes import (
    Arithmetic,
    Attribute,
    Compare,
    Index,
    Literal,
    Member,
    Missing,
    Name,
    Node,
    Not,
    Tuple,
)
from symbolic_models.knowledge.ground import Ground, product_ground
from symbolic_models.language.scopes import free_names

FEW_VARIABLES = 12  # up to here no order makes a BDD large, so the order of writing is kept


class ComparedVariable(InputError):
    """A formula without a source compares a name, which is then no Boolean variable."""


def free_ground(formulas: Sequence[Node], names: Sequence[str], engine: str | None, hint: str) -> Ground:
    """`names` are the variables, in the order in which `formulas` use them. `hint` says how to give a universe."""
    for formula in formulas:
        _refuse_measurements(formula, set(names), hint)
    if len(names) > FEW_VARIABLES:
        wanted = set(names)
        ordered = [node.name for node in deepest_first(formulas) if isinstance(node, Name) and node.name in wanted]
        names = list(dict.fromkeys([*ordered, *names]))
    return replace(product_ground(dict.fromkeys(names, (False, True)), engine), free=True)


def deepest_first(formulas: Sequence[Node]) -> list[Node]:
    """All the nodes, those of deeper operands first (the fan-in order of Malik et al.).

    As an order of BDD variables it keeps together those that meet in a small sub-formula.
    """
    depths: dict[int, int] = {}
    whole = Tuple(tuple(formulas))
    fold(whole, lambda node, below: depths.setdefault(id(node), max(below, default=0) + (not isinstance(node, Not))))
    return list(walk(whole, lambda node: sorted(node.children, key=lambda child: -depths[id(child)])))


def _refuse_measurements(formula: Node, variables: Container[str], hint: str) -> None:
    """Taking `age > 17` for a test of a Boolean would give sound-looking answers to another question."""
    for node in walk(formula):
        if isinstance(node, Attribute | Index):
            raise InputError("this reads a part of an element, and there is no universe", node.span, hint)
        if isinstance(node, Compare | Member | Arithmetic | Missing):
            is_equality = isinstance(node, Compare) and node.operator == "=="
            if is_equality and all(not isinstance(side, Literal) or type(side.value) is bool for side in node.children):
                continue
            for side in node.children:
                if isinstance(side, Name) and side.name in variables and side.name in free_names(formula):
                    message = f"without a universe `{side.name}` is a Boolean variable, which has no value to compare"
                    raise ComparedVariable(message, side.span, hint)
