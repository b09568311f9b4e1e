"""Which terms enter the search, where there are too many for one Gram matrix."""

from dataclasses import replace

import numpy as np

from symbolic_models.numeric.laws.design import DEPENDENT, ONE, Design, monomial_count, monomials
from symbolic_models.numeric.laws.equation import Floats, Indices

_LISTED_TERMS = 20_000  # products that are tried at all
_GRAM_TERMS = 300
_GRAM_WORK = 2e8  # rows times terms squared
_ALWAYS_AFFORDABLE = 64  # terms
_SAMPLE_CELLS = 4_000_000
_RUNNERS_UP = 6


def most_related(factors: Floats, response: Floats, count: int) -> list[int]:
    """The factors that correlate best with the response, alone or squared about their mean."""
    rows = slice(max(_SAMPLE_CELLS // len(factors), 1))
    centred = factors[:, rows] - factors[:, rows].mean(axis=1, keepdims=True)
    target = response[rows] - response[rows].mean()
    strength = np.fmax(*(abs(power @ target) / power.std(axis=1) for power in (centred, centred**2)))
    return sorted(np.argsort(-strength, kind="stable")[:count].tolist())


def listed_terms(factors: Floats, response: Floats, degree: int) -> Indices:
    """All monomials; or, where they are too many, each factor alone and the products of the most promising."""
    count = affordable = len(factors) - 1
    while degree > 1 and monomial_count(affordable, degree) > _LISTED_TERMS:
        affordable -= 1
    multiplied = list(range(count)) if affordable == count else most_related(factors[:-1], response, affordable)
    alone = np.full((count, degree), ONE)
    alone[:, 0] = range(count)
    return np.concatenate([alone, monomials(multiplied, degree, lowest=2)])


def shortlisted(design: Design, max_terms: int) -> Design:
    """Keep the terms that forward selection on the first rows takes, or nearly takes, in twice the steps needed."""
    count = len(design.terms)
    if count <= _ALWAYS_AFFORDABLE or (count <= _GRAM_TERMS and design.rows * count**2 <= _GRAM_WORK):
        return design
    rows = slice(max(_SAMPLE_CELLS // count, 200))
    columns = design.columns(slice(None), rows)
    basis = (design.weights[rows] / np.linalg.norm(design.weights[rows]))[None]
    residual = design.target[rows] - (basis[0] @ design.target[rows]) * basis[0]
    variance = np.vecdot(columns, columns) - (columns @ basis[0]) ** 2
    least = np.where(design.inverse_lengths(variance) > 0, variance * DEPENDENT, np.inf)
    covariance = columns @ residual
    kept = np.zeros(count, dtype=bool)
    kept[: min(len(design.factors) - 1, _ALWAYS_AFFORDABLE // 2)] = True  # the factors themselves
    for _ in range(min(2 * max_terms + 2, len(residual) - 2)):
        gains = np.where(variance > least, covariance**2 / variance, 0)
        # Single precision makes equal terms tie, whatever order the machine adds in.
        best = np.argsort(-(gains / (residual @ residual)).astype(np.float32), kind="stable")[:_RUNNERS_UP]
        if not gains[best[0]] > DEPENDENT**2 * (residual @ residual):
            break
        kept[best] = True
        step = columns[best[0]] - (basis @ columns[best[0]]) @ basis
        step -= (basis @ step) @ basis
        step /= np.linalg.norm(step)
        along = columns @ step
        variance -= along**2
        covariance -= along * (step @ residual)
        basis = np.vstack([basis, step])
    return replace(design, terms=design.terms[kept])
