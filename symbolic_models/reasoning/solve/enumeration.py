"""Every solution of exact equations in several unknowns, once for each order of the unknowns that are alike."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from symbolic_models.base.bits import all_rows, unpack
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.reasoning.solve.constraints import choose_by
from symbolic_models.reasoning.solve.domains import blocks, fingerprints
from symbolic_models.reasoning.solve.propagation import Problem, State, after, propagated, without

Chosen = Mapping[int, int]

_WORTH_A_JOIN = 8  # branches


def solutions(problem: Problem, start: State, wanted: Callable[[Chosen], bool]) -> Iterator[Chosen]:
    """`wanted` may turn down some first choices, and with them all that would follow.

    The recursion is one level for each unknown.
    """
    check_deadline()
    state = propagated(problem, start) if wanted(start.chosen) else None
    if state is None:
        return
    if len(state.remaining) == 1:
        ((variable, values),) = state.remaining.items()
        yield from ({**state.chosen, variable: value} for value in values.tolist())
        return
    branches = _branches(problem, state)
    if len(branches) > _WORTH_A_JOIN and (pinned := _pinned(problem, state)) is not None:
        yield from _joined(problem, state, pinned)
        return
    for done, (variable, value) in enumerate(branches):
        if not state.chosen:
            progress("solving", done / len(branches))
        yield from solutions(problem, after(problem, state, variable, value), wanted)
        state = without(problem, state, variable, value)


def _branches(problem: Problem, state: State) -> list[tuple[int, int]]:
    """The fewest choices of which every solution makes one.

    They are the values of one variable; or, where the variables cannot all lack some element (or all hold it), the
    values that hold it (or lack it). The rarest such element gives the fewest.
    """
    leaders = {problem.symmetry.class_of[each]: each for each in reversed(list(state.remaining))}.values()
    smallest = state.narrowest
    best = {smallest: state.remaining[smallest]}
    for bit in (0, 1):
        demanding = state.allowed[(bit,) * len(state.remaining)] ^ all_rows(problem.rows)
        if len(best.get(smallest, ())) == 1 or not demanding.any():
            continue
        rows = np.flatnonzero(unpack(demanding, problem.rows))
        holders = np.sum([problem.variables[each].domain.holders[rows] for each in leaders], axis=0)
        word, place = divmod(int(rows[holders.argmax() if bit else holders.argmin()]), 64)
        helpful = {}
        for each in sorted(leaders):
            values = state.remaining[each]
            helpful[each] = values[problem.variables[each].domain.lines[values, word] >> np.uint64(place) & 1 != bit]
        if sum(map(len, helpful.values())) < sum(map(len, best.values())):
            best = helpful
    return [(variable, value) for variable, values in best.items() for value in values.tolist()]


def _pinned(problem: Problem, state: State) -> int | None:
    """Of the last two variables, one whose set follows from the other's, as under xor."""
    if len(state.remaining) == 2 and not any(problem.variables[each].parameters for each in state.remaining):
        for axis, variable in enumerate(state.remaining):
            if not np.bitwise_and.reduce(state.allowed, axis).any():
                return variable
    return None


def _joined(problem: Problem, state: State, pinned: int) -> Iterator[Chosen]:
    """For all values of the one variable at once, look up the set that the pinned one must be."""
    (driver,) = state.remaining.keys() - {pinned}
    domain, partners = problem.variables[pinned].domain, state.remaining[pinned]
    partners = partners[np.argsort(domain.prints[partners], kind="stable")]
    prints = domain.prints[partners]
    must_hold = np.moveaxis(state.allowed, state.axis(pinned), 0)[1]
    for block in blocks(state.remaining[driver], domain.lines.shape[1]):
        needed = choose_by(problem.variables[driver].domain.lines[block], *must_hold)
        sought = fingerprints(needed)
        starts, ends = (np.searchsorted(prints, sought, side) for side in ("left", "right"))
        for at in np.flatnonzero(starts < ends):
            for partner in partners[starts[at] : ends[at]].tolist():
                if np.array_equal(domain.lines[partner], needed[at]):
                    yield {**state.chosen, driver: int(block[at]), pinned: partner}
