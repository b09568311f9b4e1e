"""Conditions with their bits: what every search over a knowledge base starts from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask, WholeNumbers, Words, all_rows, pack, word_count
from symbolic_models.base.errors import LimitError
from symbolic_models.base.wording import counted
from symbolic_models.formula.fold import fold, operands
from symbolic_models.formula.nodes import Literal, Node, Not, Slot, negate
from symbolic_models.knowledge.algebra import connected
from symbolic_models.knowledge.conditions.thresholds import Axis, Condition, Threshold
from symbolic_models.search.problem import Matrix
from symbolic_models.universe.protocol import Rows


@dataclass(frozen=True, eq=False)
class Conditions:
    """Conditions in the order that settles ties. `Slot(i)` in a formula of the search stands for `self[i]`.

    A row is an element of the scope, or in an unlisted universe all the elements that no condition tells apart.
    """

    items: tuple[Condition, ...]
    lines: Words | Sequence[NDArray[Any]]  # a bit matrix, or for a set family each set's rows
    rows: Rows
    targets: Words  # the rows of each target that was given
    weights: WholeNumbers | None  # of each row
    left_out: Mapping[str, str]  # why each of these names gives no condition
    thinned: tuple[Axis, ...] = ()  # the columns of which only some cuts are here

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Condition:
        return self.items[index]

    @cached_property
    def matrix(self) -> Matrix:
        plain = np.array([each.opposite is not None for each in self.items], bool)
        core = np.array([not each.spare for each in self.items], bool)
        return Matrix(self.lines, self.rows.count, self.weights, plain, None if core.all() else core)

    @cached_property
    def shares(self) -> NDArray[np.float64] | None:
        """The weights in proportion, for choices that need not be exact."""
        return None if self.weights is None else as_floats(self.weights)

    @cached_property
    def bits(self) -> Words:
        """The bit matrix, however the lines are held."""
        if isinstance(self.lines, np.ndarray):
            return self.lines
        bits = allocate(len(self), self.rows.count)
        for index in range(len(self)):
            bits[index] = self.line(index)
        return bits

    def line(self, index: int) -> Words:
        if isinstance(self.lines, np.ndarray):
            return self.lines[index]
        mask: Mask = np.zeros(self.rows.count, bool)
        mask[self.lines[index]] = True
        return pack(mask)

    def evaluate(self, formula: Node) -> Words:
        """The rows of a formula over slots."""
        return evaluate(formula, self.line, self.rows.count)

    def written(self, formula: Node) -> Node:
        """A formula over slots in the user's terms, with no `not` where a condition has an opposite."""

        def rewrite(node: Node, below: list[Node]) -> Node:
            if isinstance(node, Not) and isinstance(node.operand, Slot):
                opposite = self[node.operand.index].opposite
                return negate(below[0]) if opposite is None else opposite
            return self[node.index].formula if isinstance(node, Slot) else node.with_children(below)

        return fold(formula, rewrite)

    @cached_property
    def _slots(self) -> dict[Node, int]:
        return {each.formula: index for index, each in enumerate(self.items)}

    def slot(self, formula: Node) -> Slot:
        """The slot of the condition that has this formula."""
        return Slot(self._slots[formula])

    def requiring(self, indices: Iterable[int]) -> Conditions:
        """The same conditions, of which these are not spare."""
        items = list(self.items)
        for index in indices:
            if items[index].spare:
                items[index] = replace(items[index], spare=False)
        return replace(self, items=tuple(items))

    def plus(self, thresholds: Iterable[Threshold]) -> Conditions:
        """These conditions, and after them the thresholds that are not among them yet."""
        offered = {(made := each.condition()).formula: (made, each) for each in thresholds}
        new = [pair for formula, pair in offered.items() if formula not in self._slots]
        if not new:
            return self
        bits = allocate(len(self) + len(new), self.rows.count)
        bits[: len(self)] = self.bits
        for place, (_, threshold) in enumerate(new, len(self)):
            bits[place] = threshold.bits()
        return replace(self, items=(*self.items, *(made for made, _ in new)), lines=bits)


def evaluate(formula: Node, line: Callable[[int], Words], rows: int) -> Words:
    """The rows of a formula over slots, given the rows of each slot."""
    everything = all_rows(rows)

    def rows_of(node: Node, below: list[Words]) -> Words:
        if isinstance(node, Slot):
            return line(node.index)
        if isinstance(node, Literal):
            return everything if node.value else np.zeros_like(everything)
        return below[0] ^ everything if isinstance(node, Not) else connected(node, below)

    return fold(formula, rows_of, operands)


def as_floats(weights: NDArray[Any]) -> NDArray[np.float64]:
    """Whole weights of any size, in proportion, for choosing among cuts."""
    return (weights / max(1, weights.max(initial=0))).astype(np.float64)


def allocate(conditions: int, rows: int, hint: str = "choose fewer columns with --use or --ignore") -> Words:
    """An empty bit matrix, or a refusal that comes before any of it is filled."""
    what = f"{counted(conditions, 'condition')} over {counted(rows, 'row')}"
    if conditions > limits.CONDITIONS:
        raise LimitError(f"{what} are past the limit of {limits.CONDITIONS:,} conditions", hint=hint)
    needed = conditions * word_count(rows) * 8
    try:
        if needed <= limits.MATRIX_BYTES:
            return np.zeros((conditions, word_count(rows)), np.uint64)
        reason = f"the limit is {limits.MATRIX_BYTES / 2**30:g} GiB"
    except MemoryError:
        reason = "so much is not free"
    raise LimitError(f"{what} need {needed / 2**30:.1f} GiB, and {reason}", hint=f"{hint}, or fewer rows with --where")
