"""Paths between listed elements: the relation's pairs are found by a join, and searched breadth first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from symbolic_models.base.deadline import check_deadline
from symbolic_models.formula.nodes import Node, Reachable, Step
from symbolic_models.universe import joins, quantifiers
from symbolic_models.universe.faults import Faults, mapped, merged
from symbolic_models.universe.spans import Spans, distinct_pairs
from symbolic_models.universe.vectors import Positions, Vector, among, concatenate, constant, either, spread, truth

if TYPE_CHECKING:
    from symbolic_models.universe.frames import Evaluation, Frame

_VISITS = 1 << 22  # between two looks at the deadline


class Network:
    """The steps of a relation, as they are for a frame of one row."""

    def __init__(self, row: Frame, step: Step) -> None:
        self.size = size = row.run.space.size
        row.run.element_variables.add(step.source)
        starts = row.child(step.source, row.positions(np.arange(size)), np.zeros(size, np.intp), size)
        sources, targets = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
        self.faults: Faults = {}
        spans, untested = joins.candidates(starts, step.target, step.body)
        for child in quantifiers.pair_up(starts, step.target, spans, step):
            assert isinstance(child.values, Vector) and isinstance(child.owners, np.ndarray)
            holds = child.evaluate(untested)
            sources.append(child.owners[spread(holds.values, child.size)])
            targets.append(child.values.values[spread(holds.values, child.size)])
            self.faults = merged([self.faults, mapped(holds.faults, np.any)])
        ends = np.concatenate(sources), np.concatenate(targets)
        self._steps = {True: Spans.of_pairs(*ends, size), False: distinct_pairs(*ends[::-1], size, size)}

    def search(self, origins: Positions, forwards: bool) -> Iterator[tuple[int, Spans]]:
        """What each origin reaches, a run of origins at a time, with the place of the run's first."""
        from symbolic_models.universe.breadth_first import search

        steps, done = self._steps[forwards], 0
        seen = np.full(self.size, -1)
        while done < len(origins):
            check_deadline()
            reached, counts = np.empty(_VISITS + self.size, np.intp), np.empty(len(origins) - done, np.intp)
            searched = search(steps.starts, steps.counts, steps.targets, origins[done:], seen, reached, counts, _VISITS)
            counts = counts[:searched]
            yield done, Spans(np.cumsum(counts) - counts, counts, reached[: counts.sum()])
            done += searched

    def _on_cycle(self) -> np.ndarray:
        """An element reaches itself if a step leads from it into its own strong component."""
        from scipy.sparse import coo_array, csgraph

        sources, targets = self._steps[True].pairs()
        matrix = coo_array((np.ones(len(sources)), (sources, targets)), (self.size, self.size))
        _, components = csgraph.connected_components(matrix, connection="strong")
        return np.bincount(sources[components[sources] == components[targets]], minlength=self.size) > 0

    def links(self, frame: Frame, starts: Positions, ends: Positions, source: Node) -> np.ndarray:
        """Whether each start reaches its end. The search sets out from the side with fewer distinct elements."""
        if np.array_equal(starts, ends):
            return self._on_cycle()[starts]
        forwards = bool(np.count_nonzero(np.bincount(starts)) <= np.count_nonzero(np.bincount(ends)))
        origins, goals = (starts, ends) if forwards else (ends, starts)
        origins, numbers = np.unique(origins, return_inverse=True)
        holds = np.zeros(len(starts), bool)
        for first, spans in self.search(origins.astype(np.intp), forwards):
            quantifiers.spend(frame, spans.total, source)
            owners, targets = spans.pairs()
            asked = np.flatnonzero((numbers >= first) & (numbers < first + len(spans.counts)))
            holds[asked] = among(
                (numbers[asked] - first) * self.size + goals[asked], np.sort(owners * self.size + targets)
            )
        return holds


def _fixed_network(run: Evaluation, step: Step) -> Network:
    if step not in run.indexes:
        run.indexes[step] = run.memory.get(step) or Network(run.lone_row(), step)
        run.memory.keep(step, run.indexes[step])
    return run.indexes[step]


def reachable(frame: Frame, node: Reachable) -> Vector:
    assert isinstance(node.via, Step)
    start, end = frame.evaluate(node.start), frame.evaluate(node.end)
    starts, ends = spread(start.values, frame.size), spread(end.values, frame.size)

    def answer(network: Network, rows: slice) -> Vector:
        return truth(network.links(frame, starts[rows], ends[rows], node), network.faults)

    if not frame.size:
        return truth(np.False_)
    if frame.run.scopes.free(node.via):  # the relation itself differs from row to row
        rows = [slice(row, row + 1) for row in range(frame.size)]
        alone = (frame.child("row", constant(0), row, 1, 1 / frame.size) for row in rows)
        found = concatenate(
            [answer(Network(one, node.via), row) for one, row in zip(alone, rows, strict=True)], [1] * len(rows)
        )
    else:
        found = answer(_fixed_network(frame.run, node.via), slice(None))
    outside = either(start.missing, end.missing)
    holds = found.values if outside is None else found.values & ~outside
    return truth(holds, merged([start.faults, end.faults, found.faults]))


def reached_from(run: Evaluation, step: Node, origins: Positions, forwards: bool, most: int) -> Spans | None:
    """What each origin reaches, unless that is over `most` pairs or the relation is not one and the same for all."""
    assert isinstance(step, Step)
    if run.scopes.free(step) or not len(origins) or (network := _fixed_network(run, step)).faults:
        return None
    distinct, numbers = np.unique(origins, return_inverse=True)
    runs = []
    for _, spans in network.search(distinct.astype(np.intp), forwards):
        runs.append(spans)
        if (most := most - spans.total) < 0:
            return None
    counts = np.concatenate([spans.counts for spans in runs])
    return Spans(np.cumsum(counts) - counts, counts, np.concatenate([spans.pairs()[1] for spans in runs])).take(numbers)
