"""Scientific Data Analysis: the major categories of labelled rows, each a branch of a Ward tree on a few features."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.numeric.categories.network import FeatureSet, Network, feature_network
from symbolic_models.numeric.categories.reliability import MOST_OVERLAP, evidence, gate, overlap
from symbolic_models.numeric.categories.trees import Tree, is_pure, ward_tree
from symbolic_models.numeric.columns import as_scales
from symbolic_models.universe.neighbours import Floats, Indices

HIGHEST_ORDER = 4


@dataclass(frozen=True, eq=False)
class Category:
    features: FeatureSet
    rows: Indices
    counts: Indices  # of each class
    evidence: float  # G
    overlap: float

    @property
    def label(self) -> int:
        return int(self.counts.argmax())


@dataclass(frozen=True, eq=False)
class Analysis:
    values: Floats  # a line for each row
    labels: Indices
    categories: list[Category]  # the major ones: the most reliable first, then the pure, then by evidence
    candidates: int
    feature_sets: list[FeatureSet]  # that were tried
    gate: float
    network: Network

    @cached_property
    def scales(self) -> Floats:
        return as_scales(self.values.std(axis=0))

    @cached_property
    def memberships(self) -> Mask:
        """Whether each row is in each category."""
        inside = np.zeros((len(self.values), len(self.categories)), bool)
        for place, category in enumerate(self.categories):
            inside[category.rows, place] = True
        return inside

    @cached_property
    def owners(self) -> dict[FeatureSet, list[int]]:
        """The feature sets that have major categories, with the places of those."""
        owned: dict[FeatureSet, list[int]] = {}
        for place, category in enumerate(self.categories):
            owned.setdefault(category.features, []).append(place)
        return owned

    @property
    def used(self) -> list[int]:
        """The features that some major category reads."""
        return sorted({feature for features in self.owners for feature in features})

    @cached_property
    def class_tree(self) -> Floats:
        """Average linkage, in scipy's form, of the classes' means in standard deviations."""
        from scipy.cluster.hierarchy import linkage

        means = [self.values[self.labels == label].mean(axis=0) for label in range(self.labels.max() + 1)]
        return linkage(np.array(means) / self.scales, "average")


def analyse(values: Floats, labels: Indices, order: int = HIGHEST_ORDER, seed: int = 0) -> Analysis:
    """No feature may be constant, and every label from 0 to the largest must occur. Time is quadratic in the rows."""
    standard = (values - values.mean(axis=0)) / values.std(axis=0)
    sizes = np.bincount(labels)

    @cache
    def tree_of(features: FeatureSet) -> Tree:
        check_deadline()
        progress("building Ward trees")
        return ward_tree(standard[:, features])

    network = feature_network([tree_of((feature,)) for feature in range(values.shape[1])])
    trees = {features: tree_of(features) for features in network.feature_sets(order)}
    least = gate(list(trees.values()), labels, np.argsort(np.lexsort(values.T[::-1])), seed)
    overlap_of = cache(lambda *counts: overlap(np.array(counts), sizes, seed))
    major, candidates = [], 0
    for features, tree in trees.items():
        check_deadline()
        nodes = tree.candidates(labels)
        candidates += len(nodes)
        mixes = tree.counts(labels)[nodes]
        for node, counts, g in zip(nodes, mixes, evidence(mixes, sizes).tolist(), strict=True):
            if g > least and overlap_of(*counts) <= MOST_OVERLAP:
                major.append(Category(features, np.sort(tree.members(node)), counts, g, overlap_of(*counts)))
    major.sort(key=lambda each: (each.overlap, not is_pure(each.counts), -each.evidence, len(each.features)))
    return Analysis(values, labels, major, candidates, list(trees), least, network)
