"""Drops the implications that follow from the others. With whole closures as conclusions, the fewest remain."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Words
from symbolic_models.base.deadline import current_deadline
from symbolic_models.base.kernel_bits import NO_BITS, ONE, Integers, first_lacking, list_members, lowest_bit
from symbolic_models.base.kernels import inlined, kernel
from symbolic_models.reasoning.concepts.context import Context
from symbolic_models.reasoning.theorems.lincbo import Found

_BATCH = 256  # implications between looks at the deadline


def without_redundant(context: Context, found: Found) -> tuple[Found, Words]:
    """Also gives what each premise implies by the other implications. It is unfinished at the deadline."""
    count = len(found.premises)
    alive, saturated = np.ones(count, bool), found.premises.copy()
    users, starts = _users(found.premises, len(context.attributes))
    longest_first = np.argsort(np.bitwise_count(found.premises).sum(axis=1), kind="stable")[::-1].copy()
    rules = found.premises, found.closures, found.impossible
    for start in range(0, count, _BATCH):
        if start and current_deadline().expired:
            return replace(found, finished=False), saturated
        _drop(longest_first[start : start + _BATCH], *rules, *context.background, users, starts, alive, saturated)
    kept = Found(found.premises[alive], found.closures[alive], found.impossible[alive], found.work, finished=True)
    return kept, saturated[alive]


@kernel
def _users(premises: Words, count: int) -> tuple[Integers, Integers]:
    """The premises that have attribute a are `users[starts[a] : starts[a + 1]]`. The empty ones come last."""
    attributes, starts = np.empty(count + 1, np.int64), np.zeros(count + 3, np.int64)
    users = np.empty(0, np.int64)
    for filling in range(2):
        for rule in range(len(premises)):
            attributes[0] = count
            for attribute in attributes[: max(1, list_members(premises[rule], attributes))]:
                if filling:
                    users[starts[attribute + 1]] = rule
                starts[attribute + 2 - filling] += 1
        if not filling:
            for attribute in range(1, len(starts)):
                starts[attribute] += starts[attribute - 1]
            users = np.empty(starts[-1], np.int64)
    return users, starts


@inlined
def _join(addition: Words, own: Words, queue: Integers, end: int) -> int:
    for part in range(len(own)):
        new = addition[part] & ~own[part]
        own[part] |= new
        while new:
            queue[end] = 64 * part + lowest_bit(new)
            end += 1
            new &= new - ONE
    return end


@kernel
def _drop(
    tested: Integers,
    premises: Words,
    closures: Words,
    impossible: NDArray[np.bool_],
    implied: Words,
    excluded: Words,
    users: Integers,
    starts: Integers,
    alive: NDArray[np.bool_],
    saturated: Words,
) -> None:
    count = len(implied)
    queue = np.empty(count + 1, np.int64)
    for rule in tested:
        own, queue[0] = saturated[rule], count
        done, end, absurd = 0, 1 + list_members(own, queue[1:]), False
        while done < end and not absurd:
            attribute = queue[done]
            done += 1
            if attribute < count:
                end = _join(implied[attribute], own, queue, end)
                for part in range(len(own)):
                    absurd |= excluded[attribute, part] & own[part] != NO_BITS
            for other in users[starts[attribute] : starts[attribute + 1]]:
                if other != rule and alive[other] and first_lacking(premises[other], own) < 0:
                    absurd |= impossible[other]
                    end = _join(closures[other], own, queue, end)
        alive[rule] = not (absurd or first_lacking(closures[rule], own) < 0)
