"""New rows: whether each is an outlier, and if not, its class. And the training rows whose label looks wrong."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.bits import Mask
from symbolic_models.base.deadline import check_deadline
from symbolic_models.numeric.categories.analysis import Analysis
from symbolic_models.universe.neighbours import Floats, Indices, distinct_rows, is_within, nearest_row, nearest_rows

NEIGHBOURS = 10
_USUAL = 95  # the percentile of the training rows' own scores above which a row is a geometric outlier
_BLOCK = 1 << 21


class Reason(StrEnum):
    """Why a row gets no class."""

    NO_CATEGORIES = "no major categories"
    MISSING = "missing value"
    GEOMETRIC = "geometric outlier"
    INFORMATION = "information outlier"
    UNCOVERED = "in no category"


@dataclass(frozen=True, eq=False)
class Verdicts:
    labels: Indices  # -1 where there is a reason to abstain
    reasons: NDArray[np.object_]  # a `Reason` or None
    support: Floats  # the share of the neighbours that have the label
    remoteness: Floats  # the geometric score over its threshold; above 1 is an outlier


def classify(analysis: Analysis, values: Floats) -> Verdicts:
    """`values` has the training rows' features. Those that no major category reads may be NaN."""
    labels, support, remoteness = np.full(len(values), -1), np.full(len(values), np.nan), np.full(len(values), np.nan)
    if not analysis.categories:
        return Verdicts(labels, np.full(len(values), Reason.NO_CATEGORIES, object), support, remoteness)
    whole = np.isfinite(values[:, analysis.used]).all(axis=1)
    reasons = np.full(len(values), None, object)
    reasons[~whole] = Reason.MISSING
    known, queries = analysis.values / analysis.scales, values[whole] / analysis.scales
    usual, scores = np.zeros(len(known)), np.zeros(len(queries))
    inherited = np.zeros((len(queries), len(analysis.categories)), bool)
    for features, places in analysis.owners.items():
        own, theirs = _geometric_scores(known[:, features], queries[:, features])
        usual, scores = np.maximum(usual, own), np.maximum(scores, theirs)
        inherited[:, places] = analysis.memberships[:, places][nearest_row(known[:, features], queries[:, features])[0]]
    remoteness[whole] = scores / max(1, np.percentile(usual, _USUAL))
    strange, votes = _by_memberships(analysis, inherited)

    rows = np.flatnonzero(whole)
    reasons[rows[~inherited.any(axis=1)]] = Reason.UNCOVERED
    reasons[rows[strange]] = Reason.INFORMATION
    reasons[rows[~is_within(remoteness[whole], 1)]] = Reason.GEOMETRIC
    sure = ~reasons[rows].astype(bool)
    labels[rows[sure]], support[rows[sure]] = votes[sure].argmax(axis=1), (votes.max(axis=1) / votes.sum(axis=1))[sure]
    return Verdicts(labels, reasons, support, remoteness)


def _geometric_scores(points: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """The least distance to a near row in that row's own radii: for each point with itself left out, and each query."""
    near, distances = _others(points, points, np.arange(len(points)))
    finest = np.linalg.norm([np.diff(np.unique(feature)).min() for feature in points.T])
    radii = np.maximum(distances[:, -1], finest)
    firsts, which = distinct_rows(queries)
    found, apart = nearest_rows(points, queries[firsts], near.shape[1])
    return (distances / radii[near]).min(axis=1), (apart / radii[found]).min(axis=1)[which]


def _others(points: Floats, queries: Floats, selves: Indices) -> tuple[Indices, Floats]:
    """The nearest points of each query, other than the one that it is itself (-1 for none)."""
    count = min(NEIGHBOURS, len(points) - 1)
    firsts, which = distinct_rows(queries)
    found, distances = nearest_rows(points, queries[firsts], count + 1)
    found, distances = found[which], distances[which]
    kept = np.argsort(found == selves[:, None], axis=1, kind="stable")[:, :count]
    return np.take_along_axis(found, kept, 1), np.take_along_axis(distances, kept, 1)


def _by_memberships(analysis: Analysis, vectors: Mask) -> tuple[Mask, Floats]:
    """Whether each combination of categories is unlike all that were seen, and its neighbours' votes for each class.

    Many rows share one combination, so all that tie with the last neighbour count: the rows' order has no say.
    """
    known = analysis.memberships.astype(np.float32)
    classes = (analysis.labels[:, None] == np.arange(analysis.labels.max() + 1)).astype(np.float32)
    count = min(NEIGHBOURS, len(known) - 1)

    def differences(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return rows.sum(axis=1)[:, None] + known.sum(axis=1) - 2 * rows @ known.T  # squared distances, and exact

    firsts, which = distinct_rows(np.packbits(analysis.memberships, axis=1))
    radii = np.maximum(np.partition(differences(known[firsts]), count, axis=1)[:, count], 1)[which]
    firsts, which = distinct_rows(np.packbits(vectors, axis=1))
    strange, votes = np.zeros(len(firsts), bool), np.zeros((len(firsts), classes.shape[1]))
    step = max(1, _BLOCK // len(known))
    for start in range(0, len(firsts), step):
        check_deadline()
        block = slice(start, start + step)
        apart = differences(vectors[firsts[block]].astype(np.float32))
        near = apart <= np.partition(apart, count - 1, axis=1)[:, [count - 1]]
        strange[block], votes[block] = ~(near & (apart <= radii)).any(axis=1), near @ classes
    return strange[which], votes[which]


def contradicted(
    analysis: Analysis, values: Floats, labels: Indices, training: Indices
) -> list[tuple[int, int, float]]:
    """Each row of which most neighbours have one other label, with that label and their share; the clearest first.

    The neighbours are training rows, in the features that the major categories read. `training` says which rows of
    `values` those are.
    """
    if not analysis.categories:
        return []
    selves = np.full(len(values), -1)
    selves[training] = np.arange(len(training))
    points, queries = ((each / analysis.scales)[:, analysis.used] for each in (analysis.values, values))
    theirs = np.sort(analysis.labels[_others(points, queries, selves)[0]], axis=1)
    middle = theirs[:, theirs.shape[1] // 2]  # a label that most have must be the median
    shares = (theirs == middle[:, None]).mean(axis=1)
    rows = np.flatnonzero((middle != labels) & (shares > 0.5))
    rows = rows[np.argsort(-shares[rows], kind="stable")]
    return list(zip(rows.tolist(), middle[rows].tolist(), shares[rows].tolist(), strict=True))
