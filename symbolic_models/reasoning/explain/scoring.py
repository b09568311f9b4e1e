"""Scoring formulas over slots, outside the search."""

from collections.abc import Iterable

from symbolic_models.base.bits import WholeNumbers, Words, all_rows, count, unpack
from symbolic_models.formula.fold import size
from symbolic_models.formula.nodes import Node
from symbolic_models.search.problem import Scored, Target


def target_of(inside: Words, rows: int, among: Words | None = None) -> Target:
    among = all_rows(rows) if among is None else among
    return Target(inside & among, ~inside & among)


def weigh(rows: Words, weights: WholeNumbers | None) -> int:
    if weights is None:
        return count(rows)
    return int(weights[unpack(rows, len(weights))].sum())


def scored(formula: Node, covered: Words, target: Target, weights: WholeNumbers | None) -> Scored:
    parts = (covered & target.inside, covered & target.outside, ~covered & target.inside)
    return Scored(formula, size(formula), *(weigh(part, weights) for part in parts))


def improving(steps: Iterable[Scored]) -> tuple[Scored, ...]:
    """The best of each size, where it beats all that are shorter. Of two that tie, the first stays."""
    kept: list[Scored] = []
    for step in sorted(steps, key=lambda step: (step.size, -step.score)):
        if not kept or step.score > kept[-1].score:
            kept.append(step)
    return tuple(kept)
