"""What the regions say of the target: its overlaps, where it lies, and the class of each of its elements."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.numeric.density.kernel import log_density
from symbolic_models.numeric.density.regions import Probes, probe
from symbolic_models.numeric.density.space import Space
from symbolic_models.universe.neighbours import Floats

_TRIAL_POINTS, _TRIAL_PROBES = 1_000, 8_000
_TRIALS = 3
_MIDDLE = 0.3  # how far from halfway between two datasets a point may be, as a share of their distance
_MOSTLY = 0.6


@dataclass(frozen=True)
class Overlap:
    dataset: str
    size: int  # its distinct individuals
    individuals: int  # those of them in the target's region
    mass: float  # the share of its mass in both regions
    score: float
    assigned: int  # the target's rows that the Bayes rule gives to it


@dataclass(frozen=True, eq=False)
class Classes:
    """For each row of the target."""

    likeliest: NDArray[np.intp]
    probability: Floats
    inside: Mask  # whether it is in any known region


def classify(space: Space, probes: Probes) -> Classes:
    """The Bayes rule. A dataset's prior is its share of the rows."""
    points = space.points[space.target]
    logs = np.array([log_density(points, region.centres) for region in probes.regions[:-1]])
    inside = np.logical_or.reduce(logs >= np.array([[region.level] for region in probes.regions[:-1]]))
    logs += np.log(space.sizes)[:, None]
    probability = 1 / np.exp(logs - logs.max(axis=0)).sum(axis=0)
    rows = np.searchsorted(space.target, space.target_points)
    return Classes(logs.argmax(axis=0)[rows], probability[rows], inside[rows])


def overlaps(space: Space, probes: Probes, classes: Classes) -> list[Overlap]:
    held = np.zeros(len(space.points), bool)
    for members in space.known:
        held[members] = True
    held[held] = probes.regions[-1].holds(space.points[held])
    assigned = np.bincount(classes.likeliest, minlength=len(space.known)).tolist()
    return [
        Overlap(
            name,
            len(members),
            int(np.count_nonzero(held[members])),
            probes.share(place, members, probes.inside[place] & probes.inside[-1]),
            probes.score(place, -1),
            assigned[place],
        )
        for place, (name, members) in enumerate(zip(space.names, space.known, strict=True))
    ]


def attainable(
    space: Space, dataset: int, coverage: float, volume: bool, fresh: bool, random: np.random.Generator
) -> float | None:
    """What a true sample of a known dataset, as large as the target, scores against the rest of it.

    That falls with the dimension and with the target's size, so no fixed threshold could judge a score.
    """
    members, scores = space.known[dataset], []
    part = min(len(space.target), len(members) // 2, _TRIAL_POINTS)
    if not part:
        return None
    for _ in range(_TRIALS):
        points = space.points[random.choice(members, min(len(members), part + _TRIAL_POINTS), replace=False)]
        halves = [np.arange(part), np.arange(part, len(points))]
        scores.append(probe(points, halves, coverage, random, volume, _TRIAL_PROBES, fresh).score(0, 1))
    return float(np.mean(scores))


def between(space: Space) -> tuple[int, int] | None:
    """The nearest two known datasets such that the target is by the line that joins their means, and mostly midway."""
    target = space.points[space.target[:: max(1, len(space.target) // _TRIAL_POINTS)]]
    means, middle = [space.points[members].mean(axis=0) for members in space.known], target.mean(axis=0)
    found = []
    for first, second in combinations(range(len(means)), 2):
        line, halfway = means[second] - means[first], (means[first] + means[second]) / 2
        length = float(line @ line)
        if float(np.square(middle - halfway).sum()) < length / 4:
            along = (target - halfway) @ line / length
            if np.mean(np.abs(along) < _MIDDLE) >= _MOSTLY:
                found.append((length, first, second))
    return min(found)[1:] if found else None
