"""Which branches of a proof a kernel takes, and how much work that costs.

One walk takes one share of the branches at the depth `split`, so that all the shares together take them all.
With a `fan`, it takes only that many evenly spaced branches of each node, and lets each stand for those it
passes over, which estimates the work of the whole (Knuth, 1975).
"""

from typing import NamedTuple

import numpy as np

from symbolic_models.base.kernel_bits import Reals
from symbolic_models.base.kernels import inlined

SPENT, ALLOWED, BRANCHES = range(3)
DEPTHS = 32
PER_SECOND = 8e8  # roughly the work of one fast core
STRETCH = 3e7  # the work between two looks at the deadline


class Walk(NamedTuple):
    meter: Reals  # another thread may lower its `ALLOWED` to halt the walk
    work: Reals  # at each depth, for the whole proof if this walk is an estimate
    stands_for: Reals  # the nodes that the one at each depth stands for
    share: int
    shares: int
    split: int
    fan: int


def new_meter(allowed: float) -> Reals:
    return np.array([0.0, allowed, 0.0])


def new_walk(meter: Reals, share: int = 0, shares: int = 1, split: int = -1, fan: int = 0) -> Walk:
    return Walk(meter, np.zeros(DEPTHS), np.ones(DEPTHS), share, shares, split, fan)


@inlined
def spend(walk: Walk, depth: int, work: int) -> None:
    """A unit of work is about one word of rows against one block of columns."""
    walk.meter[SPENT] += work
    walk.work[depth] += work * walk.stands_for[depth]


@inlined
def halted(walk: Walk) -> bool:
    return walk.meter[SPENT] > walk.meter[ALLOWED]


@inlined
def branches(walk: Walk, depth: int, count: int) -> tuple[int, int]:
    """The first of a node's branches to take, and the stride."""
    first, stride = 0, 1
    if walk.fan and count > walk.fan:
        stride = (count + walk.fan - 1) // walk.fan
        walk.meter[BRANCHES] += 1
        first = int(walk.meter[BRANCHES] * 0.6180339887498949 % 1.0 * stride)
    elif depth == walk.split:
        first, stride = (walk.share - int(walk.meter[BRANCHES])) % walk.shares, walk.shares
        walk.meter[BRANCHES] += count
    walk.stands_for[depth + 1] = walk.stands_for[depth] * (stride if walk.fan else 1)
    return first, stride
