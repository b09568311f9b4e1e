"""A long sum against a constant on BDDs, as in a budget or a count, without the diagrams of the sum's own bits.

Those tell all of its values apart, where the comparison needs only the partial sums that leave its outcome open.
"""

from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any

from oxidd.bcdd import BCDDFunction as Bdd

from symbolic_models.base.deadline import check_deadline
from symbolic_models.universe.integers import Integer
from symbolic_models.universe.terms import COMPARE

_FEW_VALUES = 16  # of one term
_MOST_STEPS = 1 << 22


def compare_sum(operator: str, terms: Sequence[Any], bound: Integer, ceiling: int) -> Bdd | None:
    """None where a term is real or has many values, the sum may overflow, or too many partial sums are open."""
    if not all(isinstance(x, Integer) for x in terms) or sum(max(x.high, -x.low) for x in terms) >= ceiling:
        return None
    true, tables = bound.true, []
    for term in sorted(terms, key=_first_variable):
        tables.append(list(islice(term.values(true), _FEW_VALUES + 1)))
        if not 0 < len(tables[-1]) <= _FEW_VALUES:
            return None
    # The terms from each place on add up to between these.
    lows, highs = ([*accumulate((end(v for v, _ in t) for t in tables[::-1]), initial=0)][::-1] for end in (min, max))

    wanted, steps = [{bound.low}], 0  # at each place, what the rest may have to be compared with
    for table, low, high in zip(tables, lows[1:], highs[1:], strict=True):
        check_deadline()
        if (steps := steps + len(wanted[-1]) * len(table)) > _MOST_STEPS:
            return None
        wanted.append({rest for each in wanted[-1] for value, _ in table if low <= (rest := each - value) <= high})

    too_low, met, too_high = (true if COMPARE[operator](sign, 0) else ~true for sign in (-1, 0, 1))
    holds = {0: met}
    for place in reversed(range(len(tables))):
        below, holds, high = holds, {}, highs[place + 1]
        for each in wanted[place]:
            check_deadline()
            for value, region in tables[place]:
                rest = below.get(each - value, too_low if each - value > high else too_high)
                holds[each] = region.ite(rest, holds.get(each, rest))
    return holds[bound.low]


def _first_variable(term: Integer) -> int:
    return min((top for bit in term.bits if (top := bit.node_var()) is not None), default=0)
