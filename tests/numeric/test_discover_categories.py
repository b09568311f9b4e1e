"""Categories on arrays: the known figures of iris, and the clever parts against their definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import ward
from sklearn.datasets import load_iris

from symbolic_models.formula.nodes import Name
from symbolic_models.knowledge.conditions.cuts import Levels
from symbolic_models.knowledge.conditions.thresholds import Axis
from symbolic_models.knowledge.loading import load
from symbolic_models.numeric.categories.analysis import analyse
from symbolic_models.numeric.categories.classifying import Reason, classify, contradicted
from symbolic_models.numeric.categories.outlines import outline
from symbolic_models.numeric.categories.reliability import evidence, gate, overlap
from symbolic_models.numeric.categories.trees import ward_merges, ward_tree

X, Y = load_iris(return_X_y=True)


@pytest.fixture(scope="module")
def iris():
    return analyse(X, Y)


def test_five_way_cuts():
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    assert sorted(np.bincount(ward_tree(standard[:, [2]]).cut(5))) == [13, 19, 30, 38, 50]
    bins = ward_tree(standard[:, [3]]).cut(5)
    assert [0, 22, 16] in [np.bincount(Y[bins == each], minlength=3).tolist() for each in range(5)]


def test_the_major_categories_of_iris(iris):
    assert np.bincount([len(each.features) for each in iris.categories]).tolist() == [0, 10, 24, 18, 5]
    assert iris.memberships.any(axis=1).sum() == 149
    assert iris.gate == pytest.approx(16.4, abs=0.3)  # it moves with the way that ties fall in the trees
    overlaps = [each.overlap for each in iris.categories]
    assert overlaps == sorted(overlaps)
    order = np.random.default_rng(0).permutation(150)
    assert 56 <= len(analyse(X[order], Y[order]).categories) <= 60


def test_the_feature_network_and_the_classes(iris):
    assert iris.network.entropies[[2, 0], [3, 1]] == pytest.approx([0.34, 0.88], abs=0.005)
    assert iris.network.communities == [(0, 2, 3), (1,)]
    assert iris.class_tree[0, :2].tolist() == [1, 2]


def test_many_features_are_grouped_by_community():
    random = np.random.default_rng(0)
    values = np.tile(random.normal(size=(120, 5)), 2) + 0.05 * random.normal(size=(120, 10))
    found = analyse(values, (values[:, 0] > 0).astype(int))
    assert found.network.communities == [(each, each + 5) for each in range(5)]
    assert set(found.network.communities) <= set(found.feature_sets)
    assert len(found.feature_sets) < 20


@pytest.mark.parametrize(("counts", "known"), [((5, 0, 0), 0.09), ((10, 0, 0), 0.003), ((10, 10, 10), 1)])
def test_overlap(counts, known):
    assert overlap(np.array(counts), np.array([50] * 3)) == pytest.approx(known, abs=0.003 if known < 0.01 else 0.04)


def test_the_gate_is_its_definition():
    random = np.random.default_rng(1)
    tree, labels = ward_tree(random.normal(size=(30, 2))), random.integers(3, size=30)
    members = [[row] for row in range(30)]
    for left, right in tree.merges[:, :2].astype(int):
        members.append(members[left] + members[right])
    assert all(sorted(tree.members(node)) == sorted(rows) for node, rows in enumerate(members))

    def g(own):
        return 2 * sum(np.log((own == label).mean() / (labels == label).mean()) for label in own)

    shuffles = np.random.default_rng(7).permuted(np.tile(np.sort(labels), (199, 1)), axis=1)
    largest = sorted(max(g(each[rows]) for rows in members if len(rows) >= 5) for each in shuffles)
    assert gate([tree], labels, np.arange(30), 7) == pytest.approx(largest[189])
    assert evidence(np.bincount(labels[:9], minlength=3), np.bincount(labels)) == pytest.approx(g(labels[:9]))


def test_shuffled_labels_seldom_give_a_category():
    runs = [analyse(X, np.random.default_rng(seed).permutation(Y), seed=seed + 1) for seed in range(50)]
    assert sum(bool(each.categories) for each in runs) <= 5


@pytest.mark.parametrize(("species", "least"), [(0, 1), (1, 0.58), (2, 0.68)])
def test_a_withheld_species_is_refused(species, least):
    others = analyse(X[species != Y], np.unique(Y[species != Y], return_inverse=True)[1])
    assert (classify(others, X[species == Y]).labels < 0).mean() >= least


def test_known_flowers_are_classified():
    verdicts = classify(analyse(X[::2], Y[::2]), X[1::2])
    sure = verdicts.labels >= 0
    assert sure.mean() > 0.9
    assert (verdicts.labels == Y[1::2])[sure].mean() > 0.9


def test_each_reason_to_abstain():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1], 40)
    values = 10.0 * labels[:, None] + random.normal(size=(80, 4))
    verdicts = classify(analyse(values, labels, order=1), np.array([[0] * 4, [0, 0, 10, 10], [50] * 4, [np.nan] * 4]))
    assert verdicts.reasons.tolist() == [None, Reason.INFORMATION, Reason.GEOMETRIC, Reason.MISSING]
    assert verdicts.labels.tolist() == [0, -1, -1, -1]
    assert classify(analyse(values, np.arange(80) % 2), values[:1]).reasons[0] == Reason.NO_CATEGORIES


def test_a_wrong_label_is_listed_first():
    labels = Y.copy()
    labels[7] = 2
    assert contradicted(analyse(X, labels), X, labels, np.arange(150))[0] == (7, 0, 1.0)


@pytest.mark.parametrize("seed", range(8))
def test_ward_merges_are_scipys(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(2 + 30 * seed, 1 + seed % 4))
    assert np.allclose(ward_merges(points), ward(points))


@pytest.mark.parametrize("seed", range(8))
def test_among_ties_each_merge_is_a_cheapest(seed):
    points = np.random.default_rng(seed).integers(4, size=(25, 1 + seed % 3)) / 10
    clusters = {row: points[[row]] for row in range(len(points))}

    def height(one, other):
        return np.linalg.norm(one.mean(axis=0) - other.mean(axis=0)) * np.sqrt(2 / (1 / len(one) + 1 / len(other)))

    for node, (left, right, merged, size) in enumerate(ward_merges(points), len(points)):
        lowest = min(height(*pair) for pair in combinations(clusters.values(), 2))
        pair = clusters.pop(int(left)), clusters.pop(int(right))
        clusters[node] = np.vstack(pair)
        assert (merged, height(*pair), size) == pytest.approx((lowest, lowest, len(clusters[node])))
        assert (merged == 0) == (not np.ptp(clusters[node], axis=0).any())


def test_a_large_box_is_outlined_exactly():
    kb = load(np.random.default_rng(0).random((3000, 2)))
    box = kb.extension(kb.parse("x0 > 0.3 and x0 <= 0.8 and x1 > 0.45"))
    features = [Levels.of(Axis(name, kb.values(Name(name))), np.arange(3000)) for name in kb.features]
    covered = kb.extension(outline(features, kb.universe.mask(box)))
    assert covered == box
