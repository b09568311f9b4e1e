"""Density regions without a grid: each is a set of random probes, drawn around the points of all the datasets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base import limits
from symbolic_models.base.bits import Mask
from symbolic_models.numeric.density.kernel import Region, log_density
from symbolic_models.universe.neighbours import Floats

PROBES_A_POINT = 64
_FEWEST_PROBES = 1_000  # of a small dataset among large ones
_FEWEST_TO_SPLIT = 50  # points
_COORDINATES = 1 << 24  # of all the probes, so that very many features get fewer probes,
_LEAST_EACH = 400  # but so many for each dataset
_VOLUME_STEPS = 1 << 20  # the whole weight of the probe that stands for most volume

Members = NDArray[np.intp]  # the distinct points of a dataset


@dataclass(frozen=True, eq=False)
class Probes:
    """The probes that lie in some region, which are the universe."""

    regions: list[Region]
    inside: Mask  # a line for each dataset
    weights: NDArray[np.int64]  # by mass or by volume
    masses: NDArray[np.int64]
    origins: NDArray[np.intp]  # the point that each was drawn around
    totals: list[int]  # the mass of each dataset's own probes, those in no region included
    drawn: int
    sampled: bool  # whether the centres or the probes were capped
    fresh: bool  # whether the levels were set by points that are no centres

    def score(self, first: int, second: int) -> float:
        both, either = self.inside[first] & self.inside[second], self.inside[first] | self.inside[second]
        return int(self.weights[both].sum()) / int(self.weights[either].sum())

    def share(self, dataset: int, members: Members, within: Mask) -> float:
        """The share of a dataset's mass that lies on these probes."""
        return int(self.masses[within & np.isin(self.origins, members)].sum()) / self.totals[dataset]


def probe(
    points: Floats,
    datasets: Sequence[Members],
    coverage: float,
    random: np.random.Generator,
    volume: bool = False,
    most: int = limits.DENSITY_PROBES,
    fresh: bool = False,
) -> Probes:
    """Each point must be in some dataset. A dataset's region holds the share `coverage` of its own probes.

    In many dimensions a probe owes most of its density to its own kernel, which most points of a capped dataset lack.
    Its region would dwarf the others. So where one is capped, or with `fresh`, all set their level by probes around
    points that are no centres.
    """
    fresh = fresh or max(map(len, datasets)) > limits.DENSITY_CENTRES
    most = min(most, max(_COORDINATES // points.shape[1], _LEAST_EACH * len(datasets)))
    origins, masses = _origins(len(points), datasets, most, random)
    places = points[origins] + random.standard_normal((len(origins), points.shape[1]))
    regions, totals, inside = [], [], np.empty((len(datasets), len(places)), bool)
    ranks = random.permutation(len(points))  # shared, so that equal datasets get equal centres
    for members, line in zip(datasets, inside, strict=True):
        own = np.isin(origins, members)
        totals.append(int(masses[own].sum()))
        if fresh and len(members) >= _FEWEST_TO_SPLIT:
            members = members[np.argsort(ranks[members])[: min(limits.DENSITY_CENTRES, len(members) * 4 // 5)]]
            own &= ~np.isin(origins, members)
        centres = points[members]
        logs = log_density(places, centres)
        level = float(np.quantile(logs[own], 1 - coverage, weights=masses[own], method="inverted_cdf"))
        line[:] = logs >= level
        regions.append(Region(centres, level))
    kept = inside.any(axis=0)
    weights = masses[kept]
    if volume:
        logs = np.log(weights) - _pooled(places[kept], points, origins[kept], random)
        weights = np.ceil(np.exp(logs - logs.max()) * _VOLUME_STEPS).astype(np.int64)
    sampled = len(origins) < PROBES_A_POINT * len(points) or fresh
    return Probes(regions, inside[:, kept], weights, masses[kept], origins[kept], totals, len(origins), sampled, fresh)


def _pooled(places: Floats, points: Floats, origins: Members, random: np.random.Generator) -> Floats:
    """The log density of all the points. A sample of them may miss a probe's own, which is the least that it has."""
    sampled = log_density(places, points[random.permutation(len(points))[: limits.DENSITY_CENTRES]])
    return np.maximum(sampled, -np.square(places - points[origins]).sum(axis=1) / 2 - np.log(len(points)))


def _origins(
    points: int, datasets: Sequence[Members], most: int, random: np.random.Generator
) -> tuple[Members, NDArray[np.int64]]:
    """The point of each probe, and its mass. Under the cap, a small dataset gets more probes of less mass each."""
    if points * PROBES_A_POINT <= most:
        return np.repeat(np.arange(points), PROBES_A_POINT), np.ones(points * PROBES_A_POINT, np.int64)
    fewest, doublings = min(_FEWEST_PROBES, most / (4 * len(datasets))), np.zeros(points, np.int64)
    for members in datasets:
        wanted = min(PROBES_A_POINT, fewest / len(members)) * points / most
        doublings[members] = np.maximum(doublings[members], int(np.ceil(np.log2(max(1.0, wanted)))))
    # Even steps along each class of points give every dataset its due, where independent draws might give it none.
    order = random.permutation(points)
    order = order[np.argsort(doublings[order], kind="stable")]
    reach = np.cumsum(1 << doublings[order])
    origins = order[np.searchsorted(reach, (np.arange(most) + 0.5) * (reach[-1] / most))]
    return origins, 1 << (doublings.max() - doublings[origins])
