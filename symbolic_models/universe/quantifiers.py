"""Quantifiers on listed elements: each row is paired with the values of the variable, in batches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from symbolic_models.base import limits
from symbolic_models.base.columns import Kind
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.base.progress import progress
from symbolic_models.formula import nodes as n
from symbolic_models.formula.nodes import Node, Quantifier
from symbolic_models.universe import faults, joins
from symbolic_models.universe.faults import Cause, Faults
from symbolic_models.universe.spans import Spans
from symbolic_models.universe.vectors import Array, Selection, Vector, constant, either, spread, truth, when

if TYPE_CHECKING:
    from symbolic_models.universe.frames import Frame

_BATCH = 1 << 16
_MANY_ROWS = 2_000  # from here on, a pass over all rows for each value beats pairing them up
_FIRST_ROUND = 4  # values that `any` tries for each row before it drops those that have a witness
_FEW_FOUND = 0.01  # the share of rows with a new witness, below which more rounds are not worth it
_ONE = n.Literal(1)


def quantify(frame: Frame, node: Quantifier) -> Vector:
    if isinstance(node.domain, n.Range):
        return _over_range(frame, node, node.domain)
    spans, untested = joins.candidates(frame, node.variable, needed := _needed(node))
    if needed is node.condition:
        node = replace(node, condition=untested)
    exact = node.condition == n.TRUE
    if exact and node.body == _ONE:
        if node.kind == "any":
            return truth(spans.counts > 0)
        return Vector(Kind.INTEGER, spans.counts, high=frame.run.space.size)
    if exact and frame.run.scopes.free(node.body) <= {node.variable}:
        # Rows with the same candidates have the same sum, as all the rows of one group do.
        keys = spans.starts * (frame.run.space.size + 1) + spans.counts
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        leaders = frame.child("leader", constant(0), firsts, len(firsts))
        return _over_pairs(leaders, node, spans.take(firsts)).take(groups)
    return _over_pairs(frame, node, spans)


def _needed(node: Quantifier) -> Node:
    """What must hold for a value to add anything: a sum of sums needs the inner one to have a term."""
    if isinstance(inner := node.body, Quantifier) and inner.kind == "sum" and isinstance(inner.domain, n.Every):
        return n.And((node.condition, Quantifier("any", inner.variable, inner.domain, _needed(inner), _ONE)))
    return node.condition


def spend(frame: Frame, pairs: int, source: Node) -> None:
    frame.run.work += pairs
    # The other batches of an outer quantifier will need about as much again; half of that is safe to assume.
    expected = max(frame.run.work, int(pairs * frame.siblings / 2))
    if expected > limits.QUANTIFIER_WORK:
        raise LimitError(
            f"this needs {expected:,} pairs of an element and a value, and the limit is {limits.QUANTIFIER_WORK:,}",
            source.span,
            "narrow the range, or link the variable to the element by a relation or an equality",
        )


def pair_up(frame: Frame, variable: str, spans: Spans, source: Node) -> Iterator[Frame]:
    spend(frame, spans.total, source)
    for number, (owners, targets) in enumerate(spans.batches(_BATCH)):
        if frame.parent is None and number % 256 == 255:
            progress("evaluating a quantifier", number * _BATCH / spans.total)
        values = Vector(Kind.INTEGER, targets, low=int(targets.min()), high=int(targets.max()))
        yield frame.child(variable, values, owners, len(owners), len(owners) / spans.total)


def _over_range(frame: Frame, node: Quantifier, domain: n.Range) -> Vector:
    low, high = frame.evaluate(domain.low), frame.evaluate(domain.high)
    broken, missing = faults.merged([low.faults, high.faults]), either(low.missing, high.missing)
    sound = faults.surely(np.True_ if missing is None else ~missing, broken)  # a missing bound leaves no values
    lengths = np.maximum(high.values.astype(float) - low.values.astype(float) + 1, 0) * sound
    if (rough := int(spread(lengths, frame.size).sum())) > 1 << 62:  # too many to count in an array
        spend(frame, rough, node)
    # A bound beyond 64 bits does no harm where it leaves the range empty.
    starts, stops = (_where_needed(end, lengths > 0, node) for end in (low, high))
    counts = np.where(lengths > 0, np.maximum(stops - starts + 1, 0), 0)
    if counts.ndim or frame.size < _MANY_ROWS:
        result = _over_pairs(frame, node, Spans(spread(starts, frame.size), spread(counts, frame.size)))
    else:
        spend(frame, int(counts) * frame.size, node)
        children = _value_by_value(frame, node.variable, range(int(starts), int(starts + counts)))
        result = _any(node, children, np.zeros(frame.size, bool)) if node.kind == "any" else _sum(frame, node, children)
    result.faults = faults.merged([broken, result.faults])
    return result


def _where_needed(bound: Vector, needed: Array, source: Node) -> Array:
    if bound.values.dtype != object:
        return bound.values.astype(np.int64)
    fits = np.asarray((bound.values >= faults.INT64_MIN) & (bound.values <= faults.INT64_MAX))
    if (needed & ~fits).any():
        raise LimitError("on listed elements, a variable takes integers of 64 bits only", source.span)
    return np.where(fits, bound.values, 0).astype(np.int64)


def _value_by_value(frame: Frame, variable: str, values: range) -> Iterator[Frame]:
    for start in range(0, frame.size, _BATCH):
        size = min(_BATCH, frame.size - start)
        for value in values:
            check_deadline()
            yield frame.child(
                variable, constant(value), slice(start, start + size), size, size / frame.size / len(values)
            )


def _over_pairs(frame: Frame, node: Quantifier, spans: Spans) -> Vector:
    if node.kind != "any":
        return _sum(frame, node, pair_up(frame, node.variable, spans, node))
    holds = np.zeros(frame.size, bool)
    rounds = _rounds(spans, holds)
    return _any(node, (child for each in rounds for child in pair_up(frame, node.variable, each, node)), holds)


def _rounds(spans: Spans, holds: Array) -> Iterator[Spans]:
    """Ever longer runs of each row's values, while that pays. A row drops out once the caller marks it in `holds`."""
    width = _FIRST_ROUND
    while spans.total > _BATCH:
        tried, waiting = np.minimum(spans.counts, width), spans.counts > 0
        yield Spans(spans.starts, tried, spans.targets)
        spans, width = Spans(spans.starts + tried, spans.counts - tried, spans.targets).only(~holds), 2 * width
        if np.count_nonzero(holds & waiting) < _FEW_FOUND * np.count_nonzero(waiting):
            break
    yield spans


def _any(node: Quantifier, children: Iterator[Frame], holds: Array) -> Vector:
    broken: dict[Cause, Array] = {}
    for child in children:
        condition = child.evaluate(node.condition)
        _mark(holds, child, faults.surely(condition.values, condition.faults))
        _note(broken, condition.faults, child, len(holds))
    return truth(holds, faults.within(broken, ~holds))


def _sum(frame: Frame, node: Quantifier, children: Iterator[Frame]) -> Vector:
    broken: dict[Cause, Array] = {}
    nothing = np.zeros(0, np.intp)  # an empty batch tells the kind of the sum, even where it has no term
    real = frame.child(node.variable, frame.positions(nothing), nothing, 0).evaluate(node.body).kind is Kind.REAL
    total, estimate = np.zeros(frame.size, float if real else np.int64), np.zeros(frame.size)
    missing, large = np.zeros(frame.size, bool), 2**62 // limits.QUANTIFIER_WORK
    for child in children:
        term = when(child.evaluate(node.condition), child.evaluate(node.body))
        _add(total, child.owners, spread(term.values, child.size).astype(total.dtype))
        if not real and max(term.high, -term.low) > large:
            _add(estimate, child.owners, spread(term.values, child.size).astype(float))
        if term.missing is not None:
            _mark(missing, child, term.missing)
        _note(broken, term.faults, child, frame.size)
    result = Vector(Kind.REAL if real else Kind.INTEGER, total, missing if missing.any() else None, broken)
    if real:
        lost = faults.surely(~np.isfinite(total) & ~missing, broken)
        result.faults = faults.merged([broken, faults.fault(faults.REAL_OVERFLOW, node.span, lost)])
    else:
        result.low, result.high = int(total.min(initial=0)), int(total.max(initial=0))
        # The small terms add up to less than 2**62, and a sum that wrapped round is off by 2**64.
        wrapped = faults.surely((np.abs(estimate - total) > 2.0**63) & ~missing, broken)
        result.faults = faults.merged([broken, faults.fault(faults.OVERFLOW, node.span, wrapped)])
    return result


def _note(broken: dict[Cause, Array], found: Faults, child: Frame, rows: int) -> None:
    for cause, where in found.items():
        if cause not in broken:
            broken[cause] = np.zeros(rows, bool)
        _mark(broken[cause], child, where)


def _mark(marks: Array, child: Frame, where: Array) -> None:
    if isinstance(child.owners, slice):
        marks[child.owners] |= where
    else:
        marks[child.owners[spread(where, child.size)]] = True


def _add(totals: Array, owners: Selection, terms: Array) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(owners, slice):
            totals[owners] += terms
        else:
            np.add.at(totals, owners, terms)
