"""Scores that no formula can pass."""

from fractions import Fraction

import numpy as np

from symbolic_models.search.layout import Layout
from symbolic_models.search.tallies import new_tallying


def ceiling_of_rows(layout: Layout) -> Fraction:
    """The best choice of distinct rows. It takes a mixed one if its odds are above the score (Dinkelbach)."""
    mixed = np.flatnonzero(np.minimum(layout.inside, layout.outside))
    if not len(mixed):
        return Fraction(1)
    inside, outside = layout.inside[mixed], layout.outside[mixed]
    if layout.rounded:
        inside, outside = inside.astype(object), outside.astype(object)
    pure, score = layout.positives - int(inside.sum()), Fraction(0)
    while True:
        taken = inside * score.denominator > outside * score.numerator
        better = Fraction(pure + int(inside[taken].sum()), layout.positives + int(outside[taken].sum()))
        if better <= score:
            return score
        score = better


def ceiling_of_size(layout: Layout, size: int) -> Fraction:
    """Conditions that tell a share s of the pairs apart leave a loss of (1 - s) min(P, λN), as in `screening`.

    A score of λ allows a loss of (1 - λ)P, so λ <= s or λ <= P / (P + (1 - s)N).
    """
    if layout.rounded or not layout.positives or not layout.negatives:
        return Fraction(1)
    p, n = layout.positives, layout.negatives
    inside, outside = new_tallying(layout.rows).overall[:, : layout.rows.columns].astype(np.int64)
    pairs = np.sort(inside * (n - outside) + outside * (p - inside))[::-1]
    apart = Fraction(min(p * n, sum(pairs[:size].tolist())), p * n)
    return max(apart, p / (p + (1 - apart) * n))
