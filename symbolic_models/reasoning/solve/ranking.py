"""The best solutions of approximate equations, by branch and bound."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.reasoning.solve.constraints import choose_by, possible
from symbolic_models.reasoning.solve.domains import blocks
from symbolic_models.reasoning.solve.propagation import Problem, State, after, propagated, without


@dataclass(eq=False)
class Ranking:
    """The `room` best so far, each as (trivial, minus its score, values). Trivial ones get what room is left."""

    problem: Problem
    room: float
    best: list[tuple[bool, float, tuple[int, ...]]] = field(default_factory=list)
    _seen: set[tuple[int, ...]] = field(default_factory=set)

    def explore(self, start: State) -> None:
        """The recursion is one level for each unknown."""
        check_deadline()
        state = propagated(self.problem, self._without_hopeless(start))
        if state is None:
            return
        variable = state.narrowest
        values, ceilings = state.remaining[variable], self._ceilings(state, variable)
        begins_trivially = self.problem.is_trivial(state.chosen)
        for done, at in enumerate(np.argsort(-ceilings, kind="stable")):
            value, ceiling = int(values[at]), float(ceilings[at])
            if not self._could_enter(begins_trivially, ceiling):
                return
            if not state.chosen:
                progress("ranking", done / len(values))
            chosen = {**state.chosen, variable: value}
            trivial = self.problem.is_trivial(chosen)
            if len(state.remaining) == 1:
                self._enter(trivial, ceiling, [chosen[each] for each in sorted(chosen)])
                continue
            if self._could_enter(trivial, ceiling):
                self.explore(after(self.problem, state, variable, value))
            state = without(self.problem, state, variable, value)

    def _without_hopeless(self, state: State) -> State:
        """Once no trivial solution can enter, the values that repeat the equation would only loosen the ceilings."""
        if self._could_enter(True, 1.0):
            return state
        variables = self.problem.variables
        remaining = {each: values[~variables[each].repeats[values]] for each, values in state.remaining.items()}
        return replace(state, remaining=remaining)

    def _could_enter(self, trivial: bool, score: float) -> bool:
        return score > 0 and (len(self.best) < self.room or (trivial, -score) < self.best[-1][:2])

    def _enter(self, trivial: bool, score: float, values: list[int]) -> None:
        if self._could_enter(trivial, score) and (key := self.problem.symmetry.canonical(values)) not in self._seen:
            self._seen.add(key)
            insort(self.best, (trivial, -score, key))
            if len(self.best) > self.room:
                self.best.pop()

    def _ceilings(self, state: State, variable: int) -> NDArray[np.float64]:
        """For each value, a score that no solution with it beats. A system scores as its worst equation."""
        return np.min([self._ceiling(state, variable, *tables) for tables in state.scoring], axis=0)

    def _ceiling(self, state: State, variable: int, both: Words, agree: Words) -> NDArray[np.float64]:
        """Λ = shared / union. For the last variable, this is the score itself.

        The shared rows are at most those that may be in both sides; and at most those that are so when the other
        variables are empty, with the most that one value of each could add. The union is at least the rows that
        must be in a side; and at least the shared rows with those at which the sides must differ.
        """
        axis, everything = state.axis(variable), all_rows(self.problem.rows)
        may_share, may_agree, may_be_in_neither = (
            possible(each & state.allowed, axis) for each in (both, agree, agree & ~both)
        )
        others = [each for each in state.remaining if each != variable]
        alone = np.moveaxis(both, axis, -2)[(0,) * len(others)]
        to_gain = np.bitwise_or.reduce(may_share & ~alone)
        gain = sum(max(self._weigh(lines & to_gain).max() for lines in self._lines(state, each)) for each in others)
        ceilings = []
        for lines in self._lines(state, variable):
            shared = self._weigh(choose_by(lines, *may_share))
            union = self._weigh(choose_by(lines, *(may_be_in_neither ^ everything)))
            if others:
                shared = np.minimum(shared, self._weigh(choose_by(lines, *alone)) + gain)
                union = np.maximum(union, shared + self._weigh(choose_by(lines, *(may_agree ^ everything))))
            ceilings.append(np.divide(shared, union, out=np.ones(len(lines)), where=union > 0))
        return np.concatenate(ceilings)

    def _lines(self, state: State, variable: int) -> Iterator[Words]:
        lines = self.problem.variables[variable].domain.lines
        return (lines[block] for block in blocks(state.remaining[variable], lines.shape[1]))

    def _weigh(self, lines: Words) -> NDArray[np.float64]:
        if self.problem.weights is None:
            return np.bitwise_count(lines).sum(axis=1, dtype=np.int64).astype(np.float64)
        return np.where(unpack(lines, self.problem.rows), self.problem.weights, 0.0).sum(axis=1)
