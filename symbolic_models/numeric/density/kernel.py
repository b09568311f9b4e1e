"""Gaussian kernel densities, in log space and in chunks. Coordinates are in bandwidths, so the kernel has width 1."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic_models.base.deadline import check_deadline
from symbolic_models.base.progress import progress
from symbolic_models.universe.neighbours import Floats

_PAIRS_A_CHUNK = 1 << 17  # few enough to stay in the processor's cache
_SINGLE_PRECISION_BELOW = 4_000  # squared lengths, up to which float32 gets an exponent right within 0.001
_FAINTEST = -60  # exponent; what is fainter adds nothing, and subnormal numbers are slow


def log_density(points: Floats, centres: Floats) -> Floats:
    """At each point, the log of the mean over the centres of exp(-distance² / 2)."""
    middle = centres.mean(axis=0)
    centres = centres - middle
    lengths = np.square(centres).sum(axis=1)
    precision: Any = np.float32 if lengths.max() < _SINGLE_PRECISION_BELOW else np.float64
    # -|p - c|² / 2 = p·c - |c|² / 2 - |p|² / 2. One product gives the first two terms.
    right = np.vstack([centres.T, -lengths / 2]).astype(precision)
    logs, step = np.empty(len(points)), max(1, _PAIRS_A_CHUNK // max(len(centres), centres.shape[1]))
    for start in range(0, len(points), step):
        check_deadline()
        progress("estimating densities", start / len(points))
        chunk = points[start : start + step] - middle
        exponents = np.column_stack([chunk, np.ones(len(chunk))]).astype(precision) @ right
        peaks = exponents.max(axis=1)
        exponents -= peaks[:, None]
        np.exp(np.maximum(exponents, _FAINTEST, out=exponents), out=exponents)
        logs[start : start + step] = np.log(exponents.sum(axis=1)) + (peaks - np.square(chunk).sum(axis=1) / 2)
    return logs - math.log(len(centres))


@dataclass(frozen=True, eq=False)
class Region:
    """The points where the density of a dataset reaches a level."""

    centres: Floats
    level: float  # a log

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        return log_density(points, self.centres) >= self.level
