"""The feature network: how much each feature says about each other one, and the communities that they form."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from symbolic_models.numeric.categories.trees import Tree
from symbolic_models.universe.neighbours import Floats

COMMUNITY_CUT = 0.8
_BINS = 5
_MOST_SETS = 100  # all the sets of up to four among seven features

FeatureSet = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Network:
    entropies: Floats  # the mutual conditional entropy of each pair: 0 is redundant, 1 independent
    branches: list[tuple[FeatureSet, float]]  # each merge of average linkage, and its height

    @property
    def communities(self) -> list[FeatureSet]:
        home: dict[int, FeatureSet] = {feature: (feature,) for feature in range(len(self.entropies))}
        for branch, height in self.branches:
            if height <= COMMUNITY_CUT:
                home |= dict.fromkeys(branch, branch)
        return sorted(set(home.values()))

    def is_large(self, order: int) -> bool:
        """Whether there are too many sets of up to `order` features to try them all."""
        return order > 1 and sum(comb(len(self.entropies), size) for size in range(1, order + 1)) > _MOST_SETS

    def feature_sets(self, order: int) -> list[FeatureSet]:
        """All sets of up to `order` features or, where those are many, the single ones and the small branches.

        The branches are the communities, their parts, and the unions of the closest. The labels have no say.
        """
        features = range(len(self.entropies))
        if not self.is_large(order):
            return [each for size in range(1, order + 1) for each in combinations(features, size)]
        small = [branch for branch, _ in self.branches if len(branch) <= order]
        return sorted([*((feature,) for feature in features), *small], key=lambda each: (len(each), each))


def feature_network(trees: Sequence[Tree]) -> Network:
    """From the tree of each feature, none of which is constant."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform
    from scipy.special import entr

    marks = np.hstack([tree.cut(_BINS)[:, None] == np.arange(_BINS) for tree in trees]).astype(np.float32)
    together = (marks.T @ marks).astype(np.float64) / len(marks)
    joint = entr(together).reshape(len(trees), _BINS, len(trees), _BINS).sum(axis=(1, 3))
    own = np.diag(joint)
    unexplained = np.divide(joint - own, own[:, None], out=np.ones_like(joint), where=own[:, None] > 0)
    entropies = np.round(np.clip((unexplained + unexplained.T) / 2, 0, 1), 12)

    groups: list[FeatureSet] = [(feature,) for feature in range(len(trees))]
    merges = linkage(squareform(entropies, checks=False), "average") if len(trees) > 1 else np.empty((0, 4))
    for left, right in merges[:, :2].astype(int):
        groups.append(tuple(sorted(groups[left] + groups[right])))
    return Network(entropies, list(zip(groups[len(trees) :], merges[:, 2].tolist(), strict=True)))
