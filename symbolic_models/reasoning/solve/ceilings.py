"""For each value of an unknown, a score that no solution with it beats. A system scores as its worst equation."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words, all_rows, unpack
from symbolic_models.reasoning.solve.constraints import choose_by, possible
from symbolic_models.reasoning.solve.domains import blocks
from symbolic_models.reasoning.solve.propagation import Problem, State

Scores = NDArray[np.float64]

_FEWEST_PAIRS, _MOST_PAIRS = 500, 30_000_000  # that are worth scoring all at once
_SHARED_ROWS = 8  # two values that share so few, on average, are sparse however short their lines are


def ceilings(problem: Problem, state: State, variable: int) -> Scores:
    return np.min([_ceiling(problem, state, variable, *tables) for tables in state.scoring], axis=0)


def _ceiling(problem: Problem, state: State, variable: int, both: Words, agree: Words) -> Scores:
    """Λ = shared / union. For the last variable, this is the score itself.

    The shared rows are at most those that may be in both sides; and at most those that are so when the other
    variables are empty, with the most that one value of each could add. The union is at least the rows that
    must be in a side; and at least the shared rows with those at which the sides must differ.
    """
    lines_of, weigh = partial(_lines, problem, state), partial(_weigh, problem)
    axis, everything = state.axis(variable), all_rows(problem.rows)
    may_share, may_agree, may_be_in_neither = (
        possible(each & state.allowed, axis) for each in (both, agree, agree & ~both)
    )
    others = [each for each in state.remaining if each != variable]
    alone = np.moveaxis(both, axis, -2)[(0,) * len(others)]
    to_gain = np.bitwise_or.reduce(may_share & ~alone)
    gain = sum(max(weigh(lines & to_gain).max() for lines in lines_of(each)) for each in others)
    found = []
    for lines in lines_of(variable):
        shared = weigh(choose_by(lines, *may_share))
        union = weigh(choose_by(lines, *(may_be_in_neither ^ everything)))
        if others:
            shared = np.minimum(shared, weigh(choose_by(lines, *alone)) + gain)
            union = np.maximum(union, shared + weigh(choose_by(lines, *(may_agree ^ everything))))
        found.append(_scores(shared, union))
    return np.concatenate(found)


def gains(problem: Problem, state: State, variable: int) -> Scores:
    """For each value, the most rows that it could bring into both sides of the first equation."""
    if_out, if_in = np.moveaxis(state.scoring[0][0], state.axis(variable), 0)
    useful = np.bitwise_or.reduce((if_in & ~if_out).reshape(-1, if_in.shape[-1]))
    return np.concatenate([_weigh(problem, lines & useful) for lines in _lines(problem, state, variable)])


def has_sparse_pairs(problem: Problem, state: State, narrowed: bool) -> bool:
    """Whether two variables are left, whose values share so few rows that `best_of_pairs` is the quicker way.

    Very many pairs are worth it only once the best so far have `narrowed` them, as that often leaves few.
    """
    if len(state.remaining) != 2 or problem.weights is not None:
        return False
    pairs = np.prod([len(each) for each in state.remaining.values()])
    if pairs < _FEWEST_PAIRS or (pairs > _MOST_PAIRS and not narrowed):
        return False
    first, second = (problem.variables[each].domain for each in state.remaining)
    shared = (first.holders / len(first)) @ (second.holders / len(second))
    return bool(shared <= max(_SHARED_ROWS, first.lines.shape[1] / 8))


def best_of_pairs(problem: Problem, state: State, variable: int) -> Scores:
    """For each value, its best score with any value of the one other variable.

    Where a row is in one value (x) and in the other (y), a table's entry is t + a·x + b·y + c·x·y. So its sum over
    the rows, for all pairs at once, is a sparse product.
    """
    (other,) = state.remaining.keys() - {variable}
    own, theirs = (problem.variables[each].domain.sparse for each in (variable, other))
    partners = theirs[state.remaining[other]].T.tocsr()

    values = own[state.remaining[variable]]

    def summer(table: Words) -> Callable[[slice], Scores]:
        entries = unpack(np.moveaxis(table, state.axis(variable), 0), problem.rows).astype(np.float64)
        (neither, only_y), (only_x, both) = entries
        crossed = values.multiply(both - only_x - only_y + neither).tocsr()
        by_value, by_partner = values @ (only_x - neither) + neither.sum(), (only_y - neither) @ partners

        def sums(block: slice) -> Scores:
            total: Scores = (crossed[block] @ partners).toarray()
            total += by_value[block, None]
            total += by_partner
            return total

        return sums

    tables = [(summer(both), summer((agree & ~both) ^ all_rows(problem.rows))) for both, agree in state.scoring]
    found = []
    for places in blocks(np.arange(values.shape[0]), partners.shape[1]):
        block = slice(places[0], places[-1] + 1)
        found.append(reduce(np.minimum, (_scores(shared(block), union(block)) for shared, union in tables)).max(axis=1))
    return np.concatenate(found)


def _lines(problem: Problem, state: State, variable: int) -> Iterator[Words]:
    lines = problem.variables[variable].domain.lines
    return (lines[block] for block in blocks(state.remaining[variable], lines.shape[1]))


def _weigh(problem: Problem, lines: Words) -> Scores:
    if problem.weights is None:
        return np.bitwise_count(lines).sum(axis=1, dtype=np.int64).astype(np.float64)
    return np.where(unpack(lines, problem.rows), problem.weights, 0.0).sum(axis=1)


def _scores(shared: Scores, union: Scores) -> Scores:
    return np.divide(shared, union, out=np.ones_like(shared), where=union > 0)
