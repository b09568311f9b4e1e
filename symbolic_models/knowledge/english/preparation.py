"""A formula made ready to be read: bound variables marked, and short models that have no words spelt out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbolic_models.formula.fold import fold, operands, substitute, walk
from symbolic_models.formula.nodes import (
    TRUE,
    And,
    Attribute,
    Call,
    Every,
    Listing,
    Member,
    Name,
    Node,
    Quantifier,
    Range,
    Self,
    Variable,
    join,
)
from symbolic_models.knowledge.english.lexicon import Lexicon

if TYPE_CHECKING:
    from symbolic_models.knowledge.knowledge_base import KnowledgeBase

# Beyond these, a model's name tells the reader more than its definition would.
MOST_NODES_SPELT_OUT = 40
MOST_LEVELS_SPELT_OUT = 4


class Cell(Variable):
    """A variable that runs over the cells of a grid."""


def prepared(kb: KnowledgeBase, lexicon: Lexicon, formula: Node) -> Node:
    bound = _with_variables(lexicon, _spelt_out(kb, lexicon, formula))
    # Beside "the height of p", a bare "height" would not say whose it is.
    of_others = {node.name for node in walk(bound) if isinstance(node, Attribute) and node.name in kb.features}
    return substitute(bound, {Name(name): Attribute(Self(), name) for name in of_others if name != lexicon.subject})


def _spelt_out(kb: KnowledgeBase, lexicon: Lexicon, formula: Node) -> Node:
    def wordless(root: Node) -> dict[Node, Node]:
        """The models and datasets among the operands that have no gloss, with their definitions."""
        named = [node for node in walk(root, operands) if isinstance(node, Name | Call)]
        named = [n for n in named if n.name not in lexicon.glosses and (n.name in kb.models or n.name in kb.datasets)]
        bodies = {node: kb.definition(node) for node in named}
        return {node: body for node, body in bodies.items() if body is not None and not isinstance(body, Listing)}

    def short_form(body: Node) -> Node | None:
        for _ in range(MOST_LEVELS_SPELT_OUT):
            if fold(body, lambda _, below: 1 + sum(below)) > MOST_NODES_SPELT_OUT:
                return None
            if not (inner := wordless(body)):
                return body
            body = _with_operands(body, inner)
        return None

    forms = {node: short_form(body) for node, body in wordless(formula).items()}
    return _with_operands(formula, {node: form for node, form in forms.items() if form is not None})


def _with_operands(root: Node, replacements: dict[Node, Node]) -> Node:
    """Unlike `substitute`, this stays out of quantifiers and terms, where a name may mean something else."""
    return fold(
        root, lambda node, below: node.with_children(below) if below else replacements.get(node, node), operands
    )


def _with_variables(lexicon: Lexicon, formula: Node) -> Node:
    """Each bound name as a `Variable` that reads like nothing else, and each domain as a range, listing or `Every`."""

    def bind(node: Node, below: Sequence[Node]) -> Node:
        if not isinstance(node, Quantifier):
            return node.with_children(below)
        domain, condition, body = below
        variable = (Cell if domain == Name("cells") else Variable)(
            node.variable + "′" * lexicon.is_taken(node.variable)
        )
        condition, body = (substitute(part, {Name(node.variable): variable}) for part in (condition, body))
        if domain in (Name("universe"), Name("cells")) and isinstance(domain, Name):
            domain = Every(domain.name)
        if not isinstance(domain, Range | Listing | Every) and domain != Name("bool"):
            condition = join(And, [Member(variable, domain), *([] if condition == TRUE else [condition])])
            domain = Every("universe")
        return Quantifier(node.kind, variable.name, domain, condition, body)

    return fold(formula, bind)
