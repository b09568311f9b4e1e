"""The view of `hierarchy --concepts`, with reduced labels: a condition is named only where it first holds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from symbolic_models.base.wording import counted, listed
from symbolic_models.formula.nodes import And, join
from symbolic_models.knowledge.knowledge_base import KnowledgeBase
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.concepts.lattice import Concept, Iceberg
from symbolic_models.views.blocks import Block, Paragraph, Table, cell_text, shortened
from symbolic_models.views.hierarchy import direction_for
from symbolic_models.views.words import Show, left_out_lines

if TYPE_CHECKING:
    import networkx as nx

_LONGEST_CELL = 120
_MOST_NAMED = 100  # elements of a universe whose members are named in a picture


@dataclass(frozen=True)
class LatticeView:
    kb: KnowledgeBase
    context: Context
    iceberg: Iceberg
    count: int
    complete: bool
    min_support: int
    show: Show

    @cached_property
    def _headline(self) -> str:
        noun = self.kb.universe.noun
        concepts = ("" if self.complete else "At least ") + counted(self.count, "concept")
        least = f" with {counted(self.min_support, noun)} or more," if self.min_support else ""
        conditions = counted(len(self.context.attributes), "condition")
        return f"{concepts}{least} of {conditions} over {counted(self.kb.scope.count, noun)}"

    @cached_property
    def _cut(self) -> list[str]:
        shown = len(self.iceberg.concepts)
        if self.complete and shown == self.count:
            return []
        return [f"These are the {shown:,} best supported. --limit sets how many; --min-support and --use narrow them."]

    def blocks(self) -> Iterator[Block]:
        late = (
            "That is a lower bound, as the time ran out: raise --time-limit, or narrow it with --min-support or --use."
        )
        yield Paragraph(
            f"{self._headline}.", *([] if self.complete else [late]), *left_out_lines(self.context.left_out)
        )
        parents: list[list[int]] = [[] for _ in self.iceberg.concepts]
        for lower, upper in self.iceberg.edges:
            parents[lower].append(upper + 1)
        rows = [
            (n, f"{concept.support:,}", listed([f"#{each}" for each in sorted(above)], most=4), self._meaning(concept))
            for n, (concept, above) in enumerate(zip(self.iceberg.concepts, parents, strict=True), 1)
        ]
        if rows:
            yield Table(("#", f"{self.kb.universe.noun}s", "directly within", "concept"), rows)
        yield Paragraph(*self._cut)

    def _meaning(self, concept: Concept) -> str:
        """Its shortest formula, and what first follows from that here."""
        if not concept.support:
            return "nothing"
        context = self.context
        text = self.show(context.conjunction(concept.generator)) if concept.generator else "everything"
        if also := concept.own & ~concept.generator & ~context.implied(concept.generator):
            text += f", and so {self.show(context.conjunction(also))}"
        return shortened(text, _LONGEST_CELL)

    def graph(self) -> nx.DiGraph:
        """An edge leads from a concept to one that contains it."""
        import networkx as nx

        note = "A concept has its own conditions and all those that its arrows lead to."
        graph = nx.DiGraph(title=self._headline, noun=self.kb.universe.noun, note=" ".join([note, *self._cut]))
        graph.graph["narrow"] = "lower --limit or raise --min-support"
        elements = self._own_elements()
        for n, concept in enumerate(self.iceberg.concepts, 1):
            own = [self.show(self.context.attributes[index]) for index in self.context.declared(concept.own)]
            graph.add_node(
                n,
                kind="model" if own else "formula",
                label=", ".join(own),
                detail=listed(elements.get(n, []), most=4),
                formula=self.show(self.context.conjunction(concept.generator)),
                count=concept.support,
            )
        graph.add_edges_from((lower + 1, upper + 1) for lower, upper in self.iceberg.edges)
        graph.graph["direction"] = direction_for(graph)
        return graph

    def _own_elements(self) -> dict[int, list[str]]:
        """In a whole lattice of few elements that have names, each is named at the lowest concept that has it."""
        kb = self.kb
        unnamed = kb.universe.table is not None and kb.ground.key is None
        if self._cut or self.min_support or unnamed or kb.scope.count > _MOST_NAMED:
            return {}
        elements, rest = {}, kb.scope
        for n, concept in reversed(list(enumerate(self.iceberg.concepts, 1))):
            if concept.support and not rest.is_empty:
                conditions = (self.context.attributes[index] for index in self.context.declared(concept.generator))
                own = rest & kb.extension(join(And, conditions))
                elements[n], rest = [*map(cell_text, own.members())], rest - own
        return elements
