"""An equation over numbered columns, and its value. Data is held as `inputs[column, row]` throughout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Factor:
    """`x - origin`, `log(x)` or `1/x`, where x is a column or the output of a neuron (a few layers deep at most)."""

    source: int | Equation
    shape: Literal["plain", "log", "inverse"] = "plain"
    origin: float = 0.0

    def values(self, inputs: Floats) -> Floats:
        x = inputs[self.source] if isinstance(self.source, int) else self.source.predict(inputs)
        if self.shape == "plain":
            return x - self.origin if self.origin else x
        return np.log(x) if self.shape == "log" else 1 / x


Term = tuple[Factor, ...]
"""A product, in which a factor repeats for a power."""


@dataclass(frozen=True)
class Equation:
    """`constant + Σ coefficient·term`, or where `exponential`, `constant · exp(Σ coefficient·term)`."""

    constant: float
    coefficients: tuple[float, ...] = ()
    terms: tuple[Term, ...] = ()
    exponential: bool = False

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def neurons(self) -> list[Equation]:
        """The equations that feed this one, each once and after those that feed it, and last this one."""
        inner = [factor.source for factor in self.factors if isinstance(factor.source, Equation)]
        return list(dict.fromkeys([*(neuron for source in inner for neuron in source.neurons), self]))

    @property
    def size(self) -> int:
        """The number of terms, less the constants."""
        return sum(len(neuron.terms) for neuron in self.neurons)

    @property
    def columns(self) -> list[int]:
        return sorted({f.source for neuron in self.neurons for f in neuron.factors if isinstance(f.source, int)})

    def predict(self, inputs: Floats) -> Floats:
        """NaN where the equation has no value, as for a missing input or the logarithm of a negative one."""
        with np.errstate(all="ignore"):
            values = {factor: factor.values(inputs) for factor in self.factors}
            total = np.zeros(inputs.shape[1])
            for coefficient, term in zip(self.coefficients, self.terms, strict=True):
                product = coefficient * values[term[0]]
                for factor in term[1:]:
                    product *= values[factor]
                total += product
            total = self.constant * np.exp(total) if self.exponential else self.constant + total
        return np.where(np.isfinite(total), total, np.nan)
