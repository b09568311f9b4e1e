"""Whether each value of a vector is in a long listing: one look-up a row, in a table that is made once."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from symbolic_models.base.columns import Value
from symbolic_models.universe.vectors import Array, Labels, Vector, among, column_of, from_column, truth

_FLAGS = 1 << 24  # integers that lie farther apart than this are searched for, not flagged


def one_of(term: Vector, options: frozenset[Value]) -> Vector:
    """Where a term equals one of these constants, as `compare` and `spelled` would have it."""
    if term.labels is None:
        holds = _finder(options, term.values.dtype.kind == "i")(term.values)
        return truth(holds if term.missing is None else holds & ~term.missing, term.faults)
    holds = _chosen_codes(term.labels, options)[term.values]
    if "" in options and term.missing is not None:
        holds &= ~(term.missing & (term.values == term.labels.codes.get("", -1)))
    return truth(holds, term.faults)


@lru_cache(4)
def _chosen_codes(labels: Labels, options: frozenset[Value]) -> Array:
    chosen = np.zeros(len(labels.texts) + 1, bool)  # the last is for a text from outside the universe
    chosen[[code for option in options if (code := labels.codes.get(str(option))) is not None]] = True
    return chosen


@lru_cache(4)
def _finder(options: frozenset[Value], of_integers: bool) -> Callable[[Array], Array]:
    ascending = np.sort(from_column(column_of("", list(options))).values)
    if not of_integers or ascending.dtype.kind != "i":
        return lambda values: among(values, ascending)
    before, after = int(ascending[0]) - 1, int(ascending[-1]) + 1
    if after - before > _FLAGS or max(after, -before) > 1 << 62:
        return lambda values: among(values, ascending)
    flags = np.zeros(after - before + 1, bool)
    flags[ascending.astype(np.int64) - before] = True
    return lambda values: flags.take(np.clip(values.astype(np.int64), before, after) - before)
