"""The candidate terms of one least-squares problem: their columns on demand, and their Gram matrix."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symbolic_models.base.deadline import check_deadline
from symbolic_models.numeric.laws.equation import Floats, Indices

ONE = -1  # the factor that pads a term of low degree
BLOCK_CELLS = 1 << 19  # of the design matrix that exist at one time
DEPENDENT = 1e-10  # a term with less of its variance left beside the others makes a candidate rank-deficient
QUICK_ROWS = 20_000  # on so few, a search gives its best at the deadline; on more, it raises `Undecided`
_CENTRING_ROWS = 256
_ROUNDING_NOISE = 1e-13  # a term whose spread is a smaller share of its size is constant


def monomial_count(factors: int, degree: int) -> int:
    return math.comb(factors + degree, degree) - 1


def monomials(factors: list[int], degree: int, lowest: int = 1) -> Indices:
    """Every product of `lowest` to `degree` of these factors, the simplest first."""
    products = [
        product + (ONE,) * (degree - size)
        for size in range(lowest, degree + 1)
        for product in itertools.combinations_with_replacement(factors, size)
    ]
    return np.array(products, dtype=np.intp).reshape(-1, degree)


def scaled(factors: list[Floats], rows: int) -> tuple[Floats, Floats]:
    """The factors within ±1, so that no product overflows, and a last row of ones; then what each was divided by."""
    table = np.array([*factors, np.ones(rows)])
    peaks = np.maximum(table.max(axis=1), -table.min(axis=1))
    peaks[peaks == 0] = 1
    table /= peaks[:, None]
    return table, peaks


@dataclass(frozen=True, eq=False)
class Design:
    """Minimise the sum of (weight · residual)² over the constant and some of the `terms`."""

    factors: Floats  # from `scaled`
    terms: Indices  # one row of factor numbers for each
    response: Floats
    weights: Floats
    pool: int  # how many terms there were before any screening

    @property
    def rows(self) -> int:
        return len(self.response)

    def products(self, which: Indices | slice, rows: slice = slice(None)) -> Floats:
        if self.rows > QUICK_ROWS:
            check_deadline()
        terms, factors = self.terms[which], self.factors[:, rows]
        product = factors[terms[:, 0]]
        for place in range(1, terms.shape[1]):
            product *= factors[terms[:, place]]
        return product

    def columns(self, which: Indices | slice, rows: slice = slice(None)) -> Floats:
        """Weighted and roughly centred, so that a column of years loses no digits to its mean."""
        columns = self.products(which, rows)
        columns -= self._centres[which, None]
        columns *= self.weights[rows]
        return columns

    @cached_property
    def _centres(self) -> Floats:
        rows = slice(_CENTRING_ROWS)
        squares = self.weights[rows] ** 2
        return self.products(slice(None), rows) @ (squares / squares.sum())

    @cached_property
    def target(self) -> Floats:
        """The response, weighted and centred."""
        return (self.response - np.average(self.response, weights=self.weights**2)) * self.weights

    def gram(self, start: int, stop: int) -> Floats:
        """Inner products over these rows of the terms, then the target, then the constant."""
        size = len(self.terms) + 2
        gram, step = np.zeros((size, size)), max(BLOCK_CELLS // size, 1)
        for first in range(start, stop, step):
            rows = slice(first, min(first + step, stop))
            block = np.vstack([self.columns(slice(None), rows), self.target[rows], self.weights[rows]])
            gram += block @ block.T
        return gram

    def inverse_lengths(self, squares: Floats) -> Floats:
        """What scales each term to length 1, given its sum of squares about the mean; 0 for a constant one."""
        varies = squares > (_ROUNDING_NOISE * self._centres) ** 2 * (self.weights @ self.weights)
        return varies / np.sqrt(np.where(varies, squares, 1))

    def correlations(self) -> Floats:
        """Of the terms and, last, the target. After this, the search for subsets never looks at a row."""
        gram = self.gram(0, self.rows)
        centred = gram[:-1, :-1] - np.outer(gram[-1, :-1], gram[-1, :-1] / gram[-1, -1])
        scale = np.append(self.inverse_lengths(centred.diagonal()[:-1]), centred[-1, -1] ** -0.5)
        return centred * scale * scale[:, None]

    def leave_one_out(self, subsets: Indices) -> Floats:
        """For each subset, the weighted error on each row of the fit to all other rows; infinite at a leverage of 1.

        Gram-Schmidt on the rows themselves, which keeps the digits that a Gram matrix loses.
        """
        constant = self.weights / np.linalg.norm(self.weights)
        residuals = np.tile(self.target, (len(subsets), 1))
        freedom = np.tile(1 - constant**2, (len(subsets), 1))
        basis = [np.broadcast_to(constant, residuals.shape)]
        for terms in subsets.T:
            column = self.columns(terms)
            for earlier in basis:
                column -= np.vecdot(column, earlier)[:, None] * earlier
            column /= np.sqrt(np.vecdot(column, column))[:, None]
            residuals -= np.vecdot(residuals, column)[:, None] * column
            freedom -= column**2
            basis.append(column)
        return np.where(freedom > 1e-9, residuals / freedom, np.inf)
