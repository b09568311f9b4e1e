"""How likely chance alone is to give so good a formula, allowing for how many were tried."""

import math
from fractions import Fraction

import numpy as np

from symbolic_models.base.hooks import Counts, Trial
from symbolic_models.reasoning.fisher import log_tail

SIGNIFICANT = 0.01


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
            self.total = int(trial.weights.sum())
            if trial.rerun is not None:
                shares = (trial.weights / self.total).astype(np.float64)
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
