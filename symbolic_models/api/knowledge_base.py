"""The knowledge base as Python users hold it: it shows itself, saves itself, and takes `Formula` handles."""

from collections.abc import Iterator
from typing import Any, Self, cast

from symbolic_models.api.formula import Formula, text_of
from symbolic_models.api.shown import Shown
from symbolic_models.base.columns import Column, Kind
from symbolic_models.base.files import PathLike
from symbolic_models.formula.nodes import Node
from symbolic_models.knowledge import knowledge_base
from symbolic_models.knowledge.growing import Parameters
from symbolic_models.universe.protocol import Dataset
from symbolic_models.views.blocks import Block, Paragraph
from symbolic_models.views.knowledge_base import knowledge_blocks

_Text = str | Formula | Node


class KnowledgeBase(Shown, knowledge_base.KnowledgeBase):
    """Immutable. Each `with_…` gives a new one, whose `changes` are the pairings and theorems that broke or formed."""

    def _blocks(self) -> Iterator[Block]:
        yield from knowledge_blocks(self)
        if self.changes:
            yield Paragraph("Changed by the last step:", *str(self.changes).split("\n"))

    def _node(self, formula: _Text, unknowns: bool = False) -> Node:
        return formula if isinstance(formula, Node) else self.parse(text_of(formula), unknowns)

    def check(self, node: _Text, unknowns: bool = False) -> Node:
        return super().check(self._node(node, unknowns), unknowns)

    def extension(self, node: _Text) -> Dataset:
        return super().extension(self._node(node))

    def values(self, term: _Text) -> Column:
        return super().values(self._node(term))

    def kind(self, term: _Text) -> Kind:
        return super().kind(self._node(term))

    def inline(self, node: _Text) -> Node:
        return super().inline(self._node(node))

    def exportable(self, node: _Text) -> Node:
        return super().exportable(self._node(node))

    def definition(self, node: _Text) -> Node | None:
        return super().definition(self._node(node))

    def names_in(self, node: _Text) -> tuple[str, ...]:
        return super().names_in(self._node(node))

    def features_of(self, node: _Text, measured: bool = False) -> tuple[str, ...]:
        return super().features_of(self._node(node), measured)

    def unseen_values(self, node: _Text) -> list[str]:
        return super().unseen_values(self._node(node))

    def where(self, formula: _Text) -> Self:
        """The same knowledge about fewer elements."""
        return cast("Self", super().where(_plain(formula)))

    def with_model(self, name: str, formula: _Text, gloss: str | None = None, parameters: Parameters = ()) -> Self:
        """`parameters` makes a family, as in `with_model("above", "n > k", parameters={"k": "1..9"})`."""
        return cast("Self", super().with_model(name, _plain(formula), gloss, parameters))

    def with_feature(self, name: str, term: _Text, gloss: str | None = None, parameters: Parameters = ()) -> Self:
        return cast("Self", super().with_feature(name, _plain(term), gloss, parameters))

    def with_dataset(self, name: str, members: Any, gloss: str | None = None) -> Self:
        """`members` is a formula, a collection of elements or a Boolean mask."""
        return cast("Self", super().with_dataset(name, _plain(members), gloss))

    def with_relation(
        self, name: str, formula: Any, gloss: str | None = None, parameters: Parameters = ("a", "b")
    ) -> Self:
        """`formula` is a condition on the parameters, or else pairs of elements: a list of them, or a table."""
        return cast("Self", super().with_relation(name, _plain(formula), gloss, parameters))

    def with_theorem(self, name: str | None, statement: _Text, gloss: str | None = None) -> Self:
        """The theorem need not hold: `changes` says whether it does."""
        return cast("Self", super().with_theorem(name, _plain(statement), gloss))

    def save(self, path: PathLike) -> None:
        """Write a `.rules` file that loads to the same knowledge. A write that fails leaves the old file whole."""
        from symbolic_models.knowledge.saving import save

        save(self, path)


def _plain(formula: Any) -> Any:
    return str(formula) if isinstance(formula, Formula) else formula
