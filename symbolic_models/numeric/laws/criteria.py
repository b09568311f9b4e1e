"""GMDH's external criteria: each picks one of the candidate subsets by its errors on rows that it was not fitted to."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from symbolic_models.base.deadline import current_deadline
from symbolic_models.numeric.laws.design import BLOCK_CELLS, DEPENDENT, Design
from symbolic_models.numeric.laws.equation import Floats, Indices
from symbolic_models.numeric.laws.subsets import Level

EXACT = 1e-12  # mean squared errors below this share of the target's variance tie
TIE = 1 + 1e-9
_GRAM_NOISE = 1e-11  # how far a share of variance from a Gram matrix may be too high
_SCORED_CELLS = 4_000_000  # rows times candidates of one size that leave-one-out may visit

Criterion = Callable[[Design, list[Level]], Indices]
Price = Callable[[int, int, int], float]
"""What multiplies the error of a candidate, given its terms, the rows, and the terms that there were to choose from."""


def penalised_price(terms: int, rows: int, pool: int) -> float:
    return float((rows * max(pool, 1)) ** ((terms + 1) / rows))


def default_price(terms: int, rows: int, pool: int) -> float:
    """The penalised price, or for each term what luck alone would gain, where that is more.

    With f degrees of freedom left, a useless term shrinks the residual to a share r with a probability of about
    r^(f/2), and the best of the pool with `pool` times that. This matters for few rows and many columns.
    """
    luck = ((5 * pool) ** (2 / (rows - size - 1)) for size in range(1, terms + 1))
    return math.prod(max(penalised_price(0, rows, pool), gain) for gain in luck)


def _free(terms: int, rows: int, pool: int) -> float:
    return 1.0


def _press(design: Design, subsets: Indices) -> Floats:
    """The mean squared leave-one-out error, as a share of the target's variance."""
    errors = design.leave_one_out(subsets)
    return np.maximum(np.nan_to_num(np.vecdot(errors, errors) / (design.target @ design.target), nan=np.inf), EXACT)


def _lowest_press(design: Design, level: Level, below: float) -> tuple[float, Indices | None]:
    """The best subset of a level, if it is below the bound.

    A leave-one-out error is never smaller than the residual, so only subsets that fit below the bound are scored.
    """
    floors = np.maximum(level.unexplained - _GRAM_NOISE, EXACT)
    best, start, batch = None, 0, 1
    while start < (stop := min(start + batch, int(np.searchsorted(floors, below / TIE)))):
        scores = _press(design, level.subsets[start:stop])
        first = int(np.argmax(scores <= scores.min() * TIE))
        if scores[first] * TIE < below:
            below, best = float(scores[first]), level.subsets[start + first]
        start, batch = stop, min(batch * 8, max(BLOCK_CELLS // (design.rows * max(level.subsets.shape[1], 1)), 1))
        if start * design.rows > _SCORED_CELLS or current_deadline().expired:
            break
    return below, best


def _by_press(design: Design, levels: list[Level], price: Price) -> Indices:
    prices = [price(size, design.rows, design.pool) for size in range(len(levels))]
    floors = [max(level.unexplained[0] - _GRAM_NOISE, EXACT) * cost for level, cost in zip(levels, prices, strict=True)]
    lowest, best = math.inf, levels[0].subsets[0]
    for size in sorted(range(len(levels)), key=floors.__getitem__):
        margin = TIE**2 if size < len(best) else 1  # a tie goes to fewer terms
        score, subset = _lowest_press(design, levels[size], lowest * margin / prices[size])
        if subset is not None:
            lowest, best = score * prices[size], subset
        if lowest < math.inf and current_deadline().expired:
            break
    return best


def _one_standard_error(design: Design, levels: list[Level]) -> Indices:
    best = _by_press(design, levels, _free)
    squares = design.leave_one_out(best[None])[0] ** 2 / np.mean(design.target**2)
    bound = max(squares.mean() + squares.std(ddof=1) / math.sqrt(design.rows), EXACT)
    smaller = (_lowest_press(design, level, bound)[1] for level in levels[: len(best)])
    return next((subset for subset in smaller if subset is not None), best)


class _Part:
    """Some of the rows, known only by their Gram matrix."""

    def __init__(self, design: Design, start: int, stop: int) -> None:
        self.gram = design.gram(start, stop)
        self.rows = stop - start

    def _blocks(self, subsets: Indices) -> tuple[Floats, Floats]:
        terms = np.column_stack([subsets, np.full(len(subsets), -1)])
        return self.gram[terms[:, :, None], terms[:, None, :]], self.gram[terms, -2]

    def fit(self, subsets: Indices) -> Floats:
        """The coefficients of each subset; NaN where these rows do not settle them."""
        square, right = self._blocks(subsets)
        lengths = np.sqrt(square.diagonal(axis1=1, axis2=2)).clip(1e-150)
        square = square / lengths[:, :, None] / lengths[:, None, :]
        singular = np.linalg.eigvalsh(square)[:, 0] < DEPENDENT
        square[singular] = np.eye(square.shape[1])
        coefficients = np.linalg.solve(square, (right / lengths)[..., None])[..., 0] / lengths
        return np.where(singular[:, None], np.nan, coefficients)

    def sum_of_squares(self, subsets: Indices, coefficients: Floats) -> Floats:
        return np.einsum("ci,cij,cj->c", coefficients, self._blocks(subsets)[0], coefficients)

    def error(self, subsets: Indices, coefficients: Floats) -> Floats:
        cross = np.vecdot(coefficients, self._blocks(subsets)[1])
        return (self.gram[-2, -2] - 2 * cross + self.sum_of_squares(subsets, coefficients)) / self.rows


def _regularity(first: _Part, second: _Part, subsets: Indices, balance: float) -> Floats:
    coefficients = first.fit(subsets)
    fitted, checked = first.error(subsets, coefficients), second.error(subsets, coefficients)
    return (1 - balance) * checked + balance * abs(fitted - checked)


def _bias(first: _Part, second: _Part, subsets: Indices) -> Floats:
    gap = first.fit(subsets) - second.fit(subsets)
    return (first.sum_of_squares(subsets, gap) + second.sum_of_squares(subsets, gap)) / (first.rows + second.rows)


def _by_split(
    design: Design, levels: list[Level], share: float, score: Callable[[_Part, _Part, Indices], Floats]
) -> Indices:
    """The rows come shuffled, so their first `share` is a random part."""
    cut = round(design.rows * share)
    parts = _Part(design, 0, cut), _Part(design, cut, design.rows)
    in_time = (level for size, level in enumerate(levels) if size < 2 or not current_deadline().expired)
    scores = np.concatenate([score(*parts, level.subsets) for level in in_time]) / np.mean(design.target**2)
    subsets = [subset for level in levels for subset in level.subsets]
    ranked = (subsets[place] for place in np.argsort(np.maximum(scores, EXACT), kind="stable"))
    return next((subset for subset in ranked if np.isfinite(design.leave_one_out(subset[None])).all()), subsets[0])


def combined(balance: float) -> Criterion:
    """`balance` is λ: the weight of the gap between the errors on fitted and on held-out rows."""
    return partial(_by_split, share=2 / 3, score=partial(_regularity, balance=balance))


CRITERIA: dict[str, Criterion] = {
    "default": partial(_by_press, price=default_price),
    "penalised": partial(_by_press, price=penalised_price),
    "press": partial(_by_press, price=_free),
    "one-se": _one_standard_error,
    "regularity": combined(0),
    "combined": combined(0.5),
    "unbiased": partial(_by_split, share=1 / 2, score=_bias),
}
