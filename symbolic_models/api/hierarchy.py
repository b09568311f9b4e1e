"""`hierarchy`: which models contain which, or the lattice of concepts."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from symbolic_models.api.bounds import Limit, check_count, limit_of, support_of
from symbolic_models.api.formula import Formula
from symbolic_models.api.options import Options, Source
from symbolic_models.api.question import ask, refuse_format
from symbolic_models.api.record import Record
from symbolic_models.api.result import Result
from symbolic_models.api.verb import verb
from symbolic_models.base import limits
from symbolic_models.base.errors import InputError
from symbolic_models.base.files import PathLike
from symbolic_models.base.progress import note
from symbolic_models.knowledge.conditions.choice import Names, choose
from symbolic_models.reasoning.concepts.context import CUTS, Context, context_of
from symbolic_models.reasoning.concepts.counting import count_concepts
from symbolic_models.reasoning.concepts.lattice import Iceberg, iceberg
from symbolic_models.reasoning.hierarchy import Inclusions, inclusions
from symbolic_models.views import hierarchy as view
from symbolic_models.views import hierarchy_concepts as concept_view
from symbolic_models.views.blocks import Block
from symbolic_models.views.frames import frame_of_records

if TYPE_CHECKING:
    import networkx as nx

_SHOWN = 60
_SHOWN_OF_MANY_CONCEPTS = 30  # the top of a large lattice has many more edges a node than a small one


class Pairing(Record):
    """`size`, `features` and `level` are those of its first name, which is also its `id`."""

    id: str
    names: list[str]
    count: int
    size: int
    features: list[str]
    level: int
    unexplained: bool


class Concept(Record):
    """`conditions` are all that its elements share, `formula` the fewest, and `own` those that none above it has."""

    id: int
    formula: Formula
    count: int
    conditions: list[str]
    own: list[str]


class Hierarchy(Result):
    """An edge is the `id` of a node and that of one directly above it. `limit` cuts the text alone."""

    _inclusions: Inclusions
    _entries: list[view.Entry]
    _limit: int | None
    nodes: list[Pairing]
    edges: list[tuple[str, str]]
    elements: int
    left_out: dict[str, str]

    def _blocks(self) -> Iterable[Block]:
        return view.hierarchy_blocks(self._question.kb, self._inclusions, self._entries, self._limit)

    def _graph(self) -> nx.DiGraph:
        return view.hierarchy_graph(self._question.kb, self._inclusions, self._entries)

    def save_graph(self, path: PathLike) -> None:
        """Write the graph. A crowded picture leaves out the nodes that have no edge."""
        from symbolic_models.views.graph_files import PICTURES, write_graph

        graph = view.legible(self.graph) if Path(path).suffix.lower() in PICTURES else self.graph
        if cut := write_graph(graph, path):
            note(cut)

    def _frame(self) -> pl.DataFrame:
        return _node_frame(self.nodes, self.edges)


class Lattice(Result):
    """`concepts` is their number, or unless `complete` a lower bound. `nodes` are the best supported of them."""

    _context: Context
    _limit: int
    concepts: int
    complete: bool
    min_support: int
    conditions: int
    elements: int
    left_out: dict[str, str]

    def keys(self) -> list[str]:
        return [*super().keys(), "nodes", "edges"]

    @property
    def exit_status(self) -> int:
        return 0 if self.complete else 3

    @cached_property
    def _iceberg(self) -> Iceberg:
        return iceberg(self._context, self._limit, self.min_support)

    @cached_property
    def nodes(self) -> list[Concept]:
        context, question = self._context, self._question
        texts = [question.show(attribute) for attribute in context.attributes]

        def named(attributes: int) -> list[str]:
            return [texts[index] for index in context.declared(attributes)]

        return [
            Concept(n, question.formula(context.conjunction(c.generator)), c.support, named(c.intent), named(c.own))
            for n, c in enumerate(self._iceberg.concepts, 1)
        ]

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        """The `id` of a concept, and that of one directly above it."""
        return [(lower + 1, upper + 1) for lower, upper in self._iceberg.edges]

    def _view(self) -> concept_view.LatticeView:
        counts = self.concepts, self.complete, self.min_support
        return concept_view.LatticeView(self._question.kb, self._context, self._iceberg, *counts, self._question.show)

    def _blocks(self) -> Iterable[Block]:
        return self._view().blocks()

    def _graph(self) -> nx.DiGraph:
        return self._view().graph()

    def _frame(self) -> pl.DataFrame:
        return _node_frame(self.nodes, self.edges)


@verb
def hierarchy(
    source: Source,
    *,
    concepts: bool = False,
    min_support: float | str | None = None,
    limit: Limit = "auto",
    use: Names = None,
    ignore: Names = None,
    cuts: int = CUTS,
    negations: bool = False,
    **options: Unpack[Options],
) -> Hierarchy | Lattice:
    """Order the models and datasets by inclusion, with one node for all that have one extension.

    With `concepts`, count the closed conjunctions that have `min_support`, and list the `limit` best supported.
    """
    most = limit_of(limit, _SHOWN)
    check_count("cuts", cuts)
    refuse_format(options, "a hierarchy")
    if min_support is not None and not concepts:
        raise InputError("a least support is only for concepts", hint="add --concepts")
    question = ask(source, options)
    kb = question.kb
    if not concepts:
        found = inclusions(kb, use, ignore, cuts, negations)
        entries = view.entries_of(kb, found, question.show)
        nodes = [Pairing(e.names[0], e.names, e.count, e.size, e.features, e.level, e.unexplained) for e in entries]
        edges = [(nodes[lower].id, nodes[upper].id) for lower, upper in found.edges]
        return Hierarchy(question, found, entries, most, nodes, edges, kb.scope.count, dict(found.left_out))

    least = support_of(min_support, kb.scope.count)
    context = context_of(kb, choose(kb, use, ignore), cuts, negations)
    count, complete = count_concepts(context.incidence, least)
    if limit == "auto" and count > _SHOWN:
        most = _SHOWN_OF_MANY_CONCEPTS
    most = limits.LISTED_CONCEPTS if most is None else min(most, limits.LISTED_CONCEPTS)
    sizes = len(context.attributes), kb.scope.count
    lattice = Lattice(question, context, most, count, complete, least, *sizes, dict(context.left_out))
    if most > _SHOWN:
        _ = lattice.edges  # a long list is made now, under the deadline; a short one when it is first read
    return lattice


def _node_frame(nodes: Iterable[Record], edges: Iterable[tuple[object, object]]) -> pl.DataFrame:
    """A row for each node, with the nodes that it lies directly `within`."""
    within: dict[object, list[object]] = {}
    for lower, upper in edges:
        within.setdefault(lower, []).append(upper)
    return frame_of_records(node.to_dict() | {"within": within.get(node["id"], [])} for node in nodes)
