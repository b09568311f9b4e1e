"""The values that an unknown may take, as formulas with their rows: named pairings, or all short formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask, Words, all_rows, count, unpack, word_count
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.errors import LimitError
from symbolic_models.base.progress import progress
from symbolic_models.formula.nodes import FALSE, TRUE, And, Junction, Node, Or, Xor, join, negate
from symbolic_models.knowledge.algebra import OPERATIONS
from symbolic_models.knowledge.conditions.vocabulary import Conditions

Places = NDArray[np.intp]
Between = tuple[Words, Words]  # a lower and an upper bound

_BLOCK_WORDS = 1 << 17


@dataclass(frozen=True, eq=False)
class Domain:
    """Values in the order of preference."""

    formulas: Sequence[Node]
    lines: Words
    rows: int

    def __len__(self) -> int:
        return len(self.formulas)

    @cached_property
    def holders(self) -> NDArray[np.int64]:
        """How many of the values hold each row."""
        total = np.zeros(self.rows, np.int64)
        for block in blocks(np.arange(len(self)), self.lines.shape[1]):
            total += unpack(self.lines[block], self.rows).sum(axis=0, dtype=np.int32)
        return total

    @cached_property
    def sparse(self) -> Any:
        """The lines as a sparse matrix of ones."""
        from scipy.sparse import csr_array, vstack

        parts = blocks(np.arange(len(self)), self.lines.shape[1])
        return vstack([csr_array(unpack(self.lines[block], self.rows)) for block in parts], "csr", np.float64)

    @cached_property
    def prints(self) -> Words:
        return fingerprints(self.lines)


def blocks(places: Places, words: int) -> Iterator[Places]:
    """So many places at a time that their lines stay in the cache."""
    step = max(1, _BLOCK_WORDS // max(1, words))
    for start in range(0, len(places), step):
        check_deadline()
        yield places[start : start + step]


def fingerprints(lines: Words) -> Words:
    """Equal lines have equal prints, and others almost never do."""
    odd = np.arange(1, 2 * lines.shape[-1], 2, dtype=np.uint64) ** 3 * np.uint64(0x9E3779B97F4A7C15)
    return (lines ^ lines >> np.uint64(29)) @ odd


def lie_between(lines: Words, bounds: Between) -> Mask:
    lower, upper = bounds
    return np.logical_not(((lines ^ lower) & (lower | ~upper)).any(axis=-1))


def distinct(values: Iterable[tuple[Node, Words]], rows: int) -> Domain:
    """One value for each extension: the first."""
    first: dict[bytes, Node] = {}
    for formula, line in values:
        first.setdefault(line.tobytes(), formula)
    return _domain_of(first, rows)


def _domain_of(formulas: dict[bytes, Node], rows: int) -> Domain:
    return Domain(list(formulas.values()), _lines_of(list(formulas), rows), rows)


def _lines_of(keys: Sequence[bytes], rows: int) -> Words:
    return np.frombuffer(b"".join(keys), np.uint64).reshape(len(keys), word_count(rows))


def named_values(conditions: Conditions) -> Domain:
    """Each condition, and the other side of each threshold."""
    rows = conditions.rows.count
    everything = all_rows(rows)

    def values() -> Iterator[tuple[Node, Words]]:
        for each, line in zip(conditions.items, conditions.bits, strict=True):
            yield each.formula, line
            if each.threshold is not None and each.opposite is not None:
                yield each.opposite, line ^ everything

    return distinct(values(), rows)


def formula_values(named: Domain, max_size: int, xor: bool, bounds: Sequence[Between] = ()) -> Domain:
    """A shortest formula for each set that has one of up to `max_size` leaves, shortest first.

    Given `bounds`, the formulas of the greatest size are kept only where they lie within one of them.
    """
    rows, everything = named.rows, all_rows(named.rows)
    found: dict[bytes, Node] = {np.zeros_like(everything).tobytes(): FALSE, everything.tobytes(): TRUE}
    levels: list[Domain] = []
    work = 0
    for size in range(1, max_size + 1):
        before = len(found)
        if size == 1:
            spellings: list[tuple[Callable[[Node], Node], Words]] = [
                (lambda node: node, named.lines),
                (negate, named.lines ^ everything),
            ]
            for spell, lines in spellings:
                for formula, line in zip(named.formulas, lines, strict=True):
                    found.setdefault(line.tobytes(), spell(formula))
        halves = [(levels[small - 1], levels[size - small - 1]) for small in range(1, size // 2 + 1)]
        work += sum(len(left) * (len(right) + 100) for left, right in halves) * (len(everything) + 4)
        if work > limits.FORMULA_WORK:
            raise _too_many(size)
        for left, right in halves:
            for connective in (And, Or, Xor)[: 2 + xor]:
                _combine(connective, left, right, found, bounds if size == max_size else (), size)
        levels.append(_domain_of(dict(list(found.items())[before:]), rows))
    return _domain_of(found, rows)


def _combine(
    connective: type[Junction],
    left: Domain,
    right: Domain,
    found: dict[bytes, Node],
    bounds: Sequence[Between],
    size: int,
) -> None:
    firsts, seconds = (_fit_for(connective, each, bounds) for each in (left, right))
    most = min(limits.FORMULA_VALUES, limits.MATRIX_BYTES // (128 * max(1, left.lines.shape[1])))
    # Over many rows, few formulas share an extension, so the count can be foreseen.
    keeps_all = not bounds or any(not lower.any() and count(upper) == left.rows for lower, upper in bounds)
    if keeps_all and left.rows > 64 and len(firsts) * len(seconds) > 4 * most:
        raise _too_many(size)
    partners = right.lines[seconds]
    for done, first in enumerate(firsts):
        check_deadline()
        progress(f"making the formulas of {size} leaves", done / len(firsts))
        start = done + 1 if left is right else 0
        lines = OPERATIONS[connective](left.lines[first], partners[start:])
        kept: Any = np.any([lie_between(lines, each) for each in bounds], axis=0) if bounds else slice(None)
        for second, line in zip(seconds[start:][kept].tolist(), lines[kept], strict=True):
            if (key := line.tobytes()) not in found:
                found[key] = join(connective, [left.formulas[first], right.formulas[second]])
        if len(found) > most:
            raise _too_many(size)


def _fit_for(connective: type[Junction], parts: Domain, bounds: Sequence[Between]) -> Places:
    """Each part of an `and` covers the lower bound, and each part of an `or` stays within the upper."""
    if not bounds or connective is Xor:
        return np.arange(len(parts))
    strays = (lower & ~parts.lines if connective is And else parts.lines & ~upper for lower, upper in bounds)
    return np.flatnonzero(np.any([~each.any(axis=1) for each in strays], axis=0))


def _too_many(size: int) -> LimitError:
    hint = "lower --max-size, or choose fewer models with --use or --ignore"
    return LimitError(f"the equation is too large to finish: there are too many formulas of {size} leaves", hint=hint)


def extended(domain: Domain, values: Iterable[tuple[Node, Words]]) -> Domain:
    return distinct([*zip(domain.formulas, domain.lines, strict=True), *values], domain.rows)


def narrowed(domain: Domain, kept: Mask) -> Domain:
    return replace(
        domain, formulas=[domain.formulas[at] for at in np.flatnonzero(kept).tolist()], lines=domain.lines[kept]
    )
