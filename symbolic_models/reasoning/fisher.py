"""How likely two unrelated sets are to overlap so much."""

import math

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
