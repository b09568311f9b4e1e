"""The best solutions of approximate equations, by branch and bound."""

import math
from bisect import insort
from dataclasses import dataclass, field, replace

import numpy as np

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.reasoning.solve.ceilings import best_of_pairs, ceilings, gains, has_sparse_pairs
from symbolic_models.reasoning.solve.propagation import Problem, State, after, propagated, without

_NARROWED_EVERY = 8  # values tried
_LIKELIEST = 4


@dataclass(eq=False)
class Ranking:
    """The `room` best so far, each as (trivial, minus its score, values). Trivial ones get what room is left."""

    problem: Problem
    room: float
    best: list[tuple[bool, float, tuple[int, ...]]] = field(default_factory=list)
    _seen: set[tuple[int, ...]] = field(default_factory=set)

    def explore(self, start: State) -> None:
        """The recursion is at most two levels for each unknown."""
        check_deadline()
        state = self._without_hopeless(start)
        if state is None or (state := propagated(self.problem, state)) is None:
            return
        variable, is_last = state.narrowest, len(state.remaining) == 1
        was_full = self._bar(True) >= 1
        bound = best_of_pairs if has_sparse_pairs(self.problem, state, was_full) else ceilings
        values, scores = state.remaining[variable], bound(self.problem, state, variable)
        begins_trivially, tried = self.problem.is_trivial(state.chosen), 0
        order, by_gain = np.argsort(-scores, kind="stable"), len(state.remaining) > 2
        if by_gain:  # the likeliest few raise the bar; then go those that prop up the others' ceilings
            rest = order[_LIKELIEST:]
            rest[:] = rest[np.argsort(-gains(self.problem, state, variable)[rest], kind="stable")]
        for done, at in enumerate(order):
            value, ceiling = int(values[at]), float(scores[at])
            if ceiling <= self._bar(begins_trivially):
                if by_gain:
                    continue
                return
            if not state.chosen:
                progress("ranking", done / len(values))
            chosen = {**state.chosen, variable: value}
            trivial = self.problem.is_trivial(chosen)
            if is_last:
                self._enter(trivial, ceiling, [chosen[each] for each in sorted(chosen)])
            elif value in state.remaining[variable]:
                if ceiling > self._bar(trivial):
                    self.explore(after(self.problem, state, variable, value))
                state, tried = without(self.problem, state, variable, value), tried + 1
                if not was_full and self._bar(True) >= 1:  # the ceilings counted on partners that are now barred
                    self.explore(state)
                    return
                # The bar has risen, and the best values are spent, which lowers the ceilings of the rest.
                is_due = tried % max(_NARROWED_EVERY, len(values) // 100) == 0
                if is_due and (state := self._without_hopeless(state)) is None:
                    return

    def _without_hopeless(self, state: State) -> State | None:
        """Less the values with which no solution can enter, as they loosen the others' ceilings. None if all go."""
        remaining = dict(state.remaining)
        if self._bar(True) >= 1:
            variables = self.problem.variables
            remaining = {each: values[~variables[each].repeats[values]] for each, values in remaining.items()}
        state, bar = replace(state, remaining=remaining), self._bar(self.problem.is_trivial(state.chosen))
        if not all(map(len, remaining.values())):
            return None
        for variable in remaining if bar > 0 and len(remaining) > 1 else ():
            remaining[variable] = remaining[variable][ceilings(self.problem, state, variable) > bar]
            if not len(remaining[variable]):
                return None
        return state

    def _bar(self, trivial: bool) -> float:
        """The score that a solution must beat to enter."""
        if len(self.best) < self.room:
            return 0.0
        last_is_trivial, minus_score, _ = self.best[-1]
        return -minus_score if trivial == last_is_trivial else math.inf if trivial else 0.0

    def _enter(self, trivial: bool, score: float, values: list[int]) -> None:
        if score > self._bar(trivial) and (key := self.problem.symmetry.canonical(values)) not in self._seen:
            self._seen.add(key)
            insort(self.best, (trivial, -score, key))
            if len(self.best) > self.room:
                self.best.pop()
