"""How likely chance alone is to give so good a formula, allowing for how many were tried."""

import math
from fractions import Fraction

import numpy as np

from symbolic_models.base.hooks import Counts, Trial

SIGNIFICANT = 0.01
_EXACT_BELOW = 10**9  # elements; beyond, differences of log-factorials lose their digits
_NEGLIGIBLE = 1e-12


def log_tail(hits: int, covered: int, positives: int, total: int) -> float:
    """The log of the chance of so many hits in a set drawn at random (Fisher's test). 0 for no more than expected."""
    if hits * total <= covered * positives:
        return 0.0
    if total >= _EXACT_BELOW:  # Chernoff's bound
        log_lift = math.log(hits * total) - math.log(covered * positives)
        return -min(hits, _EXACT_BELOW) * (log_lift - 1 + math.exp(-log_lift))
    negatives, term, terms = total - positives, 1.0, 1.0
    for more in range(hits, min(covered, positives)):
        term *= (positives - more) * (covered - more) / ((more + 1) * (negatives - covered + more + 1))
        terms += term
        if term < _NEGLIGIBLE:
            break
    first = _log_choose(positives, hits) + _log_choose(negatives, covered - hits) - _log_choose(total, covered)
    return min(0.0, first + math.log(terms))


def _log_choose(total: int, some: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(some + 1) - math.lgamma(total - some + 1)


def log_formulas(size: int, conditions: int, xor: bool) -> float:
    """The log of a bound on the formulas of a size: (2k - 3)!! trees on k leaves, less the order of the leaves."""
    trees = math.lgamma(2 * size - 1) - math.lgamma(size) - (size - 1) * math.log(2)
    connectives = (size - 1) * math.log(3 if xor else 2)
    return trees + connectives + size * math.log(2 * max(conditions, size)) - math.lgamma(size + 1)


class Odds:
    """Counts as evidence. A row of a sample is one observation, however much it weighs (Kish's effective size)."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.total, self.per_weight = len(trial.inside), Fraction(1)
        if trial.weights is not None:
            weights = trial.weights if isinstance(trial.weights, np.ndarray) else np.array(trial.weights, object)
            self.total = int(weights.sum())
            if trial.rerun is not None:
                shares = (weights / self.total).astype(np.float64)
                self.per_weight = Fraction(1 / float(np.square(shares).sum())) / self.total

    def log_tail(self, counts: Counts, total: int | None = None) -> float:
        rest = (self.total if total is None else total) - counts.tp - counts.fp - counts.fn
        tp, fp, fn, tn = (round(each * self.per_weight) for each in (counts.tp, counts.fp, counts.fn, rest))
        return log_tail(tp, tp + fp, tp + fn, tp + fp + fn + tn)

    def of(self, counts: Counts) -> float:
        """A bound on the chance that some formula of this size fits a random target so well (Bonferroni)."""
        return math.exp(self.log_of(counts))

    def log_of(self, counts: Counts) -> float:
        if not counts.size:
            return 0.0
        return min(0.0, self.log_tail(counts) + log_formulas(counts.size, self._trial.tried, self._trial.xor))
