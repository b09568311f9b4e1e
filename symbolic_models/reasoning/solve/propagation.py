"""The state of the search for several unknowns, and how one choice narrows the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask, Words, all_rows
from symbolic_models.formula.nodes import Node
from symbolic_models.reasoning.solve.constraints import Symmetry, given, possible, restrict
from symbolic_models.reasoning.solve.domains import Between, Domain, Places, blocks, lie_between


@dataclass(frozen=True, eq=False)
class Variable:
    """A sought leaf. `parameters` numbers the value that each of its unknown parameters has in each of its values."""

    domain: Domain
    repeats: Mask  # the values that only repeat the equation
    parameters: Mapping[Node, NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class Problem:
    variables: Sequence[Variable]
    symmetry: Symmetry
    rows: int
    weights: NDArray[np.float64] | None

    def is_trivial(self, chosen: Mapping[int, int]) -> bool:
        """Whether these choices repeat the equation, or give two unknowns one value."""
        values = {(id(self.variables[at].domain), value) for at, value in chosen.items()}
        return len(values) < len(chosen) or any(self.variables[at].repeats[value] for at, value in chosen.items())


@dataclass(frozen=True, eq=False)
class State:
    """The open variables, in the order of the tables' axes, with the values that remain for each."""

    chosen: Mapping[int, int]
    remaining: Mapping[int, Places]
    allowed: Words  # where the exact equations hold
    scoring: tuple[tuple[Words, Words], ...]  # for each ≈, where both sides hold and where they agree

    @property
    def narrowest(self) -> int:
        return min(self.remaining, key=lambda each: len(self.remaining[each]))

    def axis(self, variable: int) -> int:
        return list(self.remaining).index(variable)


def bounds_of(allowed: Words, axis: int, rows: int) -> Between:
    may_be_out, may_be_in = possible(allowed, axis)
    return may_be_out ^ all_rows(rows), may_be_in


def propagated(problem: Problem, state: State) -> State | None:
    """Bounds filter the domains and the domains tighten the bounds, until neither changes. None at a dead end."""
    allowed, remaining = state.allowed.copy(), dict(state.remaining)
    applied: dict[int, bytes] = {}
    changed = True
    while changed:
        changed = False
        for axis, (variable, values) in enumerate(remaining.items()):
            lower, upper = bounds = bounds_of(allowed, axis, problem.rows)
            if (lower & ~upper).any() or not len(values):
                return None
            if applied.get(variable) == lower.tobytes() + upper.tobytes():
                continue
            kept, in_all, in_any = _filtered(problem.variables[variable].domain, values, bounds)
            if not len(kept):
                return None
            restrict(allowed, axis, in_all, in_any)
            applied[variable] = b"".join(each.tobytes() for each in bounds_of(allowed, axis, problem.rows))
            remaining[variable], changed = kept, len(remaining) > 1
    return replace(state, remaining=remaining, allowed=allowed)


def _filtered(domain: Domain, values: Places, bounds: Between) -> tuple[Places, Words, Words]:
    """The values within the bounds, the rows that all of them hold, and the rows that any does."""
    lower, upper = bounds
    kept, in_all, in_any = [], all_rows(domain.rows), np.zeros_like(lower)
    unbounded = not lower.any() and np.array_equal(upper, in_all)
    for block in blocks(values, len(lower)):
        lines = domain.lines[block]
        fits: Any = slice(None) if unbounded else lie_between(lines, bounds)
        kept.append(block[fits])
        lines = lines[fits]
        in_all &= np.bitwise_and.reduce(lines, axis=0)
        in_any |= np.bitwise_or.reduce(lines, axis=0)
    return np.concatenate(kept), in_all, in_any


def after(problem: Problem, state: State, variable: int, value: int) -> State:
    """The state once a variable has this value. Those that share a parameter with it must agree."""
    axis, own = state.axis(variable), problem.variables[variable]
    line = own.domain.lines[value]
    remaining = {other: values for other, values in state.remaining.items() if other != variable}
    for parameter, codes in own.parameters.items():
        for other, values in remaining.items():
            if (theirs := problem.variables[other].parameters.get(parameter)) is not None:
                remaining[other] = values[theirs[values] == codes[value]]
    scoring = tuple((given(both, axis, line), given(agree, axis, line)) for both, agree in state.scoring)
    return State({**state.chosen, variable: value}, remaining, given(state.allowed, axis, line), scoring)


def without(problem: Problem, state: State, variable: int, value: int) -> State:
    """The state once all solutions with this value are known. By symmetry, no variable of its class needs it."""
    class_of = problem.symmetry.class_of
    remaining = {
        other: values[values != value] if class_of[other] == class_of[variable] else values
        for other, values in state.remaining.items()
    }
    return replace(state, remaining=remaining)
