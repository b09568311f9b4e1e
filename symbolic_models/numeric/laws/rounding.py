"""Least-squares coefficients, written with only the digits that the data supports."""

import math

import numpy as np

from symbolic_models.numeric.laws.equation import Floats

_PRECISION = 4e-15  # of a sum of floats, as a share of its largest part
_FARTHEST = 3.0  # standard errors that rounding may move a coefficient


def rounded_fit(columns: list[Floats], response: Floats, weights: Floats, logarithmic: bool) -> list[float]:
    """The constant, then a coefficient for each column. For a `logarithmic` response the constant is a multiplier.

    Coefficients are rounded last to first, and those before each are refitted to make up for it (back substitution
    in a QR factorisation). So terms that nearly cancel, such as a year and its square, keep the digits that they need.
    """
    table = np.array([np.ones(len(response)), *columns, response]) * weights
    triangle = np.asarray(np.linalg.qr(table.T, mode="r"))
    count = len(columns) + 1
    noise = abs(triangle[count, count]) / math.sqrt(len(response) - count)
    unrounded = np.linalg.solve(triangle[:count, :count], triangle[:count, count])
    largest = abs(triangle[:count, :count] * unrounded).max()
    noise = max(noise, _PRECISION * max(largest, abs(triangle[0, 0]) if logarithmic else 0))
    coefficients = np.zeros(count)
    for place in reversed(range(count)):
        row = triangle[place]
        value, error = (row[count] - row[:count] @ coefficients) / row[place], noise / abs(row[place])
        if place == 0 and logarithmic:
            coefficients[0] = _shortest(float(np.exp(value)), np.exp(value) * min(error, 0.1), fewest=1)
        else:
            coefficients[place] = _shortest(value, error, fewest=0 if place == 0 and columns else 1)
    return coefficients.tolist()


def _shortest(value: float, error: float, fewest: int) -> float:
    """Each digit saved is worth a squared move of one standard error."""
    if not 0 < error < math.inf:
        return value
    options = [significant(value, digits) if digits else 0.0 for digits in range(fewest, 18)]
    moves = abs(np.array(options) - value) / error
    return options[np.argmin(np.where(moves <= _FARTHEST, np.arange(len(options)) + moves**2, np.inf))]


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits - 1}e}")
