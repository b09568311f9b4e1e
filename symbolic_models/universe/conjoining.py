"""The conjunction of many diagrams, in an order that keeps those on the way small."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from oxidd.bcdd import BCDDFunction as Bdd
from oxidd.util import BooleanOperator

from symbolic_models.base.deadline import check_deadline


def all_of(conditions: Sequence[Bdd], true: Bdd) -> Bdd:
    """From the last variable up, so that a step leaves alone all that lies below its condition."""
    holds = true
    for condition in sorted(conditions, key=lambda each: -(each.node_var() or 0)):
        check_deadline()
        holds &= condition
    return holds


def all_constraints(conditions: Sequence[Bdd], true: Bdd) -> Bdd:
    """Those that only fix some bits, as the givens of a puzzle do, are first put into all the others."""
    givens = all_of([each for each in conditions if each.pick_cube_dd() == each], true)
    variables, rest = [], givens
    while (top := rest.node_var()) is not None and (halves := rest.cofactors()):
        variables.append(true.manager.var(top))
        rest = halves[0] | halves[1]
    if not variables:
        return all_of(conditions, true)
    fixed, simpler = reduce(and_, reversed(variables)), []
    for condition in conditions:
        check_deadline()
        simpler.append(condition.apply_exists(BooleanOperator.AND, givens, fixed))
    return all_of(simpler, true) & givens
