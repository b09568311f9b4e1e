"""Evaluates a lowered formula on listed elements, a batch of rows at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula import nodes as n
from symbolic_models.formula.fold import fold, walk
from symbolic_models.formula.nodes import Node
from symbolic_models.universe import joins, quantifiers, reachability, vectors
from symbolic_models.universe.elimination import Paths
from symbolic_models.universe.faults import merged, within
from symbolic_models.universe.listings import one_of
from symbolic_models.universe.lowered import SELF, Edge, Graph, OneOf, Path, Scopes, When
from symbolic_models.universe.neighbours import is_within, nearest_row
from symbolic_models.universe.vector_arithmetic import calculate
from symbolic_models.universe.vectors import Selection, Vector, spread, truth

if TYPE_CHECKING:
    from symbolic_models.universe.memory import Memory
    from symbolic_models.universe.spaces import Space

_BATCH = 1 << 18  # rows at a time, so that the masks of a formula stay in the processor's cache
_ARITHMETIC_BATCH = 1 << 17  # arrays of numbers must be shorter to stay in the processor's cache
_HELD_VALUES = 1 << 26  # a formula of many nodes gets smaller batches, in case it holds a value for each
_CONNECTIVES: dict[type, np.ufunc] = {n.And: np.logical_and, n.Or: np.logical_or, n.Xor: np.logical_xor}
_BINDERS = (n.Quantifier, n.Reachable)


@dataclass
class Evaluation:
    """What the frames of one query share."""

    space: Space
    memory: Memory
    scopes: Scopes = field(default_factory=Scopes)
    element_variables: set[str] = field(default_factory=lambda: {SELF})
    indexes: dict[Any, Any] = field(default_factory=dict)
    work: int = 0

    def batches(self, node: Node, variable: str = SELF, share: range | None = None) -> Iterator[tuple[slice, Vector]]:
        """The value of a node that depends on one element at most, for every element or for a share of them."""
        share = range(max(self.space.size, 1)) if share is None else share
        parts = list(walk(node))
        batch = min(_BATCH, max(_HELD_VALUES // len(parts), 1 << 12) // 64 * 64)
        if any(isinstance(part, (n.Arithmetic, n.Call, When, OneOf)) for part in parts):
            batch = min(batch, _ARITHMETIC_BATCH)
        for start in share[::batch]:
            check_deadline()
            rows = slice(start, min(start + batch, share.stop, self.space.size))
            yield rows, Frame(self, rows.stop - start, variable, rows).evaluate(node)

    def everywhere(self, node: Node, variable: str = SELF) -> Vector:
        if isinstance(node, n.Name):
            return self.space.read(node.name)
        if (known := self.indexes.get((node, variable)) or self.memory.get(node)) is None:
            # A binder makes its own batches, and so sees all of its work ahead.
            if isinstance(node, _BINDERS) and self.scopes.free(node):
                known = Frame(self, self.space.size, variable, slice(0, self.space.size)).bind(node)
                self.memory.keep(node, known)
            else:
                rows, parts = zip(*self.batches(node, variable), strict=True)
                known = vectors.concatenate(parts, [batch.stop - batch.start for batch in rows])
        self.indexes[node, variable] = known
        return known

    def nearest(self, node: n.Nearest) -> Vector:
        """The search is made once for all elements, since many models read one such feature."""
        if (known := self.indexes.get(node) or self.memory.get(node)) is None:
            coordinates = [self.everywhere(each) for each in node.coordinates]
            self.memory.keep(node, known := _nearest_values(node, coordinates, self.space.size))
        self.indexes[node] = known
        return known

    def once(self, node: Node) -> Vector:
        """The value of a binder that depends on nothing."""
        if node not in self.indexes:
            self.indexes[node] = self.lone_row().bind(node).take(np.array(0))
        return self.indexes[node]

    def lone_row(self) -> Frame:
        return Frame(self, 1, SELF, slice(0, 1))


@dataclass
class Frame:
    """Rows that each give `variable` a value, and take all else from the row of `parent` that owns them."""

    run: Evaluation
    size: int
    variable: str
    values: slice | Vector
    parent: Frame | None = None
    owners: Selection = field(default_factory=lambda: slice(None))
    siblings: float = 1  # about how many frames like this one the query needs
    _lent: dict[Node, Vector] = field(default_factory=dict)

    def child(self, variable: str, values: Vector, owners: Selection, size: int, share: float = 1) -> Frame:
        return Frame(self.run, size, variable, values, self, owners, self.siblings / share)

    def positions(self, positions: vectors.Array) -> Vector:
        return Vector(Kind.INTEGER, positions, high=self.run.space.size)

    def evaluate(self, root: Node) -> Vector:
        def children(node: Node) -> Sequence[Node]:
            if isinstance(node, (*_BINDERS, n.Nearest)) or self._is_inherited(node):
                return ()
            return (node.element,) if isinstance(node, n.At) else node.children

        return fold(root, self._combine, children)

    def lend(self, node: Node) -> Vector:
        """A value that several children will ask for."""
        if node not in self._lent:
            self._lent[node] = self.evaluate(node)
        return self._lent[node]

    def bind(self, node: Node) -> Vector:
        if isinstance(node, n.Reachable):
            return reachability.reachable(self, node)
        assert isinstance(node, n.Quantifier)
        return quantifiers.quantify(self, node)

    def _is_inherited(self, node: Node) -> bool:
        if self.parent is None or isinstance(node, n.Literal | Edge | Graph):
            return False
        return self.variable not in self.run.scopes.free(node)

    def _own_values(self) -> Vector:
        if isinstance(self.values, slice):
            return self.positions(np.arange(self.values.start, self.values.stop))
        return self.values

    def _combine(self, node: Node, below: list[Any]) -> Any:
        if self.parent is not None and self._is_inherited(node):
            return self.parent.lend(node).take(self.owners)
        match node:
            case n.Literal(value):
                return vectors.constant(value)
            case n.Name(name):
                assert isinstance(self.values, slice)
                return self.run.space.read(name, self.values)
            case n.Nearest():
                assert isinstance(self.values, slice)
                return self.run.nearest(node).take(self.values)
            case n.Compare("==", _, n.Literal(str(spelling))):
                return vectors.spelled(below[0], spelling)
            case n.Compare("==", _, n.Literal(True)) if below[0].kind is Kind.BOOLEAN and below[0].missing is None:
                return below[0]
            case n.Compare(operator):
                return vectors.compare(operator, *below)
            case n.Junction():
                return vectors.junction(_CONNECTIVES[type(node)], below)
            case n.Not():
                return truth(~below[0].values, below[0].faults)
            case n.Arithmetic(operator) | n.Call(operator):
                return calculate(operator, below, node.span)
            case n.Missing():
                return truth(np.False_ if below[0].missing is None else below[0].missing, below[0].faults)
            case OneOf(_, options):
                return one_of(below[0], options)
            case When():
                return vectors.when(*below)
            case n.Self() | n.Variable():
                return self._own_values()
            case n.Tuple():
                return self.run.space.locate(below)
            case n.At(_, body):
                self.run.scopes.depth(node)  # refuses a chain that is too deep to recurse on
                return _look_up(self.run.everywhere(body), below[0])
            case n.Related(pairs):
                return joins.related(self.run, pairs, *below)
            case Edge():
                return below[0]
            case Graph(vertices, edges):
                steps = {(edge.source, edge.target): step.values for edge, step in zip(edges, below, strict=True)}
                return Paths(vertices, steps, np.True_), merged(step.faults for step in below)
            case Path(_, start, end):
                return truth(below[0][0].reaches(start, end), below[0][1])
        free = self.run.scopes.free(node)
        if not free:
            return self.run.once(node)
        if free == {self.variable} and self.variable in self.run.element_variables:
            rows = self.values if isinstance(self.values, slice) else spread(self.values.values, self.size)
            return self.run.everywhere(node, self.variable).take(rows)
        return self.bind(node)


def _nearest_values(node: n.Nearest, coordinates: Sequence[Vector], size: int) -> Vector:
    assert node.references is not None
    queries = np.column_stack([spread(each.values, size) for each in coordinates]).astype(np.float64, copy=False)
    found = np.isfinite(queries).all(axis=1)
    if (gaps := vectors.either(*(each.missing for each in coordinates))) is not None:
        found &= ~gaps
    rows, distances = np.zeros(size, np.intp), np.zeros(size)
    rows[found], distances[found] = nearest_row(node.references.points, queries[found])
    if node.within is not None:
        found &= is_within(distances, node.within)
    column = node.references.values.take(rows)
    if column.kind is Kind.TEXT:  # a missing text keeps its spelling, so it must not have that of a row
        labels = column.labels if "" in column.labels else (*column.labels, "")
        column = replace(column, values=np.where(found, column.values, np.int64(labels.index(""))), labels=labels)
    missing = vectors.either(column.missing, None if found.all() else ~found)
    faults = merged(each.faults for each in coordinates)
    return replace(vectors.from_column(replace(column, missing=missing)), faults=faults)


def _look_up(everywhere: Vector, element: Vector) -> Vector:
    found = everywhere.take(element.values)
    if element.missing is None:
        return found
    inside = ~element.missing
    faults = merged([element.faults, within(found.faults, inside)])
    if found.kind is Kind.BOOLEAN:
        missing = None if found.missing is None else found.missing & inside
        return Vector(Kind.BOOLEAN, found.values & inside, missing, faults)
    values = found.values if found.labels is None else np.where(inside, found.values, np.int64(-1))[()]
    return replace(found, values=values, missing=vectors.either(found.missing, element.missing), faults=faults)
