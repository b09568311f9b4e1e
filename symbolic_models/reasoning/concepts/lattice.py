"""The best-supported concepts of a context, with the order among them: an iceberg lattice."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, as_integers, members, pack
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import Integers
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.concepts.generators import shortest_generators
from symbolic_models.reasoning.concepts.incidence import Incidence, as_words
from symbolic_models.reasoning.concepts.order import cover_edges

_ALWAYS_LISTED = 100  # even past the deadline


@dataclass(frozen=True)
class Concept:
    intent: int
    generator: int  # a shortest part of the intent that selects the same elements
    own: int  # the attributes that no concept above it has
    support: int


@dataclass(frozen=True)
class Iceberg:
    """Whatever is above a listed concept is listed before it, so each edge is a cover in the whole lattice."""

    concepts: list[Concept]
    edges: list[tuple[int, int]]


def iceberg(context: Context, limit: int, min_support: int = 0) -> Iceberg:
    found = list(islice(_by_support(context.incidence, min_support), limit))
    width = context.incidence.rows.shape[1]
    intents = np.array([as_words(intent, width) for intent, _ in found], np.uint64).reshape(-1, width)
    generators = as_integers(shortest_generators(context.incidence, intents))
    concepts, above = [], []
    seen = 0
    having = [0] * len(context.attributes)  # the concepts so far that have each attribute
    for place, (intent, support) in enumerate(found):
        concepts.append(Concept(intent, generators[place], intent & ~seen, support))
        above.append(~reduce(or_, (having[each] for each in members(seen & ~intent)), 0) & ((1 << place) - 1))
        for attribute in members(intent):
            having[attribute] |= 1 << place
        seen |= intent
    return Iceberg(concepts, cover_edges(above))


def _by_support(incidence: Incidence, min_support: int) -> Iterator[tuple[int, int]]:
    """Each intent with its support, best first. Every concept is a larger one cut by one more attribute."""
    columns, deadline = incidence.columns, current_deadline()
    known: set[int] = set()
    # An entry stands for all the untried cuts of one concept.
    queue: list[tuple[int, int, Iterator[tuple[int, int]], int]] = []

    def offer(place: int, cuts: Iterator[tuple[int, int]], intent: int) -> None:
        for support, attribute in islice(cuts, 1):
            if support >= min_support:
                heapq.heappush(queue, (-support, place, cuts, intent | 1 << attribute))

    generator, support, parents = 0, incidence.total, []
    while support >= min_support:
        extent = incidence.extent(generator)
        present = np.flatnonzero(extent)
        shared = np.count_nonzero(extent[present] & ~columns[:, present], axis=1) == 0
        intent = as_integers(pack(shared)[None])[0]
        if intent not in known:
            known.add(intent)
            yield intent, support
            parents.append(intent)
            offer(len(parents) - 1, _cuts(incidence, extent, np.flatnonzero(~shared)), intent)
        if not queue or (deadline.expired and len(known) >= _ALWAYS_LISTED):
            return
        negated, place, rest, generator = heapq.heappop(queue)
        support = -negated
        offer(place, rest, parents[place])


def _cuts(incidence: Incidence, extent: Words, attributes: Integers) -> Iterator[tuple[int, int]]:
    """Each attribute's support within an extent, best first. All with none lead to the bottom, so one will do."""
    supports: NDArray[Any] = np.array(
        incidence.supports(incidence.columns[attributes] & extent), incidence.support_type
    )
    order = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports) + 1]
    return zip(map(int, supports[order]), map(int, attributes[order]), strict=True)
